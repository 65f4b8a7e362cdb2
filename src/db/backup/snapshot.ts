/** Reads the whole database as it was at one instant, a few rows at a time. */
import type pg from "pg";
import { readHistory } from "../migrate.js";
import { BULK_SETTINGS, listOf, quote, readTables, type Table } from "./catalog.js";
import type { Part } from "./file.js";

// One row can be several megabytes.
const ROWS_AT_ONCE = 20;

export async function* snapshot(pool: pg.Pool, now: Date): AsyncGenerator<Part> {
  const client = await pool.connect();
  try {
    // A table that a migration rewrites is empty to an earlier snapshot. So the locks, which wait for
    // a migration and hold up nothing else, come before the first query, which takes the snapshot.
    const names = listOf(await readTables(client));
    await client.query(`
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${BULK_SETTINGS};
      LOCK TABLE ${names} IN ACCESS SHARE MODE`);
    yield {
      createdAt: now.toISOString(),
      migrations: [...(await readHistory(client)).keys()].toSorted(),
    };
    for (const table of await readTables(client)) yield* readTable(client, table);
  } finally {
    // Dropping the connection ends the transaction, in whatever state it is.
    client.release(true);
  }
}

async function* readTable(client: pg.ClientBase, { name, columns }: Table): AsyncGenerator<Part> {
  yield { table: name, columns: Object.keys(columns) };
  const values = Object.keys(columns).map((column) => `${quote(column)}::text`);
  await client.query(
    `DECLARE backup NO SCROLL CURSOR FOR
     SELECT to_json(ARRAY[${values.join()}])::text AS line FROM ${quote(name)}`,
  );
  for (;;) {
    const { rows } = await client.query<{ line: string }>(`FETCH ${ROWS_AT_ONCE} FROM backup`);
    if (rows.length === 0) break;
    yield { rows: rows.map(({ line }) => line) };
  }
  await client.query("CLOSE backup");
}
