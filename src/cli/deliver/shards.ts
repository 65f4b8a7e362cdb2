/** Cuts an export into files, so that a change to a few records changes a few files. */
import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { RecordDocument } from "../../rlhf/document.js";
import type { LineWriter } from "../../rlhf/files/lines.js";
import { linesOf } from "../text-lines.js";

const MEAN_RECORDS = 1000;
const MAX_BYTES = 8 * 1024 * 1024;

export const isShard = (file: string): boolean => /^data\/records-[\w-]+\.jsonl$/.test(file);

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

export interface Shard {
  path: string;
  records: number;
  bytes: number;
  sha256: string;
}

export interface Shards {
  shards: Shard[];
  ids: string[];
  /** How many records a second annotator has judged. */
  reviewed: number;
}

/** Decided by the id alone and not by counting, so taking a record out moves none of the others. */
export const startsShard = (id: string): boolean =>
  Number.parseInt(sha256(id).slice(0, 8), 16) % MEAN_RECORDS === 0;

export async function writeShards(
  bytes: AsyncIterable<Buffer>,
  lineOf: LineWriter,
  dir: string,
): Promise<Shards> {
  const result: Shards = { shards: [], ids: [], reviewed: 0 };
  let shard = { name: "0", lines: [] as string[], bytes: 0 };
  const close = async () => {
    if (shard.lines.length === 0) return;
    const file = `data/records-${shard.name}.jsonl`;
    const text = shard.lines.join("");
    await writeFile(path.join(dir, file), text, { flush: true });
    const records = shard.lines.length;
    result.shards.push({ path: file, records, bytes: shard.bytes, sha256: sha256(text) });
  };

  for await (const { text } of linesOf(bytes)) {
    const document = Buffer.from(text!, "latin1").toString().trimEnd();
    const { record_id: id, review }: RecordDocument = JSON.parse(document);
    if (startsShard(id) || shard.bytes >= MAX_BYTES) {
      await close();
      shard = { name: id.replace(/[^\w-]/g, "_"), lines: [], bytes: 0 };
    }
    const line = lineOf(document);
    shard.lines.push(line);
    shard.bytes += Buffer.byteLength(line);
    result.ids.push(id);
    if (review.agreement !== "not_reviewed") result.reviewed++;
  }
  await close();
  return result;
}
