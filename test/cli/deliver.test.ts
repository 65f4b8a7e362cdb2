import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, test } from "vitest";
import { startsShard, writeShards } from "../../src/cli/deliver/shards.js";
import { recordLines } from "../../src/rlhf/files/lines.js";
import { jsonLines, record } from "../rlhf/files/support.js";
import { emptyFolder } from "../support/database.js";
import { useDeployment } from "../support/deployment.js";
import { newDesk, ticket } from "../support/records.js";
import { relay } from "./network.js";
import { empanelAt } from "./run.js";

const app = useDeployment();

async function delivery({ repository = false } = {}) {
  const desk = await newDesk(app);
  const ids = await desk.accept([ticket(1), ticket(2), ticket(3)]);
  const dir = await emptyFolder();
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", dir, ...args], { encoding: "utf8" });
  if (repository) {
    git("init", "--quiet");
    git("config", "user.name", "Data team");
    git("config", "user.email", "data@example.com");
  }
  const read = (file: string) => readFile(path.join(dir, file), "utf8");
  const write = (file: string, text: string) => writeFile(path.join(dir, file), text);
  const manifest = async () => JSON.parse(await read("manifest.json"));
  const run = ({ url = app.url(), into = dir } = {}) =>
    empanelAt(url, desk.reader.token, ["deliver", into, "-p", desk.program, "--json"]);
  return { ...desk, ids, dir, git, read, write, manifest, run };
}

test("a folder gets the accepted set, a true manifest and a card", async () => {
  const { run, read, manifest, exported, dir } = await delivery();
  expect(await run()).toMatchObject({ code: 0, json: { records: 3, commit: null } });
  const { shards, ...totals } = await manifest();
  const texts = await Promise.all(shards.map((shard: any) => read(shard.path)));
  const records = await exported();
  const completed = records.filter((one) => one.review.second_reviewer_id).length;

  expect(jsonLines(texts.join(""))).toEqual(records);
  expect(shards[0].sha256).toBe(createHash("sha256").update(texts[0]).digest("hex"));
  expect(completed).toBeGreaterThan(0);
  expect(totals).toMatchObject({
    complete: true,
    records: 3,
    second_annotator: { completed, completed_share: completed / 3 },
  });
  expect(await read("README.md")).toMatch(/^---\n[^]*records belong to the client/);
  expect((await readdir(dir)).sort()).toEqual([
    "README.md",
    "data",
    "manifest.json",
    "record-ids.txt",
  ]);
});

test("files that it did not write are neither deleted nor replaced", async () => {
  const { run, read, write, manifest, withdraw, dir } = await delivery();
  await mkdir(path.join(dir, "data"));
  await write("README.md", "theirs");
  await write("data/records-old.jsonl", "theirs");
  expect((await run()).json.card).toBe("DATASET.md");

  const edited = await manifest();
  await write(
    "manifest.json",
    JSON.stringify({ ...edited, shards: [...edited.shards, { path: "data/../README.md" }] }),
  );
  for (const n of [1, 2, 3]) await withdraw(n);
  expect((await run()).json).toMatchObject({ records: 0, shards: 0 });
  expect(await readdir(path.join(dir, "data"))).toEqual(["records-old.jsonl"]);
  expect(await read("README.md")).toBe("theirs");

  const other = await delivery();
  expect((await other.run({ into: dir })).stderr).toContain("holds the delivery of the program");
  await other.write("manifest.json", "{}");
  expect(await other.run()).toMatchObject({ code: 1, json: { error: { code: "CONFLICT" } } });
  expect(await readdir(other.dir)).toEqual(["manifest.json"]);
});

test("a repository gets a commit of the delivery alone, and a warning about its history", async () => {
  const { run, git, write, withdraw, ids } = await delivery({ repository: true });
  await write("notes.txt", "theirs");
  git("add", "notes.txt");
  expect((await run()).json).toMatchObject({
    commit: git("rev-parse", "HEAD").trim(),
    removedButInHistory: [],
  });
  expect((await run()).json.commit).toBeNull();

  await withdraw(2);
  const after = await run();
  expect(after.json).toMatchObject({ records: 2, removedButInHistory: [ids[1]] });
  expect(after.stderr).toContain("history still holds 1 record withdrawn");
  for (const n of [1, 3]) await withdraw(n);
  expect((await run()).json.removedButInHistory).toEqual(ids);
  expect(git("status", "--porcelain")).toBe("A  notes.txt\n");
  expect(git("ls-tree", "-r", "--name-only", "HEAD")).not.toContain("data/");
});

test("a folder inside somebody's repository is not committed", async () => {
  const { run, git, dir } = await delivery({ repository: true });
  expect(await run({ into: path.join(dir, "out") })).toMatchObject({
    code: 0,
    json: { commit: null },
  });
  expect(git("status", "--porcelain")).toBe("?? out/\n");
});

test("a record withdrawn during the download is not delivered", async () => {
  const { run, read, withdraw, ids } = await delivery();
  let withdrawal: Promise<unknown> | undefined;
  const url = await relay(app.url(), async () => Boolean(await (withdrawal ??= withdraw(1))));
  await run({ url });
  expect(await read("record-ids.txt")).toBe(`${ids[1]}\n${ids[2]}\n`);
});

test("a failed download leaves the earlier delivery as it was", async () => {
  const { run, manifest, withdraw, dir } = await delivery();
  await run();
  const before = [await manifest(), await readdir(dir)];
  await withdraw(1);
  expect((await run({ url: await relay(app.url(), () => false) })).code).toBe(1);
  expect([await manifest(), await readdir(dir)]).toEqual(before);
});

test("taking out or adding a record changes one shard", async () => {
  const dir = await emptyFolder();
  await mkdir(path.join(dir, "data"));
  async function hashesOf(numbers: number[]) {
    async function* bytes() {
      yield Buffer.from(numbers.map((n) => `${JSON.stringify(record(n))}\n`).join(""));
    }
    const { shards } = await writeShards(bytes(), recordLines(), dir);
    return shards.map((shard) => `${shard.path} ${shard.sha256}`);
  }
  const all = Array.from({ length: 5000 }, (_, n) => n);
  const before = await hashesOf(all);
  const first = all.find((n) => startsShard(`rec_${n}`));
  expect(before.length).toBeGreaterThan(2);
  for (const numbers of [all.slice(1), all.filter((n) => n !== first), [...all, 5000]]) {
    expect((await hashesOf(numbers)).filter((hash) => !before.includes(hash))).toHaveLength(1);
  }
});
