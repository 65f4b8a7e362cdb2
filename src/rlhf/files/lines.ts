/** The formats that are JSON Lines. */
import type { JsonObject } from "../../engine/json.js";
import type { RecordDocument } from "../document.js";
import { columnsOf } from "./columns.js";
import { setAt } from "./fields.js";
import type { Mapping } from "./mapping.js";

/** From a stored record to its line, or to nothing if the format leaves it out. */
export type LineWriter = (document: string) => string;

/** JSON allows these three in a string, but many readers would end the line at them. */
const LINE_ENDS = { "\u0085": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029" };
const ESCAPES = Object.entries(LINE_ENDS);

// Three searches for a character are several times quicker than one for a class.
const line = (json: string): string =>
  `${ESCAPES.reduce((text, [mark, escape]) => text.replaceAll(mark, escape), json)}\n`;

export function recordLines(mapping?: Mapping): LineWriter {
  if (!mapping) return line;
  const columns = columnsOf(mapping);
  return (document) => {
    const record: RecordDocument = JSON.parse(document);
    const theirs: JsonObject = {};
    for (const column of columns) {
      const value = column.of(record);
      if (value !== undefined) setAt(theirs, column.name, value);
    }
    return line(JSON.stringify(theirs));
  };
}

/** A trainer takes every line as a clear preference, so only those are given to it. */
const pairs =
  (shape: (record: RecordDocument) => object): LineWriter =>
  (document) => {
    const record: RecordDocument = JSON.parse(document);
    const clear = record.preference === "preferred_wins" && record.review.agreement !== "disagreed";
    return clear ? line(JSON.stringify(shape(record))) : "";
  };

const user = (content: string) => [{ role: "user", content }];
const assistant = (content: string) => [{ role: "assistant", content }];

export const TRAINER_LINES = {
  trl: pairs((record) => ({
    prompt: record.prompt,
    chosen: record.preferred_output,
    rejected: record.rejected_output,
    record_id: record.record_id,
  })),
  "trl-chat": pairs((record) => ({
    prompt: user(record.prompt),
    chosen: assistant(record.preferred_output),
    rejected: assistant(record.rejected_output),
    record_id: record.record_id,
  })),
  "openai-dpo": pairs((record) => ({
    input: { messages: user(record.prompt) },
    preferred_output: assistant(record.preferred_output),
    non_preferred_output: assistant(record.rejected_output),
  })),
};
