/** Turns the API's refusals and nulls into failures. */
import type { RefusedFragment } from "../client/generated/graphql.js";
import { Failure } from "./errors.js";

type Present<Payload> = {
  [Key in Exclude<keyof Payload, "userErrors">]: NonNullable<Payload[Key]>;
};

/** The payload of a mutation, unless it was refused. */
export async function accepted<Payload extends { userErrors: RefusedFragment[] }>(
  sending: Payload | Promise<Payload>,
  lineOf = refusalLine,
): Promise<Present<Payload>> {
  const { userErrors, ...payload } = await sending;
  if (!userErrors[0]) return payload as Present<Payload>;
  throw new Failure(userErrors.map(lineOf).join("\n"), userErrors[0].code);
}

// A rubric's messages do not say which of the response's fields they are about.
const refusalLine = ({ code, path, message }: RefusedFragment): string =>
  code === "INVALID_RESPONSE" && path ? `${path}: ${message}` : message;

export async function found<Thing>(
  reading: Thing | Promise<Thing>,
  noun: string,
  name: string,
): Promise<NonNullable<Thing>> {
  const thing = await reading;
  if (thing) return thing;
  throw new Failure(`There is no ${noun} ${JSON.stringify(name)} that you can see.`, "NOT_FOUND");
}
