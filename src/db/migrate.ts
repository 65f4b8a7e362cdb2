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

/** Applies the missing migrations, all or none. Instances that start together take turns. */
export async function migrate(pool: pg.Pool): Promise<void> {
  let client: pg.PoolClient | undefined;
  try {
    const migrations = await readMigrations();
    client = await pool.connect();
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${LOCK})`);
    const applied = await readHistory(client);
    checkHistory(applied, migrations);
    for (const migration of migrations) {
      if (!applied.has(migration.name)) await apply(client, migration);
    }
    await client.query("COMMIT");
    client.release();
  } catch (error) {
    // Dropping the connection rolls back.
    client?.release(true);
    throw new DatabaseStartError(`Cannot migrate the database: ${reasonOf(error)}.`);
  }
}

/** Refuses a database that is empty, or another application's. */
export async function requireTables(pool: pg.Pool): Promise<void> {
  const found = await pool.query(`SELECT WHERE to_regclass('"ReviewProtocol"') IS NOT NULL`);
  if (found.rowCount) return;
  throw new DatabaseStartError(
    "This is not an Empanel database. Use the server's DATABASE_URL or EMPANEL_DATA_DIR.",
  );
}

/** The checksum of each applied migration, by name. */
async function readHistory(client: pg.ClientBase): Promise<Map<string, string>> {
  // IF NOT EXISTS would ask for the right to create tables at every start.
  const missing = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NULL");
  if (missing.rowCount) await client.query(CREATE_HISTORY);
  const { rows } = await client.query<{ name: string; checksum: string }>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL",
  );
  return new Map(rows.map(({ name, checksum }) => [name, checksum]));
}

function checkHistory(applied: Map<string, string>, migrations: Migration[]): void {
  for (const [name, checksum] of applied) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new Error(`it has migration ${name}, so it is newer than this server; upgrade Empanel`);
    }
    if (known.checksum !== checksum) {
      throw new Error(`migration ${name} was edited after it was applied; restore the file`);
    }
  }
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
