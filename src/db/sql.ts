/** Prepared SQL, for the paths on which Prisma costs too much. */
import type pg from "pg";
import type { Prisma } from "./generated/prisma/client.js";

/** Its rows hold only text, JSON, booleans and 32-bit integers, which every driver reads alike. */
export interface Statement<Row> {
  name: string;
  text: string;
  /** Never set: it carries the type. */
  row?: Row;
}

export const statement = <Row = never>(name: string, text: string): Statement<Row> => ({
  name,
  text,
});

/** Several statements with no values, which cannot be prepared. */
export const script = (text: string): Statement<never> => ({ name: "", text });

/** On one connection, statements run in the order of the calls, whether or not each is awaited. */
export type Query = <Row>(statement: Statement<Row>, ...values: unknown[]) => Promise<Row[]>;

export const queryOn =
  (client: pg.Pool | pg.PoolClient): Query =>
  async ({ name, text }, ...values) =>
    (await client.query({ name, text, values })).rows;

export const queryThrough = (prisma: Prisma.TransactionClient): Query =>
  oneAtATime(({ text }, ...values) => prisma.$queryRawUnsafe(text, ...values));

/** Statements that are sent together leave in one write. */
export function pipelinedOn(client: pg.PoolClient): Query {
  const query = queryOn(client);
  const { stream } = client.connection;
  return (statement, ...values) => {
    stream.cork();
    queueMicrotask(() => stream.uncork());
    return query(statement, ...values);
  };
}

/** For a connection that cannot pipeline. */
export function oneAtATime(query: Query): Query {
  let last: Promise<unknown> = Promise.resolve();
  return (statement, ...values) => {
    const rows = last.then(() => query(statement, ...values));
    last = rows;
    return rows;
  };
}

export async function one<Row>(rows: Promise<Row[]>): Promise<Row> {
  const [row] = await rows;
  if (row === undefined) throw new Error("A statement that always returns a row returned none.");
  return row;
}

export const toTimestamp = (at: number | null): string | null =>
  at === null ? null : new Date(at).toISOString();

export const fromTimestamp = (at: string | null): number | null =>
  at === null ? null : Date.parse(at);

/** Inserts the rows of a JSON array, whose keys are the table's columns. */
export const insertInto = (table: string, parameter: string): string =>
  `INSERT INTO "${table}" AS stored SELECT * FROM json_populate_recordset(null::"${table}", ${parameter}::json)`;

/** Sets some columns of the rows whose ids are in a JSON array. */
export const update = (table: string, parameter: string, columns: readonly string[]): string =>
  `UPDATE "${table}" AS stored SET ${columns.map((column) => `"${column}" = sent."${column}"`).join(", ")}
   FROM json_populate_recordset(null::"${table}", ${parameter}) AS sent WHERE stored.id = sent.id`;

export const overwrite = (...columns: string[]): string =>
  `DO UPDATE SET ${columns.map((column) => `"${column}" = EXCLUDED."${column}"`).join(", ")}`;
