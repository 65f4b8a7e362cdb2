import { spawnSync } from "node:child_process";
import { appendFile, cp, readFile, rm } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import { expect, test } from "vitest";
import { diffSchemas } from "../../scripts/schema-diff.js";
import { openDatabase } from "../../src/db/database.js";
import { migrate, readMigrations } from "../../src/db/migrate.js";
import { emptyFolder, onPostgres } from "../support/database.js";
import { open, place, refusal, scalar } from "./support.js";

// All that a Prisma schema can describe. Triggers and functions are written by hand.
const CATALOG = `
  WITH tables AS (
    SELECT oid, relname FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
  )
  SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull,
      pg_get_expr(adbin, adrelid)) AS line
    FROM tables JOIN pg_attribute ON attrelid = tables.oid AND attnum > 0 AND NOT attisdropped
    LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  UNION ALL SELECT pg_get_indexdef(indexrelid) FROM tables JOIN pg_index ON indrelid = tables.oid
  UNION ALL SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(c.oid))
    FROM tables JOIN pg_constraint c ON conrelid = tables.oid AND contype <> 'n'
  UNION ALL SELECT enumtypid::regtype || ' ' || string_agg(enumlabel, ',' ORDER BY enumsortorder)
    FROM pg_enum GROUP BY enumtypid
  ORDER BY 1`;

async function catalog(pool: pg.Pool): Promise<string[]> {
  return (await pool.query(CATALOG)).rows.map(({ line }) => line);
}

const EMPTY_THE_DATABASE = "DROP SCHEMA public CASCADE; CREATE SCHEMA public";

test("the migrations build what the schema describes", async () => {
  const { pool } = await open(await place());
  const migrated = await catalog(pool);
  await pool.query(EMPTY_THE_DATABASE);
  await pool.query((await diffSchemas(undefined, await readFile("prisma/schema.prisma", "utf8")))!);
  expect(migrated).toContain("User handle text t");
  expect(migrated).toEqual(await catalog(pool));
});

test.runIf(onPostgres)("four starts at once apply each migration once", async () => {
  const where = await place();
  const [db] = await Promise.all([open(where), open(where), open(where), open(where)]);
  const applied = "SELECT array_agg(migration_name::text) FROM _prisma_migrations";
  expect((await scalar(db, applied)).toSorted()).toEqual(
    (await readMigrations()).map(({ name }) => name),
  );
  expect(await db.prisma.eventCounter.findMany()).toEqual([{ id: 1, head: 0n }]);
});

test.each([
  ["checksum = 'other'", "migration 0001_init was edited after it was applied"],
  [
    "migration_name = '9999_future'",
    "it has migration 9999_future, so it is newer than this server",
  ],
])("a history with %s is refused", async (change, message) => {
  const where = await place();
  const db = await open(where);
  await db.pool.query(`UPDATE _prisma_migrations SET ${change} WHERE migration_name = '0001_init'`);
  await db.close();
  expect(await refusal(where)).toContain(message);
  // The same again, so the refused start let go of everything.
  expect(await refusal(where)).toContain(message);
});

test("a migration that fails undoes those applied with it", async () => {
  const { pool } = await open(await place());
  await pool.query(EMPTY_THE_DATABASE);
  await pool.query("CREATE FUNCTION refuse_change() RETURNS int LANGUAGE sql AS 'SELECT 1'");
  await expect(migrate(pool)).rejects.toThrow("migration 0002_guards failed");
  expect(await catalog(pool)).toEqual([]);
});

test("the script writes the next migration, or the first one again", async () => {
  const cwd = await emptyFolder();
  await cp("prisma", path.join(cwd, "prisma"), { recursive: true });
  const script = path.resolve("scripts/migration.js");
  const run = (name: string) =>
    spawnSync(process.execPath, [script, name], { cwd, encoding: "utf8" });
  const written = (name: string) =>
    readFile(path.join(cwd, run(name).stdout.replace("Wrote ", "").trim()), "utf8");

  expect(run("nothing").stderr).toContain("needs no migration");
  await appendFile(path.join(cwd, "prisma/schema.prisma"), "model Extra {\n  id Int @id\n}\n");
  expect((await written("extra")).match(/CREATE TABLE "\w+"/g)).toEqual(['CREATE TABLE "Extra"']);

  await rm(path.join(cwd, "prisma/migrations/schema.snapshot"));
  expect(run("init").stderr).toContain("is missing");
  await rm(path.join(cwd, "prisma/migrations/0001_init"), { recursive: true });
  expect(run("init").stdout).toContain("0001_init");
});

test("a command that opens the database as it is refuses a newer one too", async () => {
  const where = await place();
  const db = await open(where);
  await db.pool.query(
    "UPDATE _prisma_migrations SET migration_name = '9999_future' WHERE migration_name = '0001_init'",
  );
  await db.close();
  await expect(openDatabase({ ...where, onError: console.error, asItIs: true })).rejects.toThrow(
    "newer than this server",
  );
});
