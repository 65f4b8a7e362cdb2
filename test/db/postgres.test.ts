import dns from "node:dns";
import { EventEmitter, on, once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freshPostgres, onPostgres, onServer } from "../support/database.js";
import { open, place, refusal, scalar } from "./support.js";

const PASSWORD = "hunter2-secret";

/** The refusal for an address, which must never give its password away. */
async function refusalOf(url: string): Promise<string> {
  const message = await refusal({ url, dataDir: "unused" });
  expect(message).not.toContain(PASSWORD);
  return message;
}

const urlAt = (host: string) => `postgres://ann:${PASSWORD}@${host}/reviews`;

async function serve(onSocket: (socket: Socket) => void) {
  const server = createServer((socket) => onSocket(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const host = `127.0.0.1:${port}`;
  return { port, host, url: urlAt(host) };
}

/** One message of PostgreSQL's protocol. */
function message(type: string, body: string): Buffer {
  const bytes = Buffer.from(`${type}\0\0\0\0${body}`, "latin1");
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

describe("a start is refused in one line", () => {
  test.each([
    `mysql://ann:${PASSWORD}@127.0.0.1/reviews`,
    `ann:${PASSWORD}`,
    `postgres://ann:12/${PASSWORD}@127.0.0.1/reviews`,
    `postgres://ann:12#${PASSWORD}@127.0.0.1/reviews`,
    `postgres://ann:12?${PASSWORD}@127.0.0.1/reviews`,
    `postgres://ann:${PASSWORD}@127.0.0.1:port/reviews`,
  ])("for the malformed address %s", async (url) => {
    expect(await refusalOf(url)).toContain("DATABASE_URL");
  });

  test("when nothing listens", async () => {
    // A port that was only freed could be taken. This end of a connection keeps its own.
    const socket = connect((await serve(() => {})).port, "127.0.0.1");
    onTestFinished(() => void socket.destroy());
    await once(socket, "connect");
    const host = `127.0.0.1:${socket.localPort}`;
    expect(await refusalOf(urlAt(host))).toContain(`${host}: the connection was refused`);
  });

  test("when the host is unknown", async () => {
    const unknown = Object.assign(new Error("getaddrinfo ENOTFOUND"), { code: "ENOTFOUND" });
    const lookup = vi.spyOn(dns, "lookup").mockImplementation((...args: any[]) => {
      process.nextTick(args.at(-1), unknown);
    });
    onTestFinished(() => lookup.mockRestore());
    expect(await refusalOf(urlAt("db.invalid"))).toContain("db.invalid:5432: the host is unknown");
  });

  test("when the server never answers", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const { url } = await serve((socket) =>
      socket.once("data", () => vi.advanceTimersByTime(10_000)),
    );
    expect(await refusalOf(url)).toContain("no answer in 10 seconds");
  });

  test("when the password is wrong", async () => {
    const failure = message("E", "SFATAL\0C28P01\0Mpassword authentication failed\0\0");
    const { url } = await serve((socket) => socket.once("data", () => socket.end(failure)));
    expect(await refusalOf(url)).toContain('the password for user "ann" is wrong');
  });

  test("when PostgreSQL is older than 15", async () => {
    const ready = message("Z", "I");
    const versionRow = Buffer.concat([
      message("T", `\0\x01version${"\0".repeat(19)}`),
      message("D", "\0\x01\0\0\0\x0214"),
      message("C", "SELECT 1\0"),
      ready,
    ]);
    const { url } = await serve((socket) =>
      socket.once("data", () => {
        socket.write(Buffer.concat([message("R", "\0\0\0\0"), ready]));
        socket.on("data", (sent) => sent.toString().startsWith("Q") && socket.write(versionRow));
      }),
    );
    expect(await refusalOf(url)).toContain("it is version 14, and Empanel needs 15 or later");
  });

  test.runIf(onPostgres)("when there is no such database", async () => {
    const fresh = await freshPostgres();
    await fresh.drop();
    expect(await refusalOf(fresh.url)).toContain('there is no database "empanel_test_');
  });

  test.runIf(onPostgres)("when the database is not UTF-8", async () => {
    const where = await place(() => freshPostgres("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0"));
    expect(await refusal(where)).toContain("encoding is LATIN1");
  });

  test.runIf(onPostgres)("when the database is read-only", async () => {
    const where = await place();
    await onServer(`ALTER DATABASE ${nameOf(where)} SET default_transaction_read_only = on`);
    expect(await refusal(where)).toContain("the database is read-only");
  });
});

function nameOf({ url }: { url?: string }): string {
  return new URL(url!).pathname.slice(1);
}

test("times keep their instant whatever the zones of the server and the process", async () => {
  vi.stubEnv("TZ", "Pacific/Chatham");
  onTestFinished(() => void vi.unstubAllEnvs());
  const where = await place();
  if (onPostgres) {
    await onServer(`ALTER DATABASE ${nameOf(where)} SET TimeZone = 'America/St_Johns'`);
    await onServer(`ALTER DATABASE ${nameOf(where)} SET DateStyle = 'German'`);
  }
  const db = await open(where);
  const time = new Date("2030-07-01T01:02:03.456Z");
  await db.prisma.user.create({ data: { id: "u", handle: "ann", createdAt: time } });
  await db.pool.query(`UPDATE "User" SET "disabledAt" = $1`, [time]);

  const both = { createdAt: time, disabledAt: time };
  expect(await db.prisma.user.findFirst()).toMatchObject(both);
  expect((await db.pool.query(`SELECT * FROM "User"`)).rows).toMatchObject([both]);
});

describe.runIf(onPostgres)("connections", () => {
  test("give up their locks within a minute of silence", async () => {
    const db = await open(await place());
    expect(await scalar(db, "SHOW idle_in_transaction_session_timeout")).toBe("50s");
  });

  test.each(["idle", "checked out"])(
    "are reported and replaced if lost while %s",
    async (state) => {
      const errors = new EventEmitter();
      const db = await open(await place(), (error) => errors.emit("report", error));
      const client = await db.pool.connect();
      const { rows } = await client.query("SELECT pg_backend_pid() AS pid");
      const ended = new Promise((resolve) => client.once("end", resolve));
      const reported = once(errors, "report");

      if (state === "idle") client.release();
      await onServer(`SELECT pg_terminate_backend(${rows[0].pid})`);
      expect(await reported).toMatchObject([{ code: "57P01" }]);
      await ended;
      if (state !== "idle") client.release();
      expect(await db.prisma.eventCounter.count()).toBe(1);
    },
  );

  test("listen again after an outage, and say so", async () => {
    const where = await place();
    const direct = await open(where);
    const url = new URL(where.url!);
    const target = { host: url.hostname, port: Number(url.port || 5432) };
    const sockets: Socket[] = [];
    let attemptsToDrop = 0;
    const relay = await serve((socket) => {
      if (attemptsToDrop-- > 0) return void socket.destroy();
      const upstream = connect(target).on("error", () => {});
      sockets.push(socket, upstream);
      socket.pipe(upstream).pipe(socket);
    });
    url.host = relay.host;
    const onError = vi.fn();
    const db = await open({ ...where, url: url.href }, onError);

    const calls = new EventEmitter();
    const heard = on(calls, "call");
    const next = async () => (await heard.next()).value;
    await db.listen("Odd name", (payload) => calls.emit("call", payload));
    await direct.pool.query(`NOTIFY "Odd name", 'before'`);
    expect([await next(), await next()]).toEqual([[undefined], ["before"]]);

    attemptsToDrop = 2;
    for (const socket of sockets) socket.destroy();
    expect(await next()).toEqual([undefined]);
    await direct.pool.query(`NOTIFY "Odd name", 'after'`);
    expect(await next()).toEqual(["after"]);
    expect(onError).toHaveBeenCalled();
  });

  test("close quietly while a listener is still connecting", async () => {
    const onError = vi.fn();
    const db = await open(await place(), onError);
    await Promise.all([db.listen("events", () => {}), db.close()]);
    expect(onError).not.toHaveBeenCalled();
  });
});
