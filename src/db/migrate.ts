import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import type pg from "pg";
import { DatabaseStartError, reasonOf } from "./start-error.js";

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

const FOLDER = new URL("../../prisma/migrations/", import.meta.url);

// "empanel" in ASCII.
const LOCK = `x'656d70616e656c'::bigint`;

// Prisma's own table, so that its tools agree on what has been applied.
const CREATE_HISTORY = `
  CREATE TABLE _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** The migrations that this server ships, in order. */
export async function readMigrations(): Promise<Migration[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(names.toSorted().map(readMigration));
}

async function readMigration(name: string): Promise<Migration> {
  // A checkout on Windows may have other line ends, which is not an edit.
  const file = await readFile(new URL(`${name}/migration.sql`, FOLDER), "utf8");
  const sql = file.replaceAll("\r\n", "\n");
  return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
}

/** Applies the missing migrations, all or none. */
export async function migrate(pool: pg.Pool): Promise<void> {
  await whileMigrating(pool, applyMissing).catch((error: unknown) => {
    throw new DatabaseStartError(`Cannot migrate the database: ${reasonOf(error)}.`);
  });
}

/** One transaction that may change the tables. Instances that start together take turns. */
export async function whileMigrating<Result>(
  pool: pg.Pool,
  work: (client: pg.ClientBase, migrations: Migration[]) => Promise<Result>,
): Promise<Result> {
  const migrations = await readMigrations();
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${LOCK})`);
    const result = await work(client, migrations);
    await client.query("COMMIT");
    client.release();
    return result;
  } catch (error) {
    // Dropping the connection rolls back.
    client.release(true);
    throw error;
  }
}

export async function applyMissing(client: pg.ClientBase, migrations: Migration[]): Promise<void> {
  // IF NOT EXISTS would ask for the right to create tables at every start.
  const missing = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NULL");
  if (missing.rowCount) await client.query(CREATE_HISTORY);
  const applied = await readHistory(client);
  checkKnown([...applied.keys()], migrations);
  for (const migration of migrations) {
    const checksum = applied.get(migration.name);
    if (checksum === undefined) await apply(client, migration);
    else if (checksum !== migration.checksum) {
      throw new Error(
        `migration ${migration.name} was edited after it was applied; restore the file`,
      );
    }
  }
}

/** Refuses a database that is empty, another application's, or a later release's. */
export async function requireTables(pool: pg.Pool): Promise<void> {
  const found = await pool.query(`SELECT WHERE to_regclass('"ReviewProtocol"') IS NOT NULL`);
  if (!found.rowCount) {
    throw new DatabaseStartError(
      "This is not an Empanel database. Use the server's DATABASE_URL or EMPANEL_DATA_DIR.",
    );
  }
  try {
    checkKnown([...(await readHistory(pool)).keys()], await readMigrations());
  } catch (error) {
    throw new DatabaseStartError(`Cannot use the database: ${reasonOf(error)}.`);
  }
}

/** The checksum of each applied migration, by name. */
export async function readHistory(client: pg.ClientBase | pg.Pool): Promise<Map<string, string>> {
  const { rows } = await client.query<{ name: string; checksum: string }>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL",
  );
  return new Map(rows.map(({ name, checksum }) => [name, checksum]));
}

/** The version of a database or a backup is the names of the migrations that it has had. */
export function checkKnown(names: string[], migrations: Migration[]): void {
  const unknown = names.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown === undefined) return;
  throw new Error(`it has migration ${unknown}, so it is newer than this server; upgrade Empanel`);
}

async function apply(client: pg.ClientBase, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql).catch((error: unknown) => {
    throw new Error(`migration ${name} failed, and nothing was changed: ${reasonOf(error)}`);
  });
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}
