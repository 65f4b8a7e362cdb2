import { pipeline } from "node:stream/promises";
import type { Format } from "../rlhf/files/format-names.js";
import { connect } from "./connection.js";
import { download } from "./download.js";
import { UsageError } from "./errors.js";
import { readMapping } from "./mapping-file.js";
import { count, note, type OutputOptions, printResult } from "./output.js";
import { placeFor, writeWhole } from "./write-whole.js";

interface Options extends OutputOptions {
  program: string;
  format: Format;
  mapping?: string;
  output?: string;
}

export async function exportFile(options: Options): Promise<void> {
  const { program, format, output } = options;
  if (!output && options.json) {
    throw new UsageError("--json needs --output, as the records take up standard output.");
  }
  if (!output && format === "parquet" && process.stdout.isTTY) {
    throw new UsageError("Parquet is not text. Name a file with --output.");
  }
  const place = output ? await placeFor(output) : undefined;

  const mapping = await readMapping(options.mapping);
  const { cursor, bytes } = await download(connect(), { program, format, mapping });
  if (!place) {
    await pipeline(bytes, process.stdout, { end: false });
    return note(`Cursor: ${cursor}`);
  }
  const size = await writeWhole(place.path, bytes, place.mode);
  const text = `Wrote ${count(size, "byte")} to ${output}. Cursor: ${cursor}`;
  printResult(options, { file: output, format, bytes: size, cursor }, text);
}
