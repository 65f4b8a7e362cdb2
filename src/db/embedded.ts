// The embedded database: PGlite, and every workaround that makes it safe to keep records in.
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import {
  access,
  mkdir,
  open,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
} from "node:fs/promises";
import { connect, createServer } from "node:net";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Extension, PGlite } from "@electric-sql/pglite";
import { PglitePgConnection } from "@electric-sql/pglite/node-postgres";
import pg from "pg";
import { createPool, type DatabaseHome } from "./pool.js";
import { codeOf, DatabaseStartError, reasonOf } from "./start-error.js";

/** The PostgreSQL inside the pinned PGlite. It opens no other version's folder. */
const POSTGRES_VERSION = "19";
const UPKEEP_INTERVAL_MS = 30_000;
/** The SQLSTATE of a server that has yet to recover. */
const CANNOT_CONNECT_NOW = "57P03";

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

// One process to a folder. PGlite lets a second one in, and each then overwrites the other's work.

type Unlock = () => Promise<void>;

class FolderInUse extends Error {
  override message =
    "another process is using it; stop that one, or set EMPANEL_DATA_DIR or DATABASE_URL";
}

/** The kernel holds each of these locks, so they go when the process does, however it ends. */
async function lockFolder(folder: string): Promise<Unlock> {
  if (process.platform === "win32") return holdAddress(`\\\\.\\pipe\\${await lockName(folder)}`);
  if (process.platform !== "linux") return holdFileLock(folder);
  const unlock = await holdAddress(`\0${await lockName(folder)}`);
  try {
    const unlockFile = await holdSocketFile(folder);
    return () => unlockFile().finally(unlock);
  } catch (error) {
    // Some file systems cannot hold a socket. The first lock still keeps out this machine.
    if (!(error instanceof FolderInUse)) return unlock;
    await unlock();
    throw error;
  }
}

async function lockName(folder: string): Promise<string> {
  const { dev, ino } = await stat(folder, { bigint: true });
  const identity = `${dev}:${ino}:${await realpath(folder)}`;
  return `empanel-${createHash("sha256").update(identity).digest("hex")}`;
}

/** Only one process can listen at an address. */
async function holdAddress(address: string): Promise<Unlock> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path: address, exclusive: true }), "listening").catch((error) => {
    throw codeOf(error) === "EADDRINUSE" ? new FolderInUse() : error;
  });
  return async () => {
    await once(server.close(), "close");
  };
}

/** Containers that share a folder cannot see each other's addresses, but they can see this one. */
async function holdSocketFile(folder: string): Promise<Unlock> {
  const directory = await open(folder, "r");
  // A socket's path holds 107 bytes, and the folder's may be longer.
  const address = `/proc/self/fd/${directory.fd}/lock`;
  try {
    const probe = connect(address);
    const failure = await once(probe, "connect").then(() => void probe.destroy(), codeOf);
    if (failure === "ECONNREFUSED") await rm(address);
    const unlock = await holdAddress(address);
    return () => unlock().finally(() => directory.close());
  } catch (error) {
    await directory.close();
    throw error;
  }
}

/** macOS and the BSDs lock a file as they open it, by a flag for which Node has no name. */
async function holdFileLock(folder: string): Promise<Unlock> {
  const O_EXLOCK = 0x20;
  const { O_CREAT, O_NONBLOCK, O_RDWR } = fs.constants;
  const flags = O_CREAT | O_RDWR | O_NONBLOCK | O_EXLOCK;
  const file = await open(path.join(folder, "lock"), flags, 0o600).catch((error) => {
    throw codeOf(error) === "EAGAIN" ? new FolderInUse() : error;
  });
  return () => file.close();
}

// Starting and stopping.

async function openCluster(cluster: string): Promise<Session> {
  if (!fs.existsSync(cluster)) await createCluster(cluster);
  const version = (await readFile(path.join(cluster, "PG_VERSION"), "utf8")).trim();
  if (version !== POSTGRES_VERSION) {
    throw new Error(
      `another version of PGlite wrote it (PostgreSQL ${version}, not ${POSTGRES_VERSION}); dump it with that version and restore the dump`,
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

async function start(cluster: string): Promise<PGlite> {
  let fatal: string | undefined;
  try {
    return await keepExitCode(() =>
      PGlite.create({
        dataDir: cluster,
        startParams: [
          // -F turns fsync off, and the default method, fdatasync, does nothing in WebAssembly.
          ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
          "--wal_sync_method=fsync",
          // adapter-pg drops the offset of every time, and initdb takes the machine's zone.
          "--TimeZone=UTC",
        ],
        extensions: { realFsync },
        onStderr(line) {
          fatal ??= /(?:FATAL|PANIC): +(.*)/.exec(line)?.[1];
          return false;
        },
      }),
    );
  } catch (error) {
    const failure = new Error(`the database in it does not start: ${fatal ?? reasonOf(error)}`);
    throw Object.assign(failure, { code: CANNOT_CONNECT_NOW });
  }
}

function stop(db: PGlite): Promise<void> {
  return keepExitCode(() => db.close());
}

/** Emscripten takes the exit status of PostgreSQL for that of the whole process. */
async function keepExitCode<T>(work: () => Promise<T>): Promise<T> {
  const { exitCode } = process;
  try {
    return await work();
  } finally {
    process.exitCode = exitCode;
  }
}

// Durability. Emscripten's file system for Node has no fsync, and reports success without one.

interface NodeFs {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
  tryFSOperation(operation: () => void): void;
}

const realFsync: Extension = {
  name: "real-fsync",
  setup: async (_db, options: { preRun?: unknown[] }) => ({
    emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] },
  }),
};

function addFsync({ NODEFS }: { NODEFS: NodeFs }): void {
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    NODEFS.tryFSOperation(() => syncDescriptor(nfd));
    return 0;
  };
}

function syncDescriptor(fd: number): void {
  // Windows cannot sync a folder.
  if (process.platform !== "win32" || fs.fstatSync(fd).isFile()) fs.fsyncSync(fd);
}

function syncPath(target: string): void {
  // Windows syncs only what is open for writing.
  const fd = fs.openSync(target, fs.statSync(target).isFile() ? "r+" : "r");
  try {
    syncDescriptor(fd);
  } finally {
    fs.closeSync(fd);
  }
}

// The one session that PGlite has.

// Bind, not Parse, which a prepared statement skips.
const STARTS_A_STATEMENT = new Set(Buffer.from("BQ"));
/** The exit status by which PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

/**
 * PGlite swallows a crash (a full disk, a stack overflow), then never answers or carries on with
 * broken memory. Here a crash fails the client, and the next one finds the database recovered.
 */
class Session {
  readonly #cluster: string;
  #db: PGlite;
  #crash?: { cause: unknown };

  constructor(cluster: string, db: PGlite) {
    this.#cluster = cluster;
    this.#db = this.#watch(db);
  }

  async run(message: Uint8Array) {
    // PGlite answers within the same turn, so a loop of queries would starve timers and sockets.
    if (STARTS_A_STATEMENT.has(message[0]!)) await nextTurn();
    this.#checkAlive();
    const replies = await this.#db.execProtocolStream(message, { throwOnError: false });
    this.#checkAlive(replies.find((reply) => reply instanceof Error));
    return replies.map((reply) => (reply instanceof Error ? asPgError(reply) : reply));
  }

  /** Drops what a client left, as closing a real connection would. A failure counts as a crash. */
  async reset(): Promise<void> {
    try {
      if (this.#crash) return await this.#restart();
      await this.#db.exec("ROLLBACK");
      await this.#db.exec("DISCARD ALL");
    } catch (cause) {
      this.#crash = { cause };
    }
  }

  close(): Promise<void> {
    return this.#crash ? this.#abandon() : stop(this.#db);
  }

  async #restart(): Promise<void> {
    await this.#abandon();
    this.#db = this.#watch(await start(this.#cluster));
    this.#crash = undefined;
  }

  /** Closes the files with no checkpoint, which would write out the broken memory. */
  async #abandon(): Promise<void> {
    await this.#db.fs?.closeFs();
  }

  #checkAlive(lastWords?: Error): void {
    if (!this.#crash) return;
    // The cause's code tells a full disk from a statement that is at fault.
    const cause = lastWords ?? this.#crash.cause;
    throw new Error(`The embedded database crashed: ${reasonOf(cause)}`, { cause });
  }

  #watch(db: PGlite): PGlite {
    const step = db.Module._PostgresMainLoopOnce;
    db.Module._PostgresMainLoopOnce = () => {
      try {
        step();
      } catch (cause) {
        if ((cause as { status?: number }).status !== SQL_ERROR_STATUS) this.#crash ??= { cause };
        throw cause;
      }
    };
    return db;
  }
}

/** PGlite has its own copy of the class, which `instanceof pg.DatabaseError` would miss. */
function asPgError(error: Error): pg.DatabaseError {
  return Object.assign(new pg.DatabaseError(error.message, 0, "error"), error);
}

// The bridge to node-postgres.

class Bridge extends PglitePgConnection {
  /** Resolves when the client has gone and all that it sent has run. */
  readonly drained: Promise<void>;
  #onDrained = () => {};

  constructor(pglite: Pick<PGlite, "waitReady" | "execProtocolStream">) {
    super({ pglite: pglite as PGlite });
    this.drained = new Promise((resolve) => (this.#onDrained = resolve));
  }

  // pg passes on a query's `types`, which adapter-pg uses for parsers. The bridge expects ids.
  override parse(query: { types?: unknown }): void {
    super.parse({ ...query, types: Array.isArray(query.types) ? query.types : [] });
  }

  override end(): void {
    // This removes every listener, though what is still queued may fail.
    super.end();
    this.once("end", this.#onDrained).on("error", () => {});
  }
}

/**
 * The pool replaces its client after any failed query. On a shared bridge the new client would get
 * the old one's replies, open transaction and prepared statements, so each has its own, in turn.
 */
function clientFor(session: Session): new () => pg.Client {
  let last: Bridge | undefined;
  return class extends pg.Client {
    constructor() {
      last = new Bridge({
        waitReady: last?.drained.then(() => session.reset()) ?? Promise.resolve(),
        execProtocolStream: (message) => session.run(message),
      });
      super({ connection: last, ssl: false } as pg.ClientConfig);
    }
  };
}

// Upkeep. PGlite has no background processes, so nothing else reclaims dead rows or the log.

// Due when a tenth of the rows have changed, which is autovacuum's rule for ANALYZE.
const TABLES_DUE = `
  SELECT relid::regclass::text AS name FROM pg_stat_all_tables JOIN pg_class ON oid = relid
  WHERE n_dead_tup > 50 + 0.1 * reltuples
    OR (schemaname = 'public' AND n_mod_since_analyze > 50 + 0.1 * reltuples)`;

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
