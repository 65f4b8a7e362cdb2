import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import type pg from "pg";
import { type Database, openDatabase } from "../../src/db/database.js";
import { type FreshDatabase, freshDatabase } from "../support/database.js";

let fresh: FreshDatabase;
let db: Database;
let client: pg.PoolClient;

beforeAll(async () => {
  fresh = await freshDatabase();
  db = await openDatabase({ ...fresh, onError: console.error });
  const { prisma } = db;
  const row = { id: "x", createdAt: new Date() };
  await prisma.user.create({ data: { ...row, handle: "ann" } });
  await prisma.subject.create({
    data: { ...row, kind: "submission", title: "T", submitterId: "x" },
  });
  await prisma.reviewProtocol.create({
    data: { ...row, slug: "s", title: "T", contentHash: "h", document: { a: 1, b: 2 } },
  });
  await prisma.reviewProcess.create({
    data: {
      ...row,
      protocolId: "x",
      protocolHash: "h",
      subjectId: "x",
      status: "running",
      distinctReviewers: true,
      materialUris: [],
      nodes: {},
      version: 1,
    },
  });
  await prisma.reviewAssignment.create({
    data: {
      ...row,
      processId: "x",
      number: 1,
      nodeId: "n",
      status: "pending",
      independenceGroup: "g",
      context: {},
    },
  });
  await prisma.material.create({
    data: {
      id: "x",
      kind: "artifact",
      key: "k",
      resourceUri: "u",
      filename: "f",
      mediaType: "text/plain",
      sizeBytes: 1,
      contentId: "x",
      contentHash: "h",
    },
  });
});

afterAll(async () => {
  await db.close();
  await fresh.drop();
});

beforeEach(async () => {
  client = await db.pool.connect();
  await client.query("BEGIN");
});

afterEach(() => client.release(true));

const update = (table: string, change: string) => client.query(`UPDATE "${table}" SET ${change}`);

test.each(["completed", "declined", "expired", "invalid"])(
  "an assignment is final once %s",
  async (status) => {
    await update("ReviewAssignment", "status = 'accepted'");
    await update("ReviewAssignment", `status = '${status}'`);
    await expect(update("ReviewAssignment", "judgment = '{}'")).rejects.toMatchObject({
      code: "23000",
      constraint: "settled_is_final",
    });
  },
);

test("a finished process is final", async () => {
  await update("ReviewProcess", "status = 'finished', outcome = 'accept'");
  await expect(update("ReviewProcess", "outcome = 'reject'")).rejects.toThrow("A finished process");
});

test.each([
  ["ReviewProcess", "status = 'queued'", "status_moves_forward"],
  ["ReviewProcess", `"protocolId" = 'y'`, "origin_is_fixed"],
  ["ReviewProcess", `"protocolHash" = 'y'`, "origin_is_fixed"],
  ["ReviewProcess", `"subjectId" = 'y'`, "origin_is_fixed"],
  ["ReviewProtocol", "id = 'y'", "content_is_fixed"],
  ["ReviewProtocol", "slug = 'y'", "content_is_fixed"],
  ["ReviewProtocol", `"contentHash" = 'y'`, "content_is_fixed"],
  ["ReviewProtocol", `"createdAt" = '2000-01-01'`, "content_is_fixed"],
  ["ReviewProtocol", `document = '{"b":2,"a":1}'`, "content_is_fixed"],
  ["Material", `"contentId" = 'y'`, "content_is_fixed"],
  ["Material", `"contentHash" = 'y'`, "content_is_fixed"],
  ["Material", `"sizeBytes" = 2`, "content_is_fixed"],
])("%s refuses %s", async (table, change, constraint) => {
  await expect(update(table, change)).rejects.toMatchObject({ table, constraint });
});

test.each([
  ["ReviewProcess", `status = 'running', version = 2, "subjectId" = 'x'`],
  ["ReviewProtocol", `title = 'New', "yankedAt" = now()`],
  ["Material", `"subjectId" = 'x', "withdrawnAt" = now(), "sizeBytes" = 1`],
])("%s allows %s", async (table, change) => {
  expect(await update(table, change)).toMatchObject({ rowCount: 1 });
});

test("a protocol whose document holds an escaped NUL can still be yanked", async () => {
  await client.query(
    String.raw`INSERT INTO "ReviewProtocol" (id, slug, title, "contentHash", document, "createdAt")
      VALUES ('y', 'y', 'T', 'h', '{"a":"\u0000"}', now())`,
  );
  expect(await update("ReviewProtocol", `"yankedAt" = now()`)).toMatchObject({ rowCount: 2 });
});

test.each(
  ["ReviewAssignment", "ReviewProcess", "ReviewProtocol"].flatMap((table) => [
    [`DELETE FROM "${table}"`, table],
    [`TRUNCATE "${table}" CASCADE`, table],
  ]),
)("%s is refused", async (sql, table) => {
  await expect(client.query(sql)).rejects.toMatchObject({ table, constraint: "never_removed" });
});

test.each(["User", "Subject"])("truncating %s does not cascade to reviews", async (table) => {
  await expect(client.query(`TRUNCATE "${table}" CASCADE`)).rejects.toThrow("cannot be deleted");
});
