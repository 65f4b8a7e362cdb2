/** The bytes of materials, kept in the database so that any instance can serve them. */
import { createHash } from "node:crypto";
import { excerptOf, INLINE_BYTES } from "../engine/materials.js";
import type { Prisma } from "./generated/prisma/client.js";
import { newId } from "./ids.js";
import { sendAhead } from "./send-ahead.js";
import { type Query, statement } from "./sql.js";

const CHUNK_BYTES = 512 * 1024;
const SLICE_BYTES = 48 * 1024;

export interface Content {
  contentId: string;
  sizeBytes: number;
  contentHash: string;
  excerpt: string | null;
}

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const WRITE = statement(
  "write_chunk",
  `INSERT INTO "Chunk" ("contentId", index, bytes) VALUES ($1::text, $2::int, $3::bytea)`,
);

/** Stores bytes as they arrive. One chunk is written while the next is read and hashed. */
export async function writeContent(
  query: Query,
  contentId: string,
  source: Bytes,
): Promise<Content> {
  let writing: Promise<unknown> | undefined;
  try {
    return await digest(contentId, source, async (index, chunk) => {
      await writing;
      writing = query(WRITE, contentId, index, chunk);
      await sendAhead(writing);
    });
  } finally {
    await writing;
  }
}

/** Stores a text for each of many items, with one statement. */
export async function writeTexts<Item>(
  prisma: Prisma.TransactionClient,
  items: Item[],
  textOf: (item: Item) => string,
): Promise<[Item, Content][]> {
  const data: Prisma.ChunkCreateManyInput[] = [];
  const written: [Item, Content][] = [];
  for (const item of items) {
    const contentId = newId("upl");
    const keep = (index: number, chunk: Buffer) =>
      data.push({ contentId, index, bytes: new Uint8Array(chunk) });
    written.push([item, await digest(contentId, [Buffer.from(textOf(item))], keep)]);
  }
  await prisma.chunk.createMany({ data });
  return written;
}

async function digest(
  contentId: string,
  source: Bytes,
  put: (index: number, chunk: Buffer) => unknown,
): Promise<Content> {
  const hash = createHash("sha256");
  const text = new TextStart();
  let sizeBytes = 0;
  let index = 0;
  for await (const chunk of inChunks(source)) {
    hash.update(chunk);
    text.read(chunk);
    sizeBytes += chunk.length;
    await put(index++, chunk);
  }
  const start = text.finish();
  const excerpt = start === null ? null : excerptOf(start, sizeBytes);
  return { contentId, sizeBytes, contentHash: `sha256:${hash.digest("hex")}`, excerpt };
}

// `bytes` is a Buffer only through pg, so this is not for a Prisma transaction. pg reads it as hex
// text, and for a whole chunk would spend half of its time growing buffers and collecting them.
const READ = statement<{ bytes: Buffer }>(
  "read_chunk",
  `SELECT substring(bytes FROM start FOR ${SLICE_BYTES}) AS bytes
   FROM "Chunk", generate_series(1, length(bytes), ${SLICE_BYTES}) AS start
   WHERE "contentId" = $1::text AND index = $2::int ORDER BY start`,
);

/** One query a chunk, so that a slow download holds no connection. */
export async function* readContent(
  query: Query,
  { contentId, sizeBytes }: Pick<Content, "contentId" | "sizeBytes">,
): AsyncGenerator<Buffer> {
  let reading = sizeBytes > 0 && query(READ, contentId, 0);
  for (let index = 1, read = 0; reading; index++) {
    const slices = await reading;
    if (slices.length === 0) throw new Error(`Content ${contentId} ends after ${read} bytes.`);
    const chunk = Buffer.concat(slices.map(({ bytes }) => bytes));
    read += chunk.length;
    reading = read < sizeBytes && query(READ, contentId, index);
    if (reading) await sendAhead(reading);
    yield chunk;
  }
}

async function* inChunks(source: Bytes): AsyncGenerator<Buffer> {
  let pieces: Uint8Array[] = [];
  let length = 0;
  for await (const piece of source) {
    pieces.push(piece);
    length += piece.length;
    if (length < CHUNK_BYTES) continue;
    let rest = Buffer.concat(pieces);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) {
      yield rest.subarray(0, CHUNK_BYTES);
    }
    pieces = [rest];
    length = rest.length;
  }
  if (length > 0) yield Buffer.concat(pieces);
}

/** Keeps the start of a stream, for as long as the whole of it is UTF-8 text. */
class TextStart {
  private readonly decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  private start: string | null = "";

  read(chunk?: Buffer): void {
    if (this.start === null) return;
    try {
      const text = this.decoder.decode(chunk, { stream: chunk !== undefined });
      if (text.includes("\0")) this.start = null;
      else this.start ||= text.slice(0, INLINE_BYTES);
    } catch {
      this.start = null;
    }
  }

  finish(): string | null {
    this.read();
    return this.start;
  }
}
