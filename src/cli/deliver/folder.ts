/** Moves a delivery into a folder that may hold other people's files. */
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { Failure, systemCode } from "../errors.js";
import {
  card,
  CARD_MARK,
  INDEX,
  interimManifest,
  MANIFEST,
  manifest,
  ownership,
} from "./papers.js";
import { isShard, type Shards } from "./shards.js";

const STAGING = ".empanel-staging-";

/** A folder inside `dir` to download into. It is gone afterwards, as is any that a killed run left. */
export async function withStaging<Result>(
  dir: string,
  work: (staging: string) => Promise<Result>,
): Promise<Result> {
  const own = `${STAGING}${process.pid}`;
  const staging = path.join(dir, own);
  await mkdir(path.join(staging, "data"), { recursive: true });
  try {
    await writeFile(path.join(staging, ".gitignore"), "*\n");
    for (const name of await readdir(dir)) {
      const pid = name.startsWith(STAGING) ? Number(name.slice(STAGING.length)) : NaN;
      if (name === own || !(pid > 0)) continue;
      if (isRunning(pid)) throw new Failure(`Process ${pid} is delivering to ${dir}.`, "BUSY");
      await rm(path.join(dir, name), { recursive: true, force: true });
    }
    return await work(staging);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

const read = (file: string): Promise<string | undefined> =>
  readFile(file, "utf8").catch((error: unknown) => {
    if (systemCode(error) !== "ENOENT") throw error;
    return undefined;
  });

const inTheWay = (file: string): Failure =>
  new Failure(`${file} is not from a delivery. Move it, or deliver to another folder.`, "CONFLICT");

/** The shards that earlier deliveries wrote. No other file is ever deleted. */
export async function ownShards(dir: string, program: string): Promise<string[]> {
  const file = path.join(dir, MANIFEST);
  const text = await read(file);
  if (text === undefined) {
    if (existsSync(path.join(dir, INDEX))) throw inTheWay(path.join(dir, INDEX));
    return [];
  }
  let earlier;
  try {
    earlier = ownership.parse(JSON.parse(text));
  } catch {
    throw inTheWay(file);
  }
  if (earlier.program !== program) {
    throw new Failure(`${dir} holds the delivery of the program "${earlier.program}".`, "CONFLICT");
  }
  return earlier.shards.map((shard) => shard.path).filter(isShard);
}

/** A hub reads the card from README.md, but somebody's own README is left as it is. */
async function cardName(dir: string): Promise<string> {
  for (const name of ["README.md", "DATASET.md"]) {
    const text = await read(path.join(dir, name));
    if (text === undefined || text.includes(CARD_MARK)) return name;
  }
  throw inTheWay(path.join(dir, "DATASET.md"));
}

export async function install(
  { dir, staging, program }: { dir: string; staging: string; program: string },
  earlier: string[],
  delivery: Shards,
): Promise<{ card: string; files: string[] }> {
  const shards = delivery.shards.map((shard) => shard.path);
  const foreign = shards.find(
    (file) => !earlier.includes(file) && existsSync(path.join(dir, file)),
  );
  if (foreign) throw inTheWay(path.join(dir, foreign));
  const cardFile = await cardName(dir);
  const stale = earlier.filter((file) => !shards.includes(file));

  const move = (file: string) => rename(path.join(staging, file), path.join(dir, file));
  const put = async (file: string, text: string) => {
    await writeFile(path.join(staging, file), text, { flush: true });
    await move(file);
  };
  await mkdir(path.join(dir, "data"), { recursive: true });
  await put(MANIFEST, interimManifest(program, [...shards, ...stale]));
  for (const file of stale) await rm(path.join(dir, file), { force: true });
  for (const file of shards) await move(file);
  await put(INDEX, delivery.ids.map((id) => `${id}\n`).join(""));
  await put(cardFile, card(program, delivery));
  await put(MANIFEST, manifest(program, delivery));
  return { card: cardFile, files: [MANIFEST, INDEX, cardFile, ...shards, ...stale] };
}
