/** What an export says of each record: its own fields flattened, or those of a mapping. */
import type { Json } from "../../engine/json.js";
import { refuse } from "../../engine/refusal.js";
import type { RecordDocument } from "../document.js";
import { isLabel, type Kind, RECORD_FIELDS, valueAt } from "./fields.js";
import { type Link, linksOf, type Mapping } from "./mapping.js";

export interface Column {
  name: string;
  kind: Kind;
  of(record: RecordDocument): Json | undefined;
}

export function columnsOf(mapping?: Mapping): Column[] {
  if (!mapping) {
    // Underscores, since warehouses read a dot in a column's name as nesting.
    return [...RECORD_FIELDS.keys()].map((path) =>
      linked({ path, names: [path.replaceAll(".", "_")] }),
    );
  }
  const fields = linksOf(mapping)
    .filter(({ path }) => RECORD_FIELDS.has(path) || isLabel(path))
    .map(linked);
  if (fields.length === 0) wrong("The mapping names no field that a delivered record has.");
  const constants = Object.entries(mapping.constants ?? {}).map(([name, value]): Column => {
    const kind = typeof value === "boolean" ? "boolean" : "text";
    return { name, kind, of: () => value };
  });
  const columns = [...fields, ...constants];
  checkNames(columns.map(({ name }) => name));
  return columns;
}

function linked({ path, names, values }: Link): Column {
  if (names.length > 1) wrong(`On export, ${path} can have only one name.`);
  const name = names[0]!;
  if (!values) {
    return { name, kind: RECORD_FIELDS.get(path) ?? "text", of: (record) => valueAt(record, path) };
  }
  // Reversed, so that the first of several words for a value is the one that is kept.
  const words = new Map<Json | undefined, string>(
    Object.entries(values)
      .map(([word, value]) => [value, word] as const)
      .reverse(),
  );
  const of = (record: RecordDocument) => {
    const value = valueAt(record, path);
    return words.get(value) ?? value;
  };
  return { name, kind: "text", of };
}

function checkNames(names: string[]): void {
  const taken = new Set<string>();
  for (const name of names) {
    if (taken.has(name)) wrong(`The mapping gives the name "${name}" to two fields.`);
    taken.add(name);
  }
  for (const name of names) {
    for (const { index } of name.matchAll(/\./g)) {
      const outer = name.slice(0, index);
      if (taken.has(outer)) wrong(`The mapping puts "${name}" inside the field "${outer}".`);
    }
  }
}

const wrong = (message: string): never => refuse("INVALID_INPUT", message, "/mapping");

export const asText = (value: Json): string =>
  typeof value === "string" ? value : JSON.stringify(value);
