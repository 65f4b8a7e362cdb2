/** Rows from JSON Lines and from JSON. */
import { isJsonObject, type Json, type JsonObject, MAX_JSON_DEPTH } from "../../engine/json.js";
import { valueAt } from "../../rlhf/files/fields.js";
import { lookUp, toDraft } from "../../rlhf/files/to-draft.js";
import { decode, type Line, linesOf } from "../text-lines.js";
import { JsonSplitter } from "./json-splitter.js";
import {
  badRow,
  type FileReading,
  type Reader,
  MAX_ROW_BYTES,
  NOT_TEXT,
  quoted,
  type Row,
  TOO_LONG,
} from "./source.js";

const ONE_A_LINE = " If the file does not have one object a line, pass --format json.";

export const readJsonLines: Reader = (bytes, reading) =>
  rowsOf(linesOf(bytes, MAX_ROW_BYTES), reading, ONE_A_LINE);

export const readJson: Reader = (bytes, reading) => rowsOf(valuesOf(bytes), reading, "");

async function* valuesOf(bytes: AsyncIterable<Buffer>): AsyncGenerator<Line> {
  const splitter = new JsonSplitter(MAX_ROW_BYTES);
  for await (const chunk of bytes) yield* splitter.push(chunk.toString("latin1"));
  yield* splitter.end();
}

async function* rowsOf(
  lines: AsyncIterable<Line>,
  reading: FileReading,
  advice: string,
): AsyncGenerator<Row> {
  const absent = new Set(reading.links.flatMap((link) => link.names));
  function mappedCell(row: JsonObject, name: string): Json | undefined {
    const cell = lookUp(row, name);
    if (cell !== undefined) absent.delete(name);
    return cell;
  }
  for await (const { number: line, text } of lines) {
    if (text?.trim() === "") continue;
    const row = objectIn(text, advice);
    if (typeof row === "string") yield badRow(line, row);
    else if (reading.mapped) yield { line, ...toDraft((name) => mappedCell(row, name), reading) };
    else yield { line, ...toDraft((path) => valueAt(row, path), reading, row) };
  }
  if (reading.mapped && absent.size > 0)
    reading.note(`Mapped keys that no row has: ${quoted([...absent])}.`);
}

/** The row's object, or why it has none. */
function objectIn(text: Line["text"], advice: string): JsonObject | string {
  if (text === null) return TOO_LONG;
  const json = decode(text);
  if (json === null) return NOT_TEXT;
  let row: unknown;
  try {
    row = JSON.parse(json);
  } catch {
    // The parser's own message quotes the text.
    return `The row is not valid JSON.${advice}`;
  }
  if (!isJsonObject(row)) return `The row is not a JSON object.${advice}`;
  return isDeeper(row, MAX_JSON_DEPTH - 4) ? "The row is nested too deeply." : row;
}

/** The server's limit counts the request around a draft too, and refuses the request as a whole. */
const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((child) => isDeeper(child, levels - 1)));
