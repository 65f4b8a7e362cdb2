/** Loads a backup in one transaction, with no more rights than it takes to migrate. */
import type pg from "pg";
import { applyMissing, checkKnown, readMigrations, whileMigrating } from "../migrate.js";
import { BULK_SETTINGS, listOf, quote, readTables, type Table } from "./catalog.js";
import { BackupError, decode, type Header, type Heading } from "./file.js";

const BATCH_CHARACTERS = 1024 ** 2;

export interface Restored {
  rows: number;
  /** Tables that shared the database with Empanel's. No migration makes them. */
  passedOver: string[];
}

/** Reads the file to its end, so that a bad one is refused before a database is touched. */
export async function checkBackup(file: string): Promise<Header> {
  let header: Header | undefined;
  for await (const part of decode(file)) if ("migrations" in part) header ??= part;
  if (!header) throw new BackupError("it has no header");
  checkKnown(header.migrations, await readMigrations());
  return header;
}

/** Builds the tables as they were when the backup was made, fills them, and migrates forward. */
export function restore(pool: pg.Pool, file: string, header: Header): Promise<Restored> {
  return whileMigrating(pool, async (client, migrations) => {
    await client.query(BULK_SETTINGS);
    const [existing] = await readTables(client);
    if (existing) {
      throw new BackupError(
        `the database is not empty, as it has the table ${existing.name}; set DATABASE_URL or EMPANEL_DATA_DIR to a new one`,
      );
    }
    const itsOwn = migrations.filter(({ name }) => header.migrations.includes(name));
    await applyMissing(client, itsOwn);

    const tables = await readTables(client);
    const restoreRules = await suspendRules(client, tables);
    // Migrations seed some rows, which the backup has too.
    await client.query(`TRUNCATE ${listOf(tables)}`);
    const restored = await load(client, file, tables);
    await restoreRules();

    await applyMissing(client, migrations);
    await client.query(`ANALYZE ${listOf(await readTables(client))}`);
    return restored;
  });
}

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
      pg_get_constraintdef(oid)) AS add
  FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])`;

/** Only a superuser can disable a foreign key, but its owner can drop it and add it again. */
async function suspendRules(client: pg.ClientBase, tables: Table[]): Promise<() => Promise<void>> {
  const names = tables.map(({ name }) => quote(name));
  const { rows: keys } = await client.query<{ drop: string; add: string }>(FOREIGN_KEYS, [names]);
  const triggers = (verb: string) =>
    names.map((name) => `ALTER TABLE ${name} ${verb} TRIGGER USER`);
  await client.query([...keys.map(({ drop }) => drop), ...triggers("DISABLE")].join(";"));
  return async () => {
    await client.query([...keys.map(({ add }) => add), ...triggers("ENABLE")].join(";"));
  };
}

async function load(client: pg.ClientBase, file: string, tables: Table[]): Promise<Restored> {
  const restored: Restored = { rows: 0, passedOver: [] };
  let insert: string | undefined;
  let batch: string[] = [];
  let characters = 0;

  async function flush(): Promise<void> {
    if (insert && batch.length > 0) {
      await client.query(insert, [`[${batch.join()}]`]);
      restored.rows += batch.length;
    }
    batch = [];
    characters = 0;
  }

  for await (const part of decode(file)) {
    if ("table" in part) {
      await flush();
      const table = tables.find(({ name }) => name === part.table);
      insert = table && insertion(table, part);
      if (!table) restored.passedOver.push(part.table);
    } else if ("rows" in part) {
      for (const row of part.rows) characters += row.length;
      batch.push(...part.rows);
      if (characters >= BATCH_CHARACTERS) await flush();
    }
  }
  await flush();
  return restored;
}

/** The types come from the catalog, so nothing in the file is run as SQL. */
function insertion({ name, columns: types }: Table, { columns }: Heading): string {
  const values = columns.map((column, index) => {
    if (Object.hasOwn(types, column)) return `(value->>${index})::${types[column]}`;
    throw new BackupError(`its table ${name} has a column ${column}, which no migration makes`);
  });
  return `INSERT INTO ${quote(name)} (${columns.map(quote).join()})
    SELECT ${values.join()} FROM jsonb_array_elements($1::jsonb)`;
}
