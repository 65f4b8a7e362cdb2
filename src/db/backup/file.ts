/**
 * A backup's file: gzipped lines of JSON. A header comes first, then each table's heading and rows,
 * and last the SHA-256 of all that went before. A row is an array of PostgreSQL's own text for each
 * value, which every version reads back exactly.
 */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { constants, createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { codeOf } from "../start-error.js";

/** The layout of the lines. What the tables hold is versioned by the migrations. */
const LAYOUT = 1;
const START = '{"empanelBackup":';
const LONGEST_LINE_BYTES = 256 * 1024 ** 2;

/** The message is one line for the operator. */
export class BackupError extends Error {
  override name = "BackupError";
}

const header = z.object({ createdAt: z.string(), migrations: z.array(z.string()) });
const heading = z.object({ table: z.string(), columns: z.array(z.string()) });
const mark = z.union([header, heading, z.object({ sha256: z.string() })]);

export type Header = z.output<typeof header>;
export type Heading = z.output<typeof heading>;
/** Rows stay JSON text all the way, so that JavaScript never touches a value. */
export type Part = Header | Heading | { rows: string[] };

// Whoever reads the stream that `pipeline` returns gets its error.
const leftToTheReader = () => {};

export function encode(parts: AsyncIterable<Part>): AsyncIterable<Buffer> {
  async function* lines() {
    const hash = createHash("sha256");
    for await (const part of parts) {
      const bytes = Buffer.from(`${textOf(part)}\n`);
      hash.update(bytes);
      yield bytes;
    }
    yield Buffer.from(`${JSON.stringify({ sha256: hash.digest("hex") })}\n`);
  }
  return pipeline(lines(), createGzip({ level: constants.Z_BEST_SPEED }), leftToTheReader);
}

function textOf(part: Part): string {
  if ("rows" in part) return part.rows.join("\n");
  return JSON.stringify("migrations" in part ? { empanelBackup: LAYOUT, ...part } : part);
}

const notABackup = () => new BackupError("it is not an Empanel backup");
const cutShort = () => new BackupError("it is cut short");
const altered = () => new BackupError("it is damaged, or was altered after it was written");

/** Nothing that it yields can be trusted until it has ended without an error. */
export async function* decode(file: string): AsyncGenerator<Part> {
  const hash = createHash("sha256");
  let started = false;
  let sealed = false;
  for await (const line of linesOf(unzipped(file))) {
    if (sealed) throw altered();
    const text = line.toString();
    if (!started) checkStart(text);
    started = true;
    const part = text.startsWith("[") ? { rows: [text] } : readMark(text);
    if ("sha256" in part) {
      if (part.sha256 !== hash.digest("hex")) throw altered();
      sealed = true;
    } else {
      hash.update(line);
      yield part;
    }
  }
  if (!sealed) throw cutShort();
}

function checkStart(text: string): void {
  if (!text.startsWith(START)) throw notABackup();
  if (!text.startsWith(`${START}${LAYOUT},`)) {
    throw new BackupError("its layout is newer than this server; upgrade Empanel");
  }
}

function readMark(text: string): z.output<typeof mark> {
  try {
    return mark.parse(JSON.parse(text));
  } catch {
    throw altered();
  }
}

async function* unzipped(file: string): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(createReadStream(file), createGunzip(), leftToTheReader);
  } catch (error) {
    if (codeOf(error) === "Z_BUF_ERROR") throw cutShort();
    if (codeOf(error) !== "Z_DATA_ERROR") throw error;
    throw String(error).includes("incorrect header check") ? notABackup() : altered();
  }
}

/** Each with its line feed. Not readline, which can also break at a U+2028 inside a value. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (let chunk of chunks) {
    for (let end; (end = chunk.indexOf("\n") + 1) > 0; chunk = chunk.subarray(end)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
      pieces = [];
      length = 0;
    }
    pieces.push(chunk);
    if ((length += chunk.length) > LONGEST_LINE_BYTES) throw notABackup();
  }
  if (length > 0) throw cutShort();
}
