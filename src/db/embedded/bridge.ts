/** Lets node-postgres use the session as if it were a connection. */
import type { PGlite } from "@electric-sql/pglite";
import { PglitePgConnection } from "@electric-sql/pglite/node-postgres";
import pg from "pg";
import type { Session } from "./session.js";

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
export function clientFor(session: Session): new () => pg.Client {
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
