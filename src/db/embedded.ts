/** The embedded database: its folder and its upkeep. The workarounds for PGlite are in `embedded/`. */
import fs from "node:fs";
import { access, mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import { clientFor } from "./embedded/bridge.js";
import { syncPath } from "./embedded/fsync.js";
import { FolderInUse, lockFolder, type Unlock } from "./embedded/lock.js";
import { start, stop } from "./embedded/pglite.js";
import { Session } from "./embedded/session.js";
import { createPool, type DatabaseHome } from "./pool.js";
import { codeOf, DatabaseStartError, reasonOf } from "./start-error.js";

/** The PostgreSQL inside the pinned PGlite. It opens no other version's folder. */
const POSTGRES_VERSION = "19";
const UPKEEP_INTERVAL_MS = 30_000;

export async function openEmbedded(
  dataDir: string,
  onError: (error: unknown) => void,
  mustExist = false,
): Promise<DatabaseHome> {
  const folder = path.resolve(dataDir);
  const cluster = path.join(folder, "postgres");
  let unlock: Unlock | undefined;
  let session: Session;
  try {
    if (mustExist) await access(path.join(cluster, "PG_VERSION")).catch(explainAbsence);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await access(folder, fs.constants.W_OK);
    unlock = await lockFolder(folder);
    session = await openCluster(cluster);
  } catch (error) {
    await unlock?.();
    const isServed = mustExist && error instanceof FolderInUse;
    const reason = isServed ? "a server is using it; stop the server first" : explain(error);
    throw new DatabaseStartError(`Cannot use the data folder ${folder}: ${reason}.`);
  }

  const pool = createPool({ Client: clientFor(session), max: 1, idleTimeoutMillis: 0 }, onError);
  const stopUpkeep = scheduleUpkeep(pool, onError);
  return {
    pool,
    listen: async () => {},
    async close() {
      await stopUpkeep();
      await pool.end();
      await session.close().finally(unlock);
    },
  };
}

function explainAbsence(error: unknown): never {
  if (codeOf(error) !== "ENOENT") throw error;
  throw new Error("it holds no database; set EMPANEL_DATA_DIR or DATABASE_URL as for the server");
}

function explain(error: unknown): string {
  switch (codeOf(error)) {
    case "EACCES":
    case "EPERM":
    case "EROFS":
      return "it is not writable; change its permissions, or set EMPANEL_DATA_DIR";
    case "EEXIST":
    case "ENOTDIR":
      return "a file is in its place; set EMPANEL_DATA_DIR to a folder";
    default:
      return reasonOf(error);
  }
}

async function openCluster(cluster: string): Promise<Session> {
  if (!fs.existsSync(cluster)) await createCluster(cluster);
  const version = (await readFile(path.join(cluster, "PG_VERSION"), "utf8")).trim();
  if (version !== POSTGRES_VERSION) {
    throw new Error(
      `another version of PGlite wrote it (PostgreSQL ${version}, not ${POSTGRES_VERSION}); back it up with the release that wrote it, and restore that into a new folder`,
    );
  }
  return new Session(cluster, await start(cluster));
}

/** PGlite writes a new cluster file by file. Only a whole one, safe on disk, gets the real name. */
async function createCluster(cluster: string): Promise<void> {
  const draft = `${cluster}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  await stop(await start(draft));
  for (const name of ["", ...(await readdir(draft, { recursive: true }))]) {
    syncPath(path.join(draft, name));
  }
  await rename(draft, cluster);
  syncPath(path.dirname(cluster));
}

// Upkeep. PGlite has no background processes, so nothing else reclaims dead rows or the log.

// Due when a tenth of the rows have changed, which is autovacuum's rule for ANALYZE. A table
// that never changes still needs freezing, before transaction ids wrap around.
const TABLES_DUE = `
  SELECT relid::regclass::text AS name FROM pg_stat_all_tables JOIN pg_class ON oid = relid
  WHERE n_dead_tup > 50 + 0.1 * reltuples
    OR (schemaname = 'public' AND n_mod_since_analyze > 50 + 0.1 * reltuples)
    OR (relkind IN ('r', 't') AND age(relfrozenxid) > current_setting('autovacuum_freeze_max_age')::int)`;

function scheduleUpkeep(pool: pg.Pool, onError: (error: unknown) => void): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= runUpkeep(pool)
      .catch(onError)
      .finally(() => (running = undefined));
  }, UPKEEP_INTERVAL_MS).unref();
  return async () => {
    clearInterval(timer);
    await running;
  };
}

/** Through the pool, so never inside a transaction, and a table at a time, so requests get in. */
async function runUpkeep(pool: pg.Pool): Promise<void> {
  await pool.query("SELECT pg_stat_force_next_flush()");
  const { rows } = await pool.query<{ name: string }>(TABLES_DUE);
  for (const { name } of rows) await pool.query(`VACUUM (ANALYZE) ${name}`);
  await pool.query("CHECKPOINT");
}
