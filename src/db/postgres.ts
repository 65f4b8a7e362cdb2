import pg from "pg";
import { listen } from "./listen.js";
import { createPool, type DatabaseHome } from "./pool.js";
import { codeOf, DatabaseStartError, reasonOf } from "./start-error.js";
import { WRITER_SETTINGS } from "./writer.js";

const OLDEST_VERSION = 15;
const CONNECT_TIMEOUT_MS = 10_000;

// Statements, not start-up parameters, which PgBouncer refuses when it does not know them.
// adapter-pg drops the offset of every time that it reads or writes, so the zone must be UTC.
// The timeouts free the locks of an instance that stops sending, or stops reading.
// JIT would spend 400 ms compiling a seat search that runs in under one, once the backlog is large.
const SESSION_SETTINGS = `
  SET jit = off;
  SET TimeZone = 'UTC';
  SET DateStyle = 'ISO';
  SET default_transaction_isolation = 'read committed';
  SET idle_in_transaction_session_timeout = '50s';
  SET tcp_user_timeout = '50s'`;

/** Connects to a PostgreSQL server and checks that it will do. */
export async function openPostgres(
  url: string,
  onError: (error: unknown) => void,
): Promise<DatabaseHome> {
  const Client = clientFor(url);
  const address = readAddress(url);
  const poolOf = (config: pg.PoolConfig, settings: string) =>
    createPool(
      {
        Client,
        ...config,
        // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it; its types lag
        onConnect: (client) => client.query(settings),
      },
      onError,
    );
  // A connection takes its prepared statements with it, so keep it through a lull.
  const pool = poolOf({ max: 9, idleTimeoutMillis: 300_000 }, SESSION_SETTINGS);
  try {
    await checkServer(pool);
    await checkSessions(pool);
  } catch (error) {
    await pool.end();
    throw new DatabaseStartError(
      `Cannot use PostgreSQL at ${address.host}:${address.port}: ${explain(error, address)}.`,
    );
  }

  const writer = poolOf(
    { max: 1, idleTimeoutMillis: 0 },
    `${SESSION_SETTINGS}; ${WRITER_SETTINGS}`,
  );
  const stops: (() => Promise<void>)[] = [];
  return {
    pool,
    writer,
    listen(channel, onNotify) {
      const { listening, stop } = listen(() => new Client(), channel, onNotify, onError);
      stops.push(stop);
      return listening;
    },
    async close() {
      await Promise.all([pool.end(), writer.end(), ...stops.map((stop) => stop())]);
    },
  };
}

// The timeout goes on the client: on the pool it would also fail requests that wait their turn.
function clientFor(url: string): new () => pg.Client {
  return class extends pg.Client {
    constructor() {
      super({
        connectionString: url,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        fallback_application_name: "empanel",
        // A group commit sends its statements without waiting for each.
        pipeline: true,
        keepAlive: true,
        keepAliveInitialDelayMillis: 30_000,
      });
    }
  };
}

type Address = Pick<pg.Client, "host" | "port" | "user" | "database">;

function readAddress(url: string): Address {
  // pg reads nearly anything as an address. An "@" past the host means that a password with "/",
  // "?" or "#" in it was cut short, and the rest would be printed as the name of the database.
  if (!/^postgres(ql)?:\/\/[^/?#]*(\/[^@?#]*)?(\?([^@=&#]+=[^&#]*&?)*)?$/.test(url)) {
    throw new DatabaseStartError(
      "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded.",
    );
  }
  try {
    return new pg.Client(url);
  } catch (error) {
    throw new DatabaseStartError(`Cannot read DATABASE_URL: ${reasonOf(error)}.`);
  }
}

async function checkServer(pool: pg.Pool): Promise<void> {
  const { rows } = await pool.query<{ version: number; encoding: string; readOnly: boolean }>(`
    SELECT current_setting('server_version_num')::int / 10000 AS version,
           current_setting('server_encoding') AS encoding,
           current_setting('transaction_read_only')::boolean AS "readOnly"`);
  const { version, encoding, readOnly } = rows[0]!;
  if (version < OLDEST_VERSION) {
    throw new Error(`it is version ${version}, and Empanel needs ${OLDEST_VERSION} or later`);
  }
  if (encoding !== "UTF8") {
    throw new Error(`the database's encoding is ${encoding}; create one with ENCODING 'UTF8'`);
  }
  if (readOnly) throw new Error("the database is read-only; point DATABASE_URL at the primary");
}

/** A pooler in transaction mode hands one idle session to both of two clients. */
async function checkSessions(pool: pg.Pool): Promise<void> {
  const backendOf = async (client: pg.Pool | pg.PoolClient) =>
    (await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid")).rows[0]?.pid;
  const first = await pool.connect();
  try {
    const second = await backendOf(pool);
    if ((await backendOf(first)) !== second) return;
    throw new Error("a pooler is sharing one session among clients; set its pool_mode to session");
  } finally {
    first.release();
  }
}

function explain(error: unknown, { user, database }: Address): string {
  const reason = reasonOf(error);
  if (reason === "timeout expired") return `no answer in ${CONNECT_TIMEOUT_MS / 1000} seconds`;
  if (reason.includes("client password must be")) return `user "${user}" needs a password`;
  switch (codeOf(error)) {
    case "ECONNREFUSED":
      return "the connection was refused; check that it is running, and check DATABASE_URL";
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return "the host is unknown; check DATABASE_URL";
    case "28P01":
      return `the password for user "${user}" is wrong, or there is no such user`;
    case "3D000":
      return `there is no database "${database}"; create it, or correct DATABASE_URL`;
    default:
      return reason;
  }
}
