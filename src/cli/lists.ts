/** Lists, read to their end and printed as a table or as JSON. */
import type { PagingFragment } from "../client/generated/graphql.js";
import { pages } from "../client/pages.js";
import { note, type OutputOptions, printJson, say } from "./output.js";

const PAGE_SIZE = 200;

export interface ListOptions extends OutputOptions {
  limit?: number;
}

export type ReadPage<Item> = (page: {
  first: number;
  after?: string | null;
}) => Promise<{ nodes: Item[]; pageInfo: PagingFragment }>;

type Cell = string | number | null | undefined;
export type Columns<Item> = Record<string, (item: Item) => Cell>;

export async function readAll<Item>(read: ReadPage<Item>, limit = Infinity): Promise<Item[]> {
  const items: Item[] = [];
  const first = Math.min(limit, PAGE_SIZE);
  for await (const { nodes } of pages((after) => read({ first, after }))) {
    if (items.push(...nodes) >= limit) break;
  }
  return items.slice(0, limit);
}

export async function printList<Item>(
  options: ListOptions,
  name: string,
  read: ReadPage<Item>,
  columns: Columns<Item>,
): Promise<void> {
  const items = await readAll(read, options.limit);
  if (options.json) printJson({ [name]: items });
  else if (items.length > 0) say(table(items, columns));
  else note(`No ${name}.`);
}

/** A user's line break must not pass for another row. */
export const oneLine = (cell: Cell): string => String(cell ?? "-").replace(/\s+/g, " ");

/** The API's enum values as prose. */
export const words = (value: string): string => value.toLowerCase().replaceAll("_", " ");

export function table<Item>(items: Item[], columns: Columns<Item>): string {
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  const cells = Object.values(columns);
  const rows = [headings, ...items.map((item) => cells.map((cell) => oneLine(cell(item))))];
  const widths = headings.map((_, at) =>
    rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
  );
  const line = (row: string[]) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
