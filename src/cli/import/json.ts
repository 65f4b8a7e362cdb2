/** Rows from JSON Lines and from JSON. */
import { isJsonObject, MAX_JSON_DEPTH } from "../../engine/json.js";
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
  type Row,
  TOO_LONG,
} from "./source.js";

const ONE_A_LINE = " If the file does not have one object a line, pass --format json.";

export const readJsonLines: Reader = async function* (bytes, reading) {
  for await (const line of linesOf(bytes, MAX_ROW_BYTES)) {
    if (line.text?.trim() !== "") yield rowOf(line, reading, ONE_A_LINE);
  }
};

export const readJson: Reader = async function* (bytes, reading) {
  const splitter = new JsonSplitter(MAX_ROW_BYTES);
  for await (const chunk of bytes) {
    for (const value of splitter.push(chunk.toString("latin1"))) yield rowOf(value, reading);
  }
  for (const value of splitter.end()) yield rowOf(value, reading);
};

function rowOf({ number: line, text }: Line, reading: FileReading, advice = ""): Row {
  if (text === null) return badRow(line, TOO_LONG);
  const json = decode(text);
  if (json === null) return badRow(line, NOT_TEXT);
  let row: unknown;
  try {
    row = JSON.parse(json);
  } catch {
    // The parser's own message quotes the text.
    return badRow(line, `The row is not valid JSON.${advice}`);
  }
  if (!isJsonObject(row)) return badRow(line, `The row is not a JSON object.${advice}`);
  if (isDeeper(row, MAX_JSON_DEPTH - 4)) return badRow(line, "The row is nested too deeply.");
  const drafted = reading.mapped
    ? toDraft((name) => lookUp(row, name), reading)
    : toDraft((path) => valueAt(row, path), reading, row);
  return { line, ...drafted };
}

/** The server's limit counts the request around a draft too, and refuses the request as a whole. */
const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((child) => isDeeper(child, levels - 1)));
