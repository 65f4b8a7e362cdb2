import { isUtf8 } from "node:buffer";
import { createReadStream, type ReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { asUtf8 } from "../encoding.js";
import { Failure } from "../errors.js";

const MAX_MEBIBYTES = 16;

export const nameOf = (file: string): string => (file === "-" ? "<stdin>" : file);

export const streamOf = (file: string): ReadStream | typeof process.stdin =>
  file === "-" ? process.stdin : createReadStream(file);

export class UnreadableFile extends Failure {
  constructor(
    file: string,
    readonly reason: string,
  ) {
    super(`${nameOf(file)}: ${reason}`, "UNREADABLE_FILE");
  }
}

/** The system's error in words, or any other as it is. */
export function unreadable(file: string, error: unknown): unknown {
  const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return cause ? new UnreadableFile(file, `Cannot read it: ${cause}.`) : error;
}

/** The text of a file, or of standard input for `-`. */
export async function readText(file: string): Promise<string> {
  const bytes = await readBytes(file);
  if (!isUtf8(bytes)) throw new UnreadableFile(file, "This is not UTF-8 text. Save it as UTF-8.");
  // UTF-16 with no mark passes for UTF-8, with a NUL beside each letter.
  if (bytes.includes(0)) {
    throw new UnreadableFile(file, "This has a NUL byte, as UTF-16 would. Save it as UTF-8 text.");
  }
  return bytes.toString();
}

async function readBytes(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of asUtf8(streamOf(file))) {
      size += chunk.length;
      if (size > MAX_MEBIBYTES * 2 ** 20) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  if (size <= MAX_MEBIBYTES * 2 ** 20) return Buffer.concat(chunks);
  throw new UnreadableFile(file, `This is larger than the limit of ${MAX_MEBIBYTES} MiB.`);
}
