/** Starts and stops PGlite. */
import { PGlite } from "@electric-sql/pglite";
import { reasonOf } from "../start-error.js";
import { realFsync } from "./fsync.js";

/** The SQLSTATE of a server that has yet to recover. */
const CANNOT_CONNECT_NOW = "57P03";

export async function start(cluster: string): Promise<PGlite> {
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

export function stop(db: PGlite): Promise<void> {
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
