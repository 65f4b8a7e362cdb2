import { Failure, systemCode } from "./errors.js";

const MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** A byte-order mark says what the encoding is. Otherwise the user does, and nothing is guessed. */
export async function* asUtf8(
  chunks: AsyncIterable<Buffer>,
  encoding = "utf-8",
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
      // UTF-8 is left for the caller to check, who may do so a row at a time.
      yield decoder.encoding === "utf-8"
        ? chunk
        : Buffer.from(decoder.decode(chunk, { stream: true }));
    }
    if (decoder) yield Buffer.from(decoder.decode());
  } catch (error) {
    if (systemCode(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new Failure(
      `The file has bytes that are not ${decoder?.encoding} text.`,
      "INVALID_INPUT",
    );
  }
}
