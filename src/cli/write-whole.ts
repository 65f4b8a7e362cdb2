import { createWriteStream, rmSync } from "node:fs";
import { realpath, rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { EXIT, UsageError } from "./errors.js";

/** Where a file's name leads, and the permissions of the one that it would replace. */
export async function placeFor(file: string): Promise<{ path: string; mode?: number }> {
  const existing = await stat(file).catch(() => undefined);
  if (!existing) return { path: file };
  if (!existing.isFile()) throw new UsageError(`${file} is not an ordinary file.`);
  return { path: await realpath(file), mode: existing.mode };
}

/** The file appears under its name only when all of it is on the disk. */
export async function writeWhole(file: string, bytes: AsyncIterable<Buffer>, mode?: number) {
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
