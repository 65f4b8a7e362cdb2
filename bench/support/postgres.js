import { randomUUID } from "node:crypto";
import pg from "pg";
import { atEnd, cpuOf } from "./processes.js";

const server = process.env.BENCH_DATABASE_URL;

async function onServer(sql) {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** An empty database on the server at BENCH_DATABASE_URL, dropped when the scenario ends. */
export async function newDatabase() {
  const name = `empanel_bench_${randomUUID().slice(0, 8)}`;
  await onServer(`CREATE DATABASE ${name}`);
  const url = new URL(server);
  url.pathname = name;
  const client = new pg.Client(url.href);
  await client.connect();
  atEnd(async () => {
    await client.end();
    await onServer(`DROP DATABASE ${name} WITH (FORCE)`);
  });

  const query = async (text, values) => (await client.query(text, values)).rows;
  return {
    url: url.href,
    query,
    /** Leaves the database as a long-running one would be, with nothing waiting to be written. */
    async settle() {
      await query("VACUUM ANALYZE");
      await query("CHECKPOINT");
    },
    /** The CPU time of each of its backends so far, in ms. The server must be on this machine. */
    async cpu() {
      const backends = await query("SELECT pid FROM pg_stat_activity WHERE datname = $1", [name]);
      return new Map(backends.map(({ pid }) => [pid, cpuOf(pid)]));
    },
  };
}

export const cpuSince = (before, after) =>
  [...after].reduce((total, [pid, ms]) => total + Math.max(0, ms - (before.get(pid) ?? 0)), 0);

/**
 * Copies rows that the API made, `times` over. Each of `ids` gets a new ending wherever it stands,
 * so the copies refer to each other as the originals do. `selections` is `[table, condition]`.
 */
export async function multiply(database, selections, ids, times) {
  const renamed = (text) =>
    ids.reduce(
      (inner, id) => `replace(${inner}, '${id}', '${id.slice(0, -8)}' || lpad(to_hex(n), 8, '0'))`,
      text,
    );
  for (const [table, condition] of selections) {
    const originals = await database.query(`SELECT * FROM "${table}" WHERE ${condition}`);
    const columns = await database.query(
      `SELECT attname AS name, format_type(atttypid, atttypmod) AS type FROM pg_attribute
       WHERE attrelid = '"${table}"'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
    );
    const values = columns.map(({ name, type }) => {
      const stored = JSON.stringify(originals.map((row) => row[name]));
      return ids.some((id) => stored.includes(id))
        ? `${renamed(`"${name}"::text`)}::${type}`
        : `"${name}"`;
    });
    await database.query(`
      WITH originals AS MATERIALIZED (SELECT * FROM "${table}" WHERE ${condition})
      INSERT INTO "${table}" SELECT ${values.join()} FROM generate_series(1, ${times}) AS n, originals`);
  }
}
