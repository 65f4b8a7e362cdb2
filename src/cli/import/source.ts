/** What the readers of an imported file are given, and what they make. */
import type { Drafted, Reading } from "../../rlhf/files/to-draft.js";
import { Failure } from "../errors.js";

/** A row by the line that it starts on. */
export type Row = { line: number } & Drafted;

export interface FileReading extends Reading {
  /** Whether the names are a mapping's, and not the draft's own. */
  mapped: boolean;
  note: (text: string) => void;
}

export type Reader = (bytes: AsyncIterable<Buffer>, reading: FileReading) => AsyncIterable<Row>;

export const MAX_ROW_BYTES = 2 * 1024 * 1024;
export const TOO_LONG = "The row is longer than 2 MiB.";
export const NOT_TEXT =
  "The row is not UTF-8. Save the file as UTF-8, or name its encoding, as in --encoding windows-1252.";

export const badRow = (line: number, message: string): Row => ({
  line,
  errors: [{ code: "INVALID_INPUT", message }],
});

export const badFile = (message: string): Failure => new Failure(message, "INVALID_INPUT");

export const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");
