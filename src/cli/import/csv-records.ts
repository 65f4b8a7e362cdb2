/**
 * Lines joined into records. Each is parsed by itself, and after a bad one reading goes on from
 * its second line: one stream parser would let an unclosed quote swallow the rows after it.
 */
import { CsvError, parse } from "csv-parse/sync";
import { decode, type Line } from "../text-lines.js";
import { badRow, MAX_ROW_BYTES, NOT_TEXT, type Row, TOO_LONG } from "./source.js";

type CsvRecord = { line: number; cells: string[] } | Row;

const BAD_QUOTE =
  'The row has a stray or unclosed quotation mark. Put the cell in quotes, and write " in it as "".';

/** Undefined if the text is not one well-formed record. */
export function cellsOf(text: string, delimiter: string): string[] | undefined {
  try {
    const records = parse(text, { delimiter, trim: true, record_delimiter: ["\r\n", "\n", "\r"] });
    return records.length > 1 ? undefined : (records[0] ?? []);
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}

export async function* recordsOf(
  lines: AsyncIterator<Line>,
  delimiter: string,
): AsyncGenerator<CsvRecord> {
  /** Lines to read again, the next one last. */
  const again: Line[] = [];
  const next = async (): Promise<Line | undefined> => again.pop() ?? (await lines.next()).value;

  for (let first = await next(); first; first = await next()) {
    const line = first.number;
    if (first.text === null) {
      yield badRow(line, TOO_LONG);
      continue;
    }
    let { text } = first;
    let open = hasOddQuotes(text);
    const rest: Line[] = [];
    while (open && text.length <= MAX_ROW_BYTES) {
      const more = await next();
      if (more) rest.push(more);
      if (more?.text == null) break;
      text += more.text;
      open = open !== hasOddQuotes(more.text);
    }

    const decoded = open ? null : decode(text);
    const cells = open ? undefined : cellsOf(decoded ?? text, delimiter);
    if (cells) {
      yield decoded === null ? badRow(line, NOT_TEXT) : { line, cells };
      continue;
    }
    const overlong = text.length > MAX_ROW_BYTES;
    yield badRow(line, overlong ? "The row has an unclosed quote, or is over 2 MiB." : BAD_QUOTE);
    for (const unread of rest.reverse()) again.push(unread);
  }
}

function hasOddQuotes(text: string): boolean {
  let odd = false;
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) odd = !odd;
  return odd;
}
