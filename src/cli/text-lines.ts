/**
 * Text that is cut into rows before it is decoded, so that a bad byte costs only its row.
 * It is UTF-8 held one byte a character, where every mark that ends a row or a cell is itself.
 */
export type Undecoded = string;

export interface Line {
  number: number;
  /** With its line end. Null if it is longer than the limit. */
  text: Undecoded | null;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Null if the bytes are not UTF-8. */
export function decode(text: Undecoded): string | null {
  try {
    return utf8.decode(Buffer.from(text, "latin1"));
  } catch {
    return null;
  }
}

/** Lines end in LF, CRLF or CR. `node:readline` would drop the ends, and knows no limit. */
export async function* linesOf(
  bytes: AsyncIterable<Buffer>,
  limit = Infinity,
): AsyncGenerator<Line> {
  let number = 0;
  let text: Undecoded | null = "";
  let carried = "";
  for await (const chunk of bytes) {
    const piece = carried + chunk.toString("latin1");
    // The other half of a CRLF may be in the next chunk.
    carried = piece.endsWith("\r") ? "\r" : "";
    for (const [part] of piece.slice(0, piece.length - carried.length).matchAll(PART)) {
      text = text !== null && text.length + part.length <= limit ? text + part : null;
      if (!part.endsWith("\n") && !part.endsWith("\r")) continue;
      yield { number: ++number, text };
      text = "";
    }
  }
  if (text !== "" || carried)
    yield { number: ++number, text: text === null ? null : text + carried };
}

const PART = /[^\r\n]*(?:\r\n?|\n|$)/g;
