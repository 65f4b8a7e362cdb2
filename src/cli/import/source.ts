/** An imported file's bytes, and what the readers make of them. */
import type { Drafted, Reading } from "../../rlhf/files/to-draft.js";
import { Failure, systemCode } from "../errors.js";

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

const MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** A byte-order mark says what the encoding is. Otherwise the user does, and nothing is guessed. */
export async function* asUtf8(
  chunks: AsyncIterable<Buffer>,
  encoding: string,
): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | undefined;
  try {
    for await (let chunk of chunks) {
      if (!decoder) {
        const start = chunk.toString("hex", 0, 3);
        const marked = Object.entries(MARKS).find(([mark]) => start.startsWith(mark));
        decoder = new TextDecoder(marked?.[1] ?? encoding, { fatal: true });
        chunk = chunk.subarray((marked?.[0].length ?? 0) / 2);
      }
      // UTF-8 is checked a row at a time instead.
      yield decoder.encoding === "utf-8"
        ? chunk
        : Buffer.from(decoder.decode(chunk, { stream: true }));
    }
    if (decoder) yield Buffer.from(decoder.decode());
  } catch (error) {
    if (systemCode(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw badFile(`The file has bytes that are not ${decoder?.encoding} text.`);
  }
}
