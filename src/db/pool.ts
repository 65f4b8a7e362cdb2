import pg from "pg";

/** What PostgreSQL and the embedded database each provide. */
export interface DatabaseHome {
  pool: pg.Pool;
  /** One connection with `WRITER_SETTINGS`. The embedded database has none to spare. */
  writer?: pg.Pool;
  listen: (channel: string, onNotify: (payload?: string) => void) => Promise<void>;
  close: () => Promise<void>;
}

/** A pool whose lost connections never crash the process. */
export function createPool(config: pg.PoolConfig, onError: (error: unknown) => void): pg.Pool {
  const pool = new pg.Pool(config);
  // `end` resolves while sockets are still closing, and what befalls them then is no news.
  const report = (error: unknown) => {
    if (!pool.ending) onError(error);
  };
  // The pool listens to idle clients only, and repeats what they say. So listen to each client.
  pool.on("connect", (client) => client.once("error", report).on("error", () => {}));
  pool.on("error", () => {});
  return pool;
}
