import { type ExecutionResult, GraphQLError } from "graphql";
import { sizeOf } from "../../engine/json.js";
import { MAX_REPLY_CHARACTERS } from "../limits.js";

export const refusal = (message: string, code: string): ExecutionResult => ({
  errors: [new GraphQLError(message, { extensions: { code, http: { spec: true, status: 400 } } })],
});

/** Aliases and shared rows can repeat one long text many times, which only serialising would copy. */
export const withinSize = (result: ExecutionResult): ExecutionResult =>
  sizeOf(result.data, MAX_REPLY_CHARACTERS) <= MAX_REPLY_CHARACTERS
    ? result
    : refusal(
        `The operation ran, but a reply can have at most ${MAX_REPLY_CHARACTERS} characters. Ask for fewer fields or smaller pages.`,
        "LIMIT_EXCEEDED",
      );
