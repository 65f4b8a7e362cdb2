/** What there is to back up, read from the catalog so that no table can be forgotten. */
import pg from "pg";

export const quote = pg.escapeIdentifier;

export interface Table {
  name: string;
  /** The SQL type of each column, by name. */
  columns: Record<string, string>;
}

// The history of migrations is not data: a restore makes its own. Nor are an extension's tables.
const TABLES = `
  SELECT relname::text AS name,
    json_object_agg(attname, format_type(atttypid, atttypmod) ORDER BY attnum) AS columns
  FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
  WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND relkind = 'r' AND relname <> '_prisma_migrations'
    AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
  GROUP BY relname ORDER BY relname`;

export const readTables = async (client: pg.ClientBase): Promise<Table[]> =>
  (await client.query<Table>(TABLES)).rows;

/** For a statement that takes several. */
export const listOf = (tables: Table[]): string => tables.map(({ name }) => quote(name)).join();

/** A slow disk is no reason to end the transaction, nor a server's settings to change a value. */
export const BULK_SETTINGS = `
  SET LOCAL statement_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = 0;
  SET LOCAL extra_float_digits = 3;
  SET LOCAL row_security = off`;
