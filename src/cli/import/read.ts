/** From the command's options to the rows of its file. */
import path from "node:path";
import { type DateRules, isTimeZone } from "../../rlhf/files/dates.js";
import { REQUIRED_FIELDS } from "../../rlhf/files/fields.js";
import type { Mapping } from "../../rlhf/files/mapping.js";
import { draftLinks } from "../../rlhf/files/to-draft.js";
import { asUtf8 } from "../encoding.js";
import { UsageError } from "../errors.js";
import { readCsv } from "./csv.js";
import { readJson, readJsonLines } from "./json.js";
import { badFile, type Reader, type Row } from "./source.js";

const READERS: Record<string, Reader | undefined> = {
  csv: readCsv,
  tsv: readCsv,
  json: readJson,
  jsonl: readJsonLines,
  ndjson: readJsonLines,
};

const WORKBOOK = /^(?:xls[xmb]?|ods|numbers)$/;

export interface ReadOptions extends Partial<DateRules> {
  format?: string;
  encoding?: string;
}

type ReadRows = (
  bytes: AsyncIterable<Buffer>,
  programZone: string,
  note: (text: string) => void,
) => AsyncIterable<Row>;

/** Wrong options are refused here, before anything is read or sent. */
export function rowReader(file: string, options: ReadOptions, mapping?: Mapping): ReadRows {
  const { format, encoding = "utf-8", dateOrder, timeZone } = options;
  const kind = format ?? path.extname(file).slice(1).toLowerCase();
  if (WORKBOOK.test(kind)) throw new UsageError(`${file} is a workbook. Save its sheet as CSV.`);
  const reader = READERS[kind];
  if (!reader) {
    throw new UsageError(`Pass --format csv, json or jsonl: the name ${file} does not say which.`);
  }
  if (timeZone !== undefined && !isTimeZone(timeZone)) {
    throw new UsageError(`--time-zone takes a name such as Europe/Paris, not "${timeZone}".`);
  }
  try {
    new TextDecoder(encoding).decode();
  } catch {
    throw new UsageError(`--encoding takes a name such as windows-1252, not "${encoding}".`);
  }
  const unmapped = REQUIRED_FIELDS.filter(
    (field) => mapping && !(field in mapping.fields) && mapping.defaults?.[field] === undefined,
  );
  if (unmapped.length > 0) throw badFile(`The mapping has no name for ${unmapped.join(", ")}.`);

  return (bytes, programZone, note) =>
    reader(asUtf8(bytes, encoding), {
      links: draftLinks(mapping),
      mapped: mapping !== undefined,
      defaults: mapping?.defaults,
      dateOrder: dateOrder ?? mapping?.date_order,
      timeZone: timeZone ?? mapping?.time_zone ?? programZone,
      note,
    });
}
