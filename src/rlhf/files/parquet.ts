/** Parquet, a row group at a time. */
import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Json } from "../../engine/json.js";
import type { RecordDocument } from "../document.js";
import { asText, type Column } from "./columns.js";
import type { Kind } from "./fields.js";

/**
 * Small enough to be garbage before it leaves V8's young generation. Groups of a million
 * characters outlived it, and added over 200 MB to the server between full collections.
 */
const GROUP_CHARACTERS = 500_000;

export async function* parquet(
  columns: Column[],
  pages: AsyncIterable<string[]>,
): AsyncIterable<Uint8Array> {
  const bytes = new ByteWriter();
  const schema = [{ name: "root", num_children: columns.length }, ...columns.flatMap(elementsOf)];
  // Statistics would keep two texts a column from every group until the footer is written.
  const file = new ParquetWriter({ writer: bytes, schema, statistics: false });
  const take = () => {
    const written = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return written;
  };

  for await (const records of groupsOf(pages)) {
    const columnData = columns.map((column) => ({
      name: column.name,
      data: records.map((record) => cellOf(column.kind, column.of(record))),
      encoding: "PLAIN" as const,
      offsetIndex: false,
    }));
    await file.write({ columnData, rowGroupSize: records.length });
    yield take();
  }
  await file.finish();
  yield file.num_rows === 0n ? typeEmptyList(take()) : take();
}

/** In the footer's Thrift: a row count of zero, then a list of no row groups. */
const NO_ROW_GROUPS = Buffer.from([0x16, 0x00, 0x19, 0x00]);
const THRIFT_STRUCT = 0x0c;

/** The writer gives an empty list no element type, and Arrow refuses such a file. */
function typeEmptyList(file: Uint8Array): Uint8Array {
  const at = Buffer.from(file).lastIndexOf(NO_ROW_GROUPS);
  return at < 0 ? file : file.with(at + NO_ROW_GROUPS.length - 1, THRIFT_STRUCT);
}

async function* groupsOf(pages: AsyncIterable<string[]>): AsyncIterable<RecordDocument[]> {
  let group: RecordDocument[] = [];
  let characters = 0;
  for await (const page of pages) {
    for (const document of page) {
      group.push(JSON.parse(document));
      characters += document.length;
      if (characters < GROUP_CHARACTERS) continue;
      yield group;
      group = [];
      characters = 0;
    }
  }
  if (group.length > 0) yield group;
}

const TEXT = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;

function elementsOf({ name, kind }: Column): SchemaElement[] {
  const column = { name, repetition_type: "OPTIONAL" } as const;
  switch (kind) {
    case "integer":
      return [{ ...column, type: "INT32" }];
    case "boolean":
      return [{ ...column, type: "BOOLEAN" }];
    case "time":
      return [{ ...column, type: "INT64", converted_type: "TIMESTAMP_MILLIS" }];
    case "list":
      return [
        { ...column, converted_type: "LIST", num_children: 1 },
        { name: "list", repetition_type: "REPEATED", num_children: 1 },
        { name: "element", repetition_type: "OPTIONAL", ...TEXT },
      ];
    default:
      return [{ ...column, ...TEXT }];
  }
}

function cellOf(kind: Kind, value: Json | undefined): Json | Date {
  if (value == null) return null;
  if (kind === "time") return new Date(asText(value));
  return kind === "integer" || kind === "boolean" || kind === "list" ? value : asText(value);
}
