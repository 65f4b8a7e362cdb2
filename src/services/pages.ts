/** Forward pagination by key, so that the last page costs what the first does. */
import { z } from "zod";
import { findUnstorable, sizeOf } from "../engine/json.js";
import { refuse } from "../engine/refusal.js";
import { text } from "./inputs.js";

export const DEFAULT_PAGE_SIZE = 50;
export const MAX_PAGE_SIZE = 1000;
const MAX_PAGE_CHARACTERS = 8 * 1024 * 1024;
const SLICE = 100;

const size = `ask for 0 to ${MAX_PAGE_SIZE} items a page`;

export const pageInput = z.object({
  first: z
    .int()
    .min(0, size)
    .max(MAX_PAGE_SIZE, size)
    .nullish()
    .transform((first) => first ?? DEFAULT_PAGE_SIZE),
  after: text(1000).nullish(),
});

type PageInput = z.output<typeof pageInput>;

export interface Page<Node> {
  edges: { cursor: string; node: Node }[];
  pageInfo: {
    hasNextPage: boolean;
    hasPreviousPage: boolean;
    startCursor: string | null;
    endCursor: string | null;
  };
}

export const toCursor = (key: unknown): string =>
  Buffer.from(JSON.stringify(key)).toString("base64url");

export function fromCursor<Key>(cursor: string, shape: z.ZodType<Key>): Key {
  try {
    const key = shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    if (!findUnstorable(key)) return key;
  } catch {}
  return refuse("INVALID_INPUT", "That is not a cursor of this list.", "/after");
}

/** `found` has one edge more than was asked for, if there is a next page. */
export function toPage<Node>(found: Page<Node>["edges"], { first, after }: PageInput): Page<Node> {
  const edges = found.slice(0, first);
  const pageInfo = {
    hasNextPage: found.length > first,
    hasPreviousPage: after != null,
    startCursor: edges[0]?.cursor ?? null,
    endCursor: edges.at(-1)?.cursor ?? null,
  };
  return { edges, pageInfo };
}

interface Slice<Filter> {
  where: { AND: [Filter, { id?: { lt: string } }] };
  orderBy: { id: "desc" };
  take: number;
}

/** `slice` is what `findMany` takes. Rows from elsewhere are those with ids below `before`. */
type Fetch<Filter, Row> = (slice: Slice<Filter>, before?: string) => Promise<Row[]>;

/** A page of rows, newest first. */
export const pageOfRows = <Filter, Row extends { id: string }>(
  input: PageInput,
  filter: Filter,
  fetch: Fetch<Filter, Row>,
): Promise<Page<Row>> => pageOfViews(input, filter, fetch, async (row) => row);

/** The same, less the rows that `show` withholds. Those leave no trace in the page's length. */
export async function pageOfViews<Filter, Row extends { id: string }, Node>(
  input: PageInput,
  filter: Filter,
  fetch: Fetch<Filter, Row>,
  show: (row: Row) => Promise<Node | null>,
): Promise<Page<Node>> {
  let lt = input.after == null ? undefined : fromCursor(input.after, z.string());
  return fillPage(input, async (take) => {
    const where: Slice<Filter>["where"] = { AND: [filter, lt ? { id: { lt } } : {}] };
    const rows = await fetch({ where, orderBy: { id: "desc" }, take }, lt);
    lt = rows.at(-1)?.id;
    return Promise.all(
      rows.map(async (row) => ({ cursor: toCursor(row.id), node: await show(row) })),
    );
  });
}

/**
 * Reads a page a slice at a time, and ends it early if its items are large, so that a thousand of
 * them are never in memory together. Each call of `readOn` goes on from the last.
 */
export async function fillPage<Node>(
  input: PageInput,
  readOn: (take: number) => Promise<Page<Node | null>["edges"]>,
): Promise<Page<Node>> {
  const take = Math.min(input.first, SLICE) + 1;
  const edges: Page<Node>["edges"] = [];
  const seen = new Set<object>();
  let room = MAX_PAGE_CHARACTERS;
  for (;;) {
    const slice = await readOn(take);
    for (const { cursor, node } of slice) {
      if (node === null) continue;
      edges.push({ cursor, node });
      if (edges.length > input.first || room < 0)
        return toPage(edges, { ...input, first: edges.length - 1 });
      room -= sizeOf(node, room, seen);
    }
    if (slice.length < take) return toPage(edges, input);
  }
}
