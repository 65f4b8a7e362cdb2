import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { PrismaClient } from "./generated/prisma/client.js";
import { type HomeOptions, openHome } from "./home.js";
import { migrate, requireTables } from "./migrate.js";

export { DatabaseStartError } from "./start-error.js";

export interface Database {
  /** On the embedded database this is one connection: holding it and asking for another hangs. */
  pool: pg.Pool;
  /** See `asWriter`. */
  writer?: pg.Pool;
  /** Runs on `pool`. */
  prisma: PrismaClient;
  /**
   * Calls back with each NOTIFY payload on the channel, and with undefined after every
   * (re)connect, when some may have been missed. Resolves once listening. A no-op on the embedded
   * database, which has one instance.
   */
  listen(channel: string, onNotify: (payload?: string) => void): Promise<void>;
  /** Waits for checked-out clients to come back. */
  close(): Promise<void>;
}

export interface DatabaseOptions extends HomeOptions {
  /** Only opens a database that a server has made. It creates and migrates nothing. */
  asItIs?: boolean;
}

// Prisma's own 2 s and 5 s are too short for a queue behind the embedded database's one connection.
const transactionOptions = { maxWait: 60_000, timeout: 60_000 };

/** Opens and migrates the database, or throws a `DatabaseStartError`. */
export async function openDatabase({ asItIs, ...where }: DatabaseOptions): Promise<Database> {
  const home = await openHome(where, asItIs);
  const { pool } = home;
  try {
    await (asItIs ? requireTables(pool) : migrate(pool));
  } catch (error) {
    await home.close();
    throw error;
  }

  const prisma = new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions });
  let closed: Promise<void> | undefined;
  return {
    pool,
    writer: home.writer,
    prisma,
    listen: home.listen,
    close: () => (closed ??= prisma.$disconnect().finally(home.close)),
  };
}
