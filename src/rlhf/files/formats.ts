/** Pages of stored records in, a file's bytes out. It goes no faster than the bytes are taken. */
import { stringify } from "csv-stringify/sync";
import type { Json } from "../../engine/json.js";
import { refuse } from "../../engine/refusal.js";
import type { RecordDocument } from "../document.js";
import { asText, type Column, columnsOf } from "./columns.js";
import type { Format } from "./format-names.js";
import { guardFormula } from "./formulas.js";
import { type LineWriter, recordLines, TRAINER_LINES } from "./lines.js";
import type { Mapping } from "./mapping.js";
import { parquet } from "./parquet.js";

type Pages = AsyncIterable<string[]>;

export interface Encoder {
  mediaType: string;
  extension: string;
  encode(pages: Pages): AsyncIterable<string | Uint8Array>;
}

/** Refuses a mapping that does not fit the format, before any byte is written. */
export function encoderFor(format: Format, mapping?: Mapping): Encoder {
  if (format === "record") return jsonLines(recordLines(mapping));
  if (format === "csv" || format === "parquet") {
    const columns = columnsOf(mapping);
    const { mediaType, write } = TABLES[format];
    return { mediaType, extension: format, encode: (pages) => write(columns, pages) };
  }
  if (mapping) {
    const message = `The ${format} format has fixed names. A mapping goes with record, csv or parquet.`;
    refuse("INVALID_INPUT", message, "/mapping");
  }
  return jsonLines(TRAINER_LINES[format]);
}

const TABLES = {
  csv: { mediaType: "text/csv; charset=utf-8", write: csv },
  parquet: { mediaType: "application/vnd.apache.parquet", write: parquet },
};

const jsonLines = (lineOf: LineWriter): Encoder => ({
  mediaType: "application/x-ndjson",
  extension: "jsonl",
  async *encode(pages) {
    for await (const page of pages) yield page.map(lineOf).join("");
  },
});

async function* csv(columns: Column[], pages: Pages): AsyncIterable<string> {
  const names = columns.map(({ name }) => guardFormula(name));
  yield stringify([names], { record_delimiter: "windows", quoted_match: /\W/ });
  for await (const page of pages) {
    const rows = page.map((document) => {
      const record: RecordDocument = JSON.parse(document);
      return columns.map((column) => csvCell(column.of(record)));
    });
    yield stringify(rows, { record_delimiter: "windows", quoted_match: /\W/ });
  }
}

function csvCell(value: Json | undefined): string {
  if (value == null) return "";
  return typeof value === "number" ? String(value) : guardFormula(asText(value));
}
