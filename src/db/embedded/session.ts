/** The one session that PGlite has. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { reasonOf } from "../start-error.js";
import { start, stop } from "./pglite.js";

// Bind, not Parse, which a prepared statement skips.
const STARTS_A_STATEMENT = new Set(Buffer.from("BQ"));
/** The exit status by which PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

/**
 * PGlite swallows a crash (a full disk, a stack overflow), then never answers or carries on with
 * broken memory. Here a crash fails the client, and the next one finds the database recovered.
 */
export class Session {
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
