/** Each page is bounded. This bounds those of one request, and of one instance, together. */
import { getNamedType, type GraphQLFieldResolver, type GraphQLSchema } from "graphql";
import { batcher, type Call } from "../../db/batcher.js";
import { sizeOf } from "../../engine/json.js";
import { RequestError } from "../../services/errors.js";
import { MAX_REPLY_CHARACTERS } from "../limits.js";

type Resolve = GraphQLFieldResolver<unknown, object>;

/** One of their items can have a megabyte, and a hundred are read at a time. */
const OF_LONG_TEXTS = ["subjects", "rlhfRecords", "rlhfChanges"];

const inTurn = batcher(
  async ([call]: Call<() => unknown, unknown>[]) => call?.resolve(await call.input()),
  { size: 1, concurrency: 2 },
);

const requests = new WeakMap<object, { size: number; last: Promise<unknown> }>();

/** A request's pages are read one after another, so that it can be stopped once they are too much. */
const bounded =
  (resolve: Resolve, isLong: boolean): Resolve =>
  (root, args, context, info) => {
    const request = requests.get(context) ?? { size: 0, last: Promise.resolve() };
    requests.set(context, request);
    const read = () => resolve(root, args, context, info);
    const reading = request.last.then(async () => {
      if (request.size > MAX_REPLY_CHARACTERS) {
        throw new RequestError(
          "LIMIT_EXCEEDED",
          `The pages of one request can hold at most ${MAX_REPLY_CHARACTERS} characters. Ask for fewer.`,
        );
      }
      const page = await (isLong ? inTurn(read) : read());
      request.size += sizeOf(page, MAX_REPLY_CHARACTERS, new Set());
      return page;
    });
    request.last = reading.catch(() => {});
    return reading;
  };

/** Changes the schema's resolvers, so call it once. */
export function limitPages(schema: GraphQLSchema): GraphQLSchema {
  for (const field of Object.values(schema.getQueryType()?.getFields() ?? {})) {
    if (field.resolve && getNamedType(field.type).name.endsWith("Connection"))
      field.resolve = bounded(field.resolve, OF_LONG_TEXTS.includes(field.name));
  }
  return schema;
}
