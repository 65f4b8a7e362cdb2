/** Reads the whole database as it was at one instant, a few rows at a time. */
import pg from "pg";
import { readHistory } from "../migrate.js";
import { BULK_SETTINGS, readSequences, readTables, type Table } from "./catalog.js";
import type { Part } from "./file.js";

const quote = pg.escapeIdentifier;

export async function* snapshot(pool: pg.Pool, now: Date): AsyncGenerator<Part> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${BULK_SETTINGS}`);
    const tables = await readTables(client);
    // This holds up a migration, whose rewrite of a table would empty it for us, and nothing else.
    const names = tables.map(({ name }) => quote(name));
    await client.query(`LOCK TABLE ${names.join()} IN ACCESS SHARE MODE`);
    yield {
      createdAt: now.toISOString(),
      migrations: [...(await readHistory(client)).keys()].toSorted(),
      sequences: await readSequences(client),
    };
    for (const table of tables) yield* readTable(client, table);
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
  // A piece of a file is a megabyte of text.
  const atOnce = Object.values(columns).includes("bytea") ? 8 : 200;
  for (;;) {
    const { rows } = await client.query<{ line: string }>(`FETCH ${atOnce} FROM backup`);
    if (rows.length === 0) break;
    yield { rows: rows.map(({ line }) => line) };
  }
  await client.query("CLOSE backup");
}
