/** One cell of a file, read as the kind of value that its field holds. */
import { isJsonObject, type Json } from "../../engine/json.js";
import { type DateRules, readTime } from "./dates.js";
import type { Kind } from "./fields.js";
import { unreadable } from "./unreadable.js";

const YES = new Set(["true", "yes", "y", "1"]);
const NO = new Set(["false", "no", "n", "0"]);

export const plain = (cell: Json): string =>
  (typeof cell === "string" ? cell : JSON.stringify(cell)).normalize("NFKC").trim().toLowerCase();

/** What helpdesks and databases write for no value. Taken for an id, it would join unrelated rows. */
const NONE = /^(?:[-–—]+|n\/a|nan|none|null)$/;

export function isEmpty(kind: Kind, cell: Json): boolean {
  if (typeof cell !== "string") return cell === null;
  return cell.trim() === "" || ((kind === "id" || kind === "time") && NONE.test(plain(cell)));
}

export function readCell(kind: Kind, cell: Json, rules: DateRules): Json {
  switch (kind) {
    case "text":
      return cell;
    case "id":
      return readId(cell);
    case "word":
      return plain(cell).replace(/[ -]/g, "_");
    case "integer":
      return readInteger(plain(cell));
    case "boolean":
      if (YES.has(plain(cell)) || NO.has(plain(cell))) return YES.has(plain(cell));
      return unreadable("is neither yes nor no. Write true, false, yes, no, 1 or 0");
    case "time":
      return readTime(plain(cell), rules);
    case "list":
      return readList(cell);
    case "json": {
      const value = typeof cell === "string" ? parse(cell) : cell;
      return isJsonObject(value) ? value : unreadable("is not a JSON object");
    }
  }
}

const FORMATTED_NUMBER = /^(?:\d+([.,]\d+)?e\+\d+|\d+\.0|\d{1,3}(,\d{3})+)$/;

/** A later opt-out finds its record by this, so an id that a spreadsheet has respelled is no use. */
function readId(cell: Json): Json {
  const changed =
    typeof cell === "number"
      ? !Number.isSafeInteger(cell)
      : typeof cell === "string" && FORMATTED_NUMBER.test(plain(cell));
  if (changed) unreadable("was formatted as a number, which changes an id. Save it as text");
  return typeof cell === "number" ? String(cell) : cell;
}

function readInteger(text: string): number {
  // Three digits after the mark could be thousands.
  const spelled = /^\d+([.,]0{1,2}|(\.\d+)?e[+-]?\d+)?$/.test(text);
  const value = Number(text.replace(",", "."));
  return spelled && Number.isSafeInteger(value) ? value : unreadable("is not a whole number");
}

/** A JSON list, or an item a line. */
function readList(cell: Json): Json[] {
  if (Array.isArray(cell)) return cell;
  if (typeof cell === "number") return [String(cell)];
  if (typeof cell !== "string") return unreadable("is not a list");
  const list = parse(cell);
  if (Array.isArray(list) && list.every((item) => typeof item === "string")) return list;
  return cell
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
}

function parse(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
