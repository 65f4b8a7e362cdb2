import { randomBytes } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Database, openDatabase } from "../../src/db/database.js";
import { type FreshDatabase, freshDatabase } from "../support/database.js";
import { scalar } from "./support.js";

let fresh: FreshDatabase;
let db: Database;

beforeAll(async () => {
  fresh = await freshDatabase();
  db = await openDatabase({ ...fresh, onError: console.error });
  await db.pool.query("CREATE TABLE note (id int PRIMARY KEY)");
});

afterAll(async () => {
  await db.close();
  await fresh.drop();
});

const hasNote = (id: number) => scalar(db, `SELECT EXISTS (SELECT FROM note WHERE id = ${id})`);

test("a prepared statement takes json, arrays, bytes and times, again and again", async () => {
  const text = `SELECT $1::json AS json, $2::text[] AS list, $3::bytea AS bytes,
    $4::timestamptz AS time, $5::bytea[] AS chunks, $6::text AS nothing`;
  for (const size of [0, 3, 2_000_000]) {
    const bytes = randomBytes(size);
    const json = { b: ["é😀", null], a: size };
    const list = ['a"b', "c,d", "\\", "", "NULL", null];
    const time = new Date("2030-03-04T05:06:07.089Z");
    const chunks = [Buffer.from([0, 255])];
    const values = [json, list, bytes, time, chunks, null];
    const { bytes: read, ...rest } = (await db.pool.query({ name: "echo", text, values })).rows[0];
    expect(rest).toEqual({ json, list, time, chunks, nothing: null });
    expect(bytes.equals(read)).toBe(true);
  }
});

test("failed queries among good ones each get their own answer", async () => {
  const divide = (by: number) =>
    db.pool.query({ name: "divide", text: "SELECT 60 / $1::int AS n", values: [by] }).then(
      ({ rows }) => rows[0].n,
      (error: unknown) => error instanceof pg.DatabaseError && error.code,
    );
  expect(await Promise.all([1, 0, 2, 0, 0, 3].map(divide))).toEqual([
    60,
    "22012",
    30,
    "22012",
    "22012",
    20,
  ]);
  for (const by of [0, 4, 0, 5]) expect(await divide(by)).toBe(by ? 60 / by : "22012");
  await expect(db.pool.query("SELEC $1", [1])).rejects.toMatchObject({ code: "42601" });
  expect(await divide(6)).toBe(10);
});

test("a checked-out client commits, and rolls back after an error", async () => {
  const insert = (id: number) => ({
    name: "add",
    text: "INSERT INTO note VALUES ($1)",
    values: [id],
  });
  const client = await db.pool.connect();
  await client.query("BEGIN");
  await client.query(insert(1));
  await client.query("COMMIT");
  await client.query("BEGIN");
  await client.query(insert(2));
  await expect(client.query(insert(1))).rejects.toMatchObject({ constraint: "note_pkey" });
  await client.query("ROLLBACK");
  await client.query(insert(3));
  client.release();
  expect(await Promise.all([1, 2, 3].map(hasNote))).toEqual([true, false, true]);
});

test("a client that is thrown away takes its open transaction with it", async () => {
  const client = await db.pool.connect();
  await client.query("BEGIN; INSERT INTO note VALUES (4)");
  client.release(true);
  expect(await hasNote(4)).toBe(false);
});

test("raw SQL joins a Prisma transaction, and other queries stay out of it", async () => {
  let outside: Promise<unknown> | undefined;
  const failed = db.prisma.$transaction(async (tx) => {
    outside = db.pool.query("INSERT INTO note VALUES (6)");
    const rows = await tx.$queryRawUnsafe(
      "INSERT INTO note VALUES ($1) RETURNING id, $2::json AS json, $3::text[] AS list, $4::bytea AS bytes",
      5,
      '{"a":1}',
      ["x", "y"],
      Buffer.from([1, 2]),
    );
    expect(rows).toEqual([{ id: 5, json: { a: 1 }, list: ["x", "y"], bytes: Uint8Array.of(1, 2) }]);
    throw new Error("Changed my mind");
  });
  await expect(failed).rejects.toThrow("Changed my mind");
  await outside;
  expect(await Promise.all([5, 6].map(hasNote))).toEqual([false, true]);
});

test("Prisma transactions queue for a connection, and name a broken constraint", async () => {
  const create = (id: number) =>
    db.prisma.$transaction((tx) =>
      tx.user.create({ data: { id: `u${id}`, handle: `h${id % 20}`, createdAt: new Date() } }),
    );
  const results = await Promise.allSettled(Array.from({ length: 30 }, (_, id) => create(id)));
  const codes = results.flatMap((result) =>
    result.status === "rejected" ? result.reason.code : [],
  );
  expect(codes).toEqual(Array(10).fill("P2002"));
  expect(await db.prisma.user.count()).toBe(20);
});
