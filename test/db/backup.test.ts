import { createHash, randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import type pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { encode, type Part } from "../../src/db/backup/file.js";
import { checkBackup, restore } from "../../src/db/backup/restore.js";
import { snapshot } from "../../src/db/backup/snapshot.js";
import { openHome } from "../../src/db/home.js";
import { applyMissing, readHistory, readMigrations, whileMigrating } from "../../src/db/migrate.js";
import {
  blankDatabase,
  emptyFolder,
  freshPostgres,
  onPostgres,
  onServer,
} from "../support/database.js";
import { open, place, scalar } from "./support.js";

const FIXTURE = "test/fixtures/backups/0.1.0.gz";

async function connect(where: { url?: string; dataDir: string }) {
  const home = await openHome({ ...where, onError: console.error });
  onTestFinished(home.close);
  return home;
}

const blank = async () => connect(await place(blankDatabase));
const load = async (pool: pg.Pool, file: string) => restore(pool, file, await checkBackup(file));

async function save(bytes: Buffer | AsyncIterable<Buffer>): Promise<string> {
  const file = join(await emptyFolder(), "backup.gz");
  await writeFile(file, bytes);
  return file;
}

const zipped = () => readFile(FIXTURE);
const text = async () => gunzipSync(await zipped()).toString();
const lessLastLine = (all: string) => all.replace(/[^\n]*\n$/, "");

/** The fixture with a change, and a hash that matches. */
async function resealed(from: string | RegExp, to: string): Promise<Buffer> {
  const body = lessLastLine(await text()).replace(from, to);
  const sha256 = createHash("sha256").update(body).digest("hex");
  return gzipSync(`${body}${JSON.stringify({ sha256 })}\n`);
}

test.each<[string, () => Promise<Buffer>, string]>([
  ["empty", async () => Buffer.alloc(0), "cut short"],
  ["half there", async () => (await zipped()).subarray(0, 3000), "cut short"],
  ["a byte short", async () => (await zipped()).subarray(0, -1), "cut short"],
  ["a line short", async () => gzipSync(lessLastLine(await text())), "cut short"],
  ["scratched", async () => (await zipped()).fill(7, 3000, 3004), "damaged"],
  ["edited", async () => gzipSync((await text()).replace("It holds", "It fails")), "altered"],
  ["added to", async () => gzipSync(`${await text()}["more"]\n`), "altered"],
  ["plain text", async () => Buffer.from("SELECT 1;\n"), "not an Empanel backup"],
  ["another archive", async () => gzipSync("SELECT 1;\n"), "not an Empanel backup"],
  ["of a later layout", () => resealed(":1,", ":2,"), "newer than this server"],
  [
    "from a later release",
    () => resealed('"0001_init"', '"0001_init","9999_future"'),
    "it has migration 9999_future, so it is newer than this server",
  ],
])("a file that is %s is refused", async (_, make, message) => {
  await expect(checkBackup(await save(await make()))).rejects.toThrow(message);
});

test("a restore that fails leaves nothing, and one that succeeds leaves the guards on", async () => {
  const home = await blank();
  const noUsers = await resealed('{"table":"User"', '{"table":"Elsewhere"');
  await expect(load(home.pool, await save(noUsers))).rejects.toThrow("foreign key");
  expect(
    await scalar(home, "SELECT count(*)::int FROM pg_tables WHERE schemaname = 'public'"),
  ).toBe(0);

  await load(home.pool, FIXTURE);
  await expect(home.pool.query(`DELETE FROM "ReviewProcess"`)).rejects.toThrow("cannot be deleted");
  await expect(home.pool.query(`DELETE FROM "User"`)).rejects.toThrow("foreign key");
  await expect(load(home.pool, FIXTURE)).rejects.toThrow("the database is not empty");
});

test("an older backup is loaded at its own level and migrated forward", async () => {
  const old = await blank();
  await whileMigrating(old.pool, (client, all) => applyMissing(client, all.slice(0, 1)));
  await old.pool.query(`
    INSERT INTO "User" (id, handle, "createdAt") VALUES ('usr_1', 'reviewer', now());
    CREATE TABLE unrelated AS SELECT 1 AS n`);
  const file = await save(encode(snapshot(old.pool, new Date())));

  const home = await blank();
  expect(await load(home.pool, file)).toEqual({ rows: 1, passedOver: ["unrelated"] });
  expect((await readHistory(home.pool)).size).toBe((await readMigrations()).length);
  // The second migration adds this row, which would be gone had it run before the load.
  expect(await scalar(home, `SELECT count(*)::int FROM "EventCounter"`)).toBe(1);
});

test.runIf(onPostgres)("a backup is of one instant, and holds up no writer", async () => {
  const db = await open(await place());
  const addUser = (id: string) =>
    db.prisma.user.create({ data: { id, handle: id, createdAt: new Date() } });
  await addUser("early");
  const parts: Part[] = [];
  for await (const part of snapshot(db.pool, new Date())) {
    if (parts.push(part) === 1) await addUser("belated");
  }
  expect(JSON.stringify(parts)).toContain("early");
  expect(JSON.stringify(parts)).not.toContain("belated");
});

test.runIf(onPostgres)("a backup that begins during a migration has what it rewrote", async () => {
  const db = await open(await place());
  await db.prisma.user.create({ data: { id: "early", handle: "early", createdAt: new Date() } });
  const migration = await db.pool.connect();
  await migration.query(`BEGIN; ALTER TABLE "User" ALTER handle TYPE varchar(100)`);

  const reading = Readable.from(snapshot(db.pool, new Date())).toArray();
  const waiting = `SELECT count(*)::int FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  await expect.poll(() => scalar(db, waiting)).toBe(1);
  await migration.query("COMMIT").finally(() => migration.release());
  expect(JSON.stringify(await reading)).toContain("early");
});

test("large rows are read a few at a time", async () => {
  const db = await open(await place());
  await db.pool.query(`
    INSERT INTO "User" (id, handle, "createdAt") VALUES ('usr_1', 'submitter', now());
    INSERT INTO "Subject" (id, kind, title, notes, "submitterId", "createdAt")
    SELECT n, 'submission', 'T', repeat('x', 250000), 'usr_1', now() FROM generate_series(1, 100) AS n`);
  const sizes = [];
  for await (const part of snapshot(db.pool, new Date())) sizes.push(JSON.stringify(part).length);
  expect(sizes.reduce((total, size) => total + size)).toBeGreaterThan(25_000_000);
  expect(Math.max(...sizes)).toBeLessThan(6_000_000);
});

test("no migration makes a sequence, which a backup would leave behind", async () => {
  expect(await scalar(await open(await place()), "SELECT count(*)::int FROM pg_sequences")).toBe(0);
});

test.runIf(onPostgres)("the database's owner needs no other right", async () => {
  const role = `empanel_test_${randomUUID().replaceAll("-", "")}`;
  await onServer(`CREATE ROLE ${role} LOGIN PASSWORD 'made-up'`);
  onTestFinished(() => onServer(`DROP ROLE ${role}`));
  const where = await place(() => freshPostgres(`OWNER ${role}`));
  const url = Object.assign(new URL(where.url!), { username: role, password: "made-up" }).href;
  const home = await connect({ ...where, url });
  expect(await scalar(home, "SHOW is_superuser")).toBe("off");
  expect((await load(home.pool, FIXTURE)).rows).toBeGreaterThan(50);
  await checkBackup(await save(encode(snapshot(home.pool, new Date()))));
});
