/** The built command, as an operator runs it. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/client.js";
import { ProcessEventsDocument } from "../../src/client/generated/graphql.js";
import { emptyFolder, freshPostgres, onPostgres } from "../support/database.js";
import { deploy, OPERATOR_TOKEN } from "../support/deployment.js";
import { connect, openStream } from "../support/stream.js";

function serve(env: Record<string, string | undefined>) {
  const child = spawn(process.execPath, ["dist/cli/main.js", "serve"], {
    env: { ...process.env, HOST: "", PORT: "0", ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stderr.on("data", (text) => (output.stderr += text));
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  const ready = new Promise<string>((resolve) => {
    child.stdout.on("data", (text) => {
      const url = /ready at (\S+)\/graphql\n/.exec((output.stdout += text))?.[1];
      if (url) resolve(url);
    });
  });
  const failed = async () => Promise.reject(new Error((await ended).stderr));
  return { child, output, ended, url: () => Promise.race([ready, failed()]) };
}

async function emptyDatabase() {
  if (!onPostgres) return { EMPANEL_DATA_DIR: await emptyFolder() };
  const database = await freshPostgres();
  onTestFinished(() => database.drop());
  return { DATABASE_URL: database.url };
}

async function listening() {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

test("a first start shows the token once, runs the example, and stops on SIGTERM", async () => {
  const env = await emptyDatabase();
  const first = serve(env);
  const url = await first.url();
  const token = /only this once: (\S+)/.exec(first.output.stdout)![1]!;
  expect(first.output.stdout).toContain(`${url}/#token=${token}\n`);
  const operator = createClient({ url, token });
  expect(await operator.reviewProtocols()).toMatchObject({
    nodes: [{ slug: "campaign-reviewer" }],
  });

  const example = await promisify(execFile)(process.execPath, ["examples/first-review.js"], {
    env: { EMPANEL_URL: url, EMPANEL_TOKEN: token },
  });
  expect(example.stdout).toMatch(/Seat OPENED.*The review is FINISHED: ACCEPT\n$/s);

  const streams = (["ws", "sse"] as const).map((transport) =>
    openStream(connect(url, token, transport), ProcessEventsDocument, { after: "0" }),
  );
  await Promise.all(streams.map((stream) => stream.take(3)));
  const cut = Promise.allSettled(streams.map((stream) => stream.next()));
  first.child.kill("SIGTERM");
  const { status, stderr } = await first.ended;
  expect(status).toBe(0);
  expect(
    stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).msg),
  ).toEqual(["started", "stopped"]);
  expect(stderr).not.toContain(token);
  expect(await cut).toMatchObject([{ reason: { code: 1001 } }, { status: "rejected" }]);

  const second = serve(env);
  const again = createClient({ url: await second.url(), token });
  expect(second.output.stdout).toMatch(/^Empanel is ready at \S+\n$/);
  expect(await again.reviewProcesses()).toMatchObject({ nodes: [{ outcome: "ACCEPT" }] });
  second.child.kill("SIGINT");
  expect((await second.ended).status).toBe(0);
});

test.each<[string, (port: number) => Record<string, string>, RegExp]>([
  ["a busy port", (port) => ({ PORT: String(port) }), /the port is in use/],
  [
    "bad settings",
    () => ({ PORT: "eighty", EMPANEL_OPERATOR_TOKEN: "hunter2" }),
    /^PORT must .* EMPANEL_OPERATOR_TOKEN must/,
  ],
  [
    "a malformed database address",
    () => ({ DATABASE_URL: "hunter2" }),
    /^DATABASE_URL must look like/,
  ],
  [
    "an address that is no database",
    (port) => ({ DATABASE_URL: `postgres://user:hunter2@127.0.0.1:${port}/db` }),
    /^Cannot use PostgreSQL at 127/,
  ],
])("%s gets one clear line", async (_, settings, line) => {
  const { status, stdout, stderr } = await serve({
    EMPANEL_DATA_DIR: await emptyFolder(),
    ...settings(await listening()),
  }).ended;
  expect([status, stdout, stderr.split("\n")]).toEqual([1, "", [expect.stringMatching(line), ""]]);
  expect(stderr).not.toContain("hunter2");
});

test("stopping lets a request under way finish", async () => {
  const app = await deploy();
  const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, expect: "100-continue" };
  const upload = request(`${app.url()}/api/uploads`, { method: "POST", headers });
  await once(upload, "continue");
  const stopping = app.stop();
  upload.end("late");
  const [response] = await once(upload, "response");
  expect(await json(response)).toMatchObject({ size_bytes: 4 });
  await stopping;
});

test("a new EMPANEL_OPERATOR_TOKEN ends the one before", async () => {
  const app = await deploy({ instances: 2 });
  const { id } = (await app.operator.me())!;
  app.env = { EMPANEL_OPERATOR_TOKEN: `${OPERATOR_TOKEN}-rotated` };
  await app.restart();
  await expect(app.operator.me()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect(await app.actor(app.env.EMPANEL_OPERATOR_TOKEN).users()).toMatchObject({
    nodes: [{ id }],
  });
});
