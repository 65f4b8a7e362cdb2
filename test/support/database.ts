import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rename, rm } from "node:fs/promises";
import path from "node:path";
import pg from "pg";
import { inject } from "vitest";
import { openDatabase } from "../../src/db/database.js";

const serverUrl = process.env.TEST_DATABASE_URL;

/** Whether the suite runs on the PostgreSQL server at `TEST_DATABASE_URL`. */
export const onPostgres = Boolean(serverUrl);

export interface FreshDatabase {
  url?: string;
  dataDir: string;
  drop(): Promise<void>;
}

/** A database with no data: on the PostgreSQL server if there is one, else an embedded one. */
export function freshDatabase(): Promise<FreshDatabase> {
  return onPostgres ? freshPostgres() : freshEmbedded();
}

/** One that no server has started on. */
export async function blankDatabase(kind = onPostgres ? "PostgreSQL" : "embedded") {
  if (kind === "PostgreSQL") return freshPostgres();
  const dataDir = await emptyFolder();
  return { dataDir, drop: () => rm(dataDir, { recursive: true, force: true }) } as FreshDatabase;
}

/** `options` are those of CREATE DATABASE. */
export async function freshPostgres(options = ""): Promise<FreshDatabase & { url: string }> {
  const name = `empanel_test_${randomUUID().replaceAll("-", "")}`;
  await onServer(`CREATE DATABASE ${name} ${options}`);
  const url = new URL(serverUrl!);
  url.pathname = name;
  return {
    url: url.href,
    dataDir: await emptyFolder(),
    drop: () => onServer(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`),
  };
}

/** A copy of a migrated data folder, which spares the seconds of a first start. */
export async function freshEmbedded(): Promise<FreshDatabase> {
  const dataDir = await emptyFolder();
  await cp(await template(), dataDir, { recursive: true });
  return { dataDir, drop: () => rm(dataDir, { recursive: true, force: true }) };
}

/** A folder that is removed when the run ends. */
export function emptyFolder(): Promise<string> {
  return mkdtemp(path.join(inject("scratchDir"), "data-"));
}

/** Runs a statement on the PostgreSQL server, outside any test's database. */
export async function onServer(sql: string): Promise<void> {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** Built by the first worker that needs it, so that a run of pure tests never pays for it. */
async function template(): Promise<string> {
  const folder = path.join(inject("scratchDir"), "template");
  if (existsSync(folder)) return folder;
  const dataDir = await emptyFolder();
  const database = await openDatabase({ dataDir, onError: console.error });
  await database.close();
  await rename(dataDir, folder).catch((error: unknown) => {
    // Another worker may have finished first.
    if (!existsSync(folder)) throw error;
  });
  return folder;
}
