import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { chmod, readdir, rm, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { emptyFolder, freshEmbedded, onPostgres } from "../support/database.js";
import { open, place, refusal, scalar } from "./support.js";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function startChild(...args: string[]) {
  const script = fileURLToPath(new URL("child.js", import.meta.url));
  const child = spawn(process.execPath, [script, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, closed: once(child, "close"), lines: createInterface(child.stdout) };
}

// None of this depends on the server, so the run without one covers it.
describe.skipIf(onPostgres)("the data folder", () => {
  test("is made private, and a first start that is killed does not spoil it", async () => {
    const dataDir = path.join(await emptyFolder(), "new", "data");
    const [code] = await startChild(dataDir, "die-while-creating").closed;
    expect(code).not.toBe(0);
    expect(await readdir(dataDir)).toContain("postgres.new");

    expect(await (await open({ dataDir })).prisma.eventCounter.count()).toBe(1);
    expect(await readdir(dataDir)).not.toContain("postgres.new");
    expect((await stat(dataDir)).mode & 0o777).toBe(process.platform === "win32" ? 0o666 : 0o700);
  });

  test("has one owner, whose acknowledged writes outlive SIGKILL and whose lock does not", async () => {
    const where = await place(freshEmbedded);
    const { child, closed, lines } = startChild(where.dataDir);
    const acknowledged: number[] = [];
    await new Promise((resolve) =>
      lines.on("line", (id) => acknowledged.push(Number(id)) === 200 && resolve(id)),
    );
    expect(await refusal(where)).toContain(`${where.dataDir}: another process is using it`);

    child.kill("SIGKILL");
    await closed;
    const kept = await scalar(await open(where), "SELECT array_agg(id ORDER BY id) FROM note");
    expect(kept.slice(0, acknowledged.length)).toEqual(acknowledged);
  });

  test("goes to one of several starts at once, and is free again after a close", async () => {
    const where = await place(freshEmbedded);
    const starts = await Promise.allSettled([open(where), open(where), open(where)]);
    const opened = starts.flatMap((start) => (start.status === "fulfilled" ? [start.value] : []));
    expect(opened).toHaveLength(1);
    await opened[0]!.close();
    expect(await scalar(await open(where), "SELECT 1")).toBe(1);
  });

  test.runIf(process.platform === "linux")("respects an owner in another container", async () => {
    const where = await place(freshEmbedded);
    // All that can be seen of such an owner is its socket in the folder.
    const owner = createServer((socket) => socket.destroy());
    await once(owner.listen(path.join(where.dataDir, "lock")), "listening");
    expect(await refusal(where)).toContain("another process is using it");
    await once(owner.close(), "close");
    expect(await scalar(await open(where), "SELECT 1")).toBe(1);
  });

  test("is refused if another version wrote it", async () => {
    const where = await place(freshEmbedded);
    await writeFile(path.join(where.dataDir, "postgres", "PG_VERSION"), "17\n");
    expect(await refusal(where)).toContain("another version of PGlite wrote it (PostgreSQL 17");
  });

  test("is refused if it is damaged", async () => {
    const where = await place(freshEmbedded);
    await writeFile(path.join(where.dataDir, "postgres/global/pg_control"), Buffer.alloc(8192, 1));
    expect(await refusal(where)).toContain("does not start: database files are incompatible");
  });

  test("is refused if it is a file", async () => {
    const dataDir = path.join(await emptyFolder(), "file");
    await writeFile(dataDir, "");
    expect(await refusal({ dataDir })).toContain("a file is in its place");
  });

  test.skipIf(process.platform === "win32")("is refused if it is not writable", async () => {
    const dataDir = fs.mkdtempSync(path.join(tmpdir(), "empanel-read-only-"));
    onTestFinished(() => rm(dataDir, { recursive: true }));
    await chmod(dataDir, 0o555);
    // Root may write anywhere, so act as nobody, once the code has been loaded.
    await import("../../src/db/embedded.js");
    const isRoot = process.geteuid!() === 0;
    if (isRoot) process.seteuid!(65534);
    const message = await refusal({ dataDir }).finally(() => isRoot && process.seteuid!(0));
    expect(message).toContain("it is not writable");
  });
});

describe.skipIf(onPostgres)("the embedded database", () => {
  async function withNotes(onError?: (error: unknown) => void) {
    const where = await place(freshEmbedded);
    const db = await open(where, onError);
    await db.pool.query("CREATE TABLE note AS SELECT 1 AS id");
    return { db, where };
  }

  test("syncs each commit to disk before it answers", async () => {
    const { db } = await withNotes();
    const fsync = vi.spyOn(fs, "fsyncSync");
    for (let id = 0; id < 10; id++) {
      fsync.mockClear();
      await db.pool.query("INSERT INTO note VALUES ($1)", [id]);
      expect(fsync).toHaveBeenCalled();
    }
  });

  test("vacuums and checkpoints by itself, but never inside a transaction", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const onError = vi.fn();
    const { db } = await withNotes(onError);
    await db.pool.query("INSERT INTO note SELECT generate_series(2, 20000)");
    await db.pool.query("DELETE FROM note");
    const written = await scalar(db, "SELECT pg_current_wal_lsn()");

    const client = await db.pool.connect();
    await client.query("BEGIN");
    vi.advanceTimersToNextTimer();
    await client.query("COMMIT");
    client.release();

    // Each of these queries takes its turn with those of the upkeep.
    const checkpointed = `SELECT redo_lsn >= '${written}' FROM pg_control_checkpoint()`;
    while (!(await scalar(db, checkpointed)));
    expect(await scalar(db, "SELECT pg_relation_size('note')::int")).toBe(0);
    expect(onError).not.toHaveBeenCalled();
  });

  test.each([
    { kind: "plain", query: { text: "SELECT 1" } },
    { kind: "prepared", query: { name: "one", text: "SELECT $1::int", values: [1] } },
  ])("lets the event loop turn during a $kind query", async ({ query }) => {
    const client = await (await withNotes()).db.pool.connect();
    const turns = vi.fn();
    await client.query(query);
    setImmediate(turns);
    await client.query(query);
    const turned = turns.mock.calls.length;
    client.release();
    expect(turned).toBe(1);
  });

  test("fails a commit that cannot be synced, and recovers once the disk does", async () => {
    const onError = vi.fn();
    const { db } = await withNotes(onError);
    const fsync = vi.spyOn(fs, "fsyncSync").mockImplementation(() => {
      throw Object.assign(new Error("full"), { code: "ENOSPC" });
    });
    await expect(db.pool.query("INSERT INTO note VALUES ($1)", [2])).rejects.toThrow("No space");
    await expect(db.prisma.user.count()).rejects.toThrow("does not start");
    expect(onError).toHaveBeenCalled();

    fsync.mockRestore();
    await db.pool.query("INSERT INTO note VALUES (3)");
    expect(await scalar(db, "SELECT count(*)::int FROM note WHERE id IN (1, 3)")).toBe(2);
  });

  test("fails a query that overflows the stack, and forgets its transaction", async () => {
    const { db, where } = await withNotes(() => {});
    const overflow = db.prisma.$transaction(async (tx) => {
      await tx.$executeRawUnsafe("INSERT INTO note VALUES (2)");
      await tx.$queryRawUnsafe("SELECT $1::json IS NULL", "[".repeat(200_000));
    });
    await expect(overflow).rejects.toThrow("The embedded database crashed");
    await db.pool.query("INSERT INTO note VALUES (3)");
    await db.close();
    expect(await scalar(await open(where), "SELECT array_agg(id) FROM note")).toEqual([1, 3]);
  });

  test("leaves the exit code of the process alone", async () => {
    onTestFinished(() => void (process.exitCode = undefined));
    process.exitCode = 7;
    await (await withNotes()).db.close();
    expect(process.exitCode).toBe(7);
  });
});
