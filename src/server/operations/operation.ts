/** A use case as REST and MCP offer it: snake_case in and out, and in the pointers of refusals. */
import { z } from "zod";
import { Refusal, type UserError } from "../../engine/refusal.js";
import type { Context } from "../../services/context.js";
import { MAX_PAGE_SIZE, pageInput } from "../../services/pages.js";
import { type Access, parseInput, requireScope } from "../../services/use-case.js";

export interface Operation {
  summary: string;
  access: Access;
  input: z.ZodObject;
  output: z.ZodObject;
  call(context: Context, sent: unknown): Promise<Record<string, unknown>>;
}

interface Definition<Fields extends z.ZodRawShape, Output extends z.ZodObject> {
  summary: string;
  access: Access;
  input: Fields;
  output: Output;
  run(context: Context, input: z.output<z.ZodObject<Fields>>): Promise<z.output<Output>>;
}

export function operation<Fields extends z.ZodRawShape, Output extends z.ZodObject>(
  definition: Definition<Fields, Output>,
): Operation {
  const { summary, access, output } = definition;
  const input = fields(definition.input);
  async function call(context: Context, sent: unknown) {
    // As in the use case, who is asking is checked before what they sent.
    if (access !== "anyone") requireScope(context, access);
    try {
      return await definition.run(context, parseInput(input, sent));
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.errors.map(renamed)) : error;
    }
  }
  return { summary, access, input, output, call };
}

/** A misspelt field is refused, because dropping it would record a judgment without it. */
export const fields = <Fields extends z.ZodRawShape>(shape: Fields) =>
  z.strictObject(shape, {
    error: ({ code, keys }) =>
      code === "unrecognized_keys"
        ? `There is no field ${JSON.stringify(keys[0]?.slice(0, 100))}. The fields are ${Object.keys(shape).join(", ")}.`
        : undefined,
  });

const NAMES = new Map([
  ["/after", "/cursor"],
  ["/assignmentId", "/review_assignment_id"],
  ["/nodeId", "/node_id"],
  ["/processId", "/review_process_id"],
  ["/protocol", "/review_protocol_id"],
  ["/rationaleMd", "/rationale_md"],
  ["/userId", "/user_id"],
]);

/** Only our own names change. The keys of a response or a protocol document are their author's. */
function renamed(error: UserError): UserError {
  const { path, code } = error;
  if (path === undefined || code === "INVALID_PROTOCOL") return error;
  return {
    ...error,
    path: NAMES.get(path) ?? path.replace(/^(\/citations\/\d+)\/resourceUri$/, "$1/resource_uri"),
  };
}

/** A number or a boolean, which a query string can only spell out. */
export const spelt = <Shape extends z.ZodType>(shape: Shape) =>
  z
    .preprocess(
      (sent) =>
        typeof sent === "string" && /^(true|false|0|[1-9]\d*)$/.test(sent)
          ? JSON.parse(sent)
          : sent,
      shape,
    )
    .nullish();

export const paging = {
  limit: spelt(z.int().min(1).max(MAX_PAGE_SIZE)).describe("The most items to return."),
  cursor: pageInput.shape.after.describe("The `next_cursor` of the page before."),
};
