import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import filenamify from "filenamify";
import type { MaterialFragment } from "../../client/generated/graphql.js";
import { type Connection, requestFailure } from "../connection.js";
import { Failure } from "../errors.js";

/** Short enough for 255 bytes in any script. The end has the extension. */
const safeName = (name: string): string =>
  filenamify(Array.from(name).slice(-60).join(""), { replacement: "_" });

/** Gives each saved material's path by its id. */
export async function saveMaterials(
  connection: Connection,
  materials: MaterialFragment[],
  dir: string,
  assignmentId: string,
): Promise<Record<string, string>> {
  // A folder of its own, so that one subject's files are never taken for another's.
  const folder = join(dir, safeName(assignmentId));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const saved: Record<string, string> = {};
  for (const [index, material] of materials.entries()) {
    if (material.withdrawn) continue;
    // The number parts equal names, and disarms those that tools act on, such as .envrc.
    const path = join(folder, `${index + 1}-${safeName(material.filename)}`);
    const partial = join(folder, `.${randomUUID()}.partial`);
    try {
      await pipeline(verified(connection, material), createWriteStream(partial, { flags: "wx" }));
      await rename(partial, path);
    } finally {
      await rm(partial, { force: true });
    }
    saved[material.id] = path;
  }
  return saved;
}

async function* verified({ client, url }: Connection, material: MaterialFragment) {
  const hash = createHash("sha256");
  const { body } = await client.download(material.url);
  try {
    for await (const piece of body ?? []) {
      hash.update(piece);
      yield piece;
    }
  } catch (error) {
    throw requestFailure(url, error);
  }
  if (`sha256:${hash.digest("hex")}` !== material.contentHash) {
    throw new Failure(`${material.filename} did not arrive whole. Try again.`, "CUT_OFF");
  }
}
