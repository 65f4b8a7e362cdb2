import { createWriteStream, rmSync } from "node:fs";
import { realpath, rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Format } from "../rlhf/files/format-names.js";
import { connect } from "./connection.js";
import { download } from "./download.js";
import { EXIT, UsageError } from "./errors.js";
import { readMapping } from "./mapping-file.js";
import { count, note, type OutputOptions, printResult } from "./output.js";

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
  const existing = output ? await stat(output).catch(() => undefined) : undefined;
  if (existing && !existing.isFile()) throw new UsageError(`${output} is not an ordinary file.`);

  const mapping = await readMapping(options.mapping);
  const { cursor, bytes } = await download(connect(), { program, format, mapping });
  if (!output) {
    await pipeline(bytes, process.stdout, { end: false });
    return note(`Cursor: ${cursor}`);
  }
  const size = await writeWhole(existing ? await realpath(output) : output, bytes, existing?.mode);
  const text = `Wrote ${count(size, "byte")} to ${output}. Cursor: ${cursor}`;
  printResult(options, { file: output, format, bytes: size, cursor }, text);
}

/** The file appears under its name only when all of it is on the disk. */
async function writeWhole(file: string, bytes: AsyncIterable<Buffer>, mode?: number) {
  const partial = `${file}.${process.pid}.partial`;
  const abandon = () => {
    rmSync(partial, { force: true });
    process.exit(EXIT.failed);
  };
  process.once("SIGINT", abandon).once("SIGTERM", abandon);
  try {
    const stream = createWriteStream(partial, { flags: "wx", flush: true, mode });
    await pipeline(bytes, stream);
    await rename(partial, file);
    return stream.bytesWritten;
  } finally {
    await rm(partial, { force: true });
  }
}
