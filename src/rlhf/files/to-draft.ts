/** From one row of a file to the draft that the server is sent. */
import { findUnstorable, isJsonObject, type Json, type JsonObject } from "../../engine/json.js";
import type { UserError } from "../../engine/refusal.js";
import { isEmpty, plain, readCell } from "./cells.js";
import type { DateRules } from "./dates.js";
import { DRAFT_FIELDS, fold, isLabel, REQUIRED_FIELDS, setAt, valueAt } from "./fields.js";
import { type Link, linksOf, type Mapping } from "./mapping.js";
import { Unreadable, unreadable } from "./unreadable.js";

export interface Reading extends DateRules {
  links: Link[];
  defaults?: Mapping["defaults"];
}

/** A row can have both: one that says no to training is sent even if part of it cannot be read. */
export interface Drafted {
  draft?: JsonObject;
  errors: UserError[];
}

/** Without a mapping, a file uses the draft's own names. */
export const draftLinks = (mapping?: Mapping): Link[] =>
  mapping
    ? linksOf(mapping)
        .filter(({ path }) => DRAFT_FIELDS.has(path) || isLabel(path))
        // Single labels go on top of the whole object.
        .sort((a, b) => Number(isLabel(a.path)) - Number(isLabel(b.path)))
    : [...DRAFT_FIELDS.keys()].map((path) => ({ path, names: [path] }));

/** `base` holds what the row says beyond its links, for the server to judge. */
export function toDraft(
  cellOf: (name: string) => Json | undefined,
  reading: Reading,
  base: JsonObject = {},
): Drafted {
  const draft = structuredClone(base);
  const errors: UserError[] = [];
  for (const link of reading.links) {
    try {
      const value = readLink(link, cellOf, reading);
      if (value === undefined) remove(draft, link.path);
      else setAt(draft, link.path, value);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      remove(draft, link.path);
      errors.push(errorAt(link, error.message));
    }
  }
  // A no must reach the server whatever else is wrong with its row, and needs none of the text.
  const refusal = consentRefusal(draft);
  if (refusal) {
    const relevant = errors.filter(({ path }) => /^\/(consent|customer_ref)/.test(path ?? ""));
    return storable(refusal, relevant);
  }
  for (const [path, value] of Object.entries(reading.defaults ?? {})) {
    if (valueAt(draft, path) === undefined) setAt(draft, path, value);
  }
  if (errors.length > 0) return { errors };
  // Refused here, so that the message has the file's name for it, and no unconsented text is sent.
  const empty = reading.links.filter(
    ({ path }) => REQUIRED_FIELDS.includes(path) && valueAt(draft, path) === undefined,
  );
  if (empty.length === 0) return storable(draft);
  return { errors: empty.map((link) => errorAt(link, "is empty or missing")) };
}

const errorAt = ({ path, names }: Link, why: string): UserError => ({
  code: "INVALID_INPUT",
  message: `${names.map((name) => `"${name}"`).join(" or ")} ${why}.`,
  path: `/${path.replaceAll(".", "/")}`,
});

function readLink(
  { path, names, values }: Link,
  cellOf: (name: string) => Json | undefined,
  rules: DateRules,
): Json | undefined {
  const kind = DRAFT_FIELDS.get(path) ?? "text";
  // A default is for an empty cell. Under a name that is not the file's, it would hide every opt-out.
  if (path === "consent.opt_out" && cellOf(names[0]!) === undefined) unreadable("is missing");
  const cells = names
    .map((name) => cellOf(name) ?? null)
    .filter((cell) => !isEmpty(kind, cell))
    .map((cell) => readCell(kind, values ? translate(cell, values) : cell, rules));
  // A blank cell is how a table says that there were no steps.
  if (path === "engineer_remediation" && names.some((name) => cellOf(name) === ""))
    return cells.flat();
  return cells.length > 1 ? cells.flat() : cells[0];
}

function translate(cell: Json, values: NonNullable<Link["values"]>): Json {
  const matches = Object.entries(values).filter(([word]) => plain(word) === plain(cell));
  if (new Set(matches.map(([, value]) => value)).size === 1) return matches[0]![1];
  return unreadable(
    `is not exactly one of the mapping's values (${Object.keys(values).join(", ")})`,
  );
}

function consentRefusal(draft: JsonObject): JsonObject | undefined {
  const { source_ticket_id, customer_ref, consent } = draft;
  if (!source_ticket_id || !isJsonObject(consent)) return undefined;
  const { training_use, opt_out } = consent;
  if (training_use !== false && opt_out !== true) return undefined;
  return {
    source_ticket_id,
    ...(customer_ref && { customer_ref }),
    consent: {
      ...(training_use !== undefined && { training_use }),
      ...(opt_out !== undefined && { opt_out }),
    },
  };
}

function storable(draft: JsonObject, errors: UserError[] = []): Drafted {
  const problem = findUnstorable(draft);
  if (!problem) return { draft, errors };
  // A deeper key is the row's own text.
  const field = problem.path.split("/")[1] ?? "";
  const message = `${field.slice(0, 40)}: ${problem.message}`;
  return { errors: [...errors, { code: "INVALID_INPUT", message }] };
}

function remove(draft: JsonObject, path: string): void {
  const dot = path.lastIndexOf(".");
  const parent = dot < 0 ? draft : valueAt(draft, path.slice(0, dot));
  if (isJsonObject(parent)) delete parent[path.slice(dot + 1)];
}

/** A mapping's name in a JSON row: a key in any letter case, or a dotted path of them. */
export function lookUp(row: Json | undefined, name: string): Json | undefined {
  if (!isJsonObject(row)) return undefined;
  if (Object.hasOwn(row, name)) return row[name];
  const keys = Object.keys(row).filter((key) => fold(key) === fold(name));
  if (keys.length > 1) unreadable("matches more than one key of the row");
  if (keys[0] !== undefined) return row[keys[0]];
  const dot = name.indexOf(".");
  return dot < 0 ? undefined : lookUp(lookUp(row, name.slice(0, dot)), name.slice(dot + 1));
}
