// Sends the costliest inputs, within the limits and past them, to a server with a 512 MB heap, and
// prints what each got and how soon. Usage: npm run bench:limits -- [PART OF A NAME...]
// With TEST_DATABASE_URL it makes a database of its own on that PostgreSQL server. Else it is embedded.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import pg from "pg";
import WebSocket from "ws";

const NEARLY_16_MIB = 16 * 1024 * 1024 - 1000;
const LONG = "€".repeat(256 * 1024);

const token = randomUUID();
const dataDir = await mkdtemp(path.join(tmpdir(), "empanel-bench-"));
const postgres = process.env.TEST_DATABASE_URL;
const name = `empanel_bench_${token.slice(0, 8)}`;

async function onPostgres(sql) {
  const client = new pg.Client(postgres);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

async function startServer() {
  const main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
  const env = {
    PORT: "0",
    DATABASE_URL: postgres && Object.assign(new URL(postgres), { pathname: name }).href,
    EMPANEL_DATA_DIR: dataDir,
    EMPANEL_OPERATOR_TOKEN: token,
    EMPANEL_LOG_LEVEL: "silent",
  };
  const child = spawn(process.execPath, ["--max-old-space-size=512", main, "serve"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  for await (const line of createInterface(child.stdout)) {
    const url = /ready at (\S+)\/graphql/.exec(line)?.[1];
    if (url) return { url, stop: () => (child.kill("SIGKILL"), exited) };
  }
  throw new Error("The server did not start.");
}

let server;
const authorization = `Bearer ${token}`;
const outcomeOf = (text) =>
  /"code":"([A-Z_]+)"/.exec(text.slice(0, 5000))?.[1] ??
  (text.startsWith('{"errors"') ? "refused" : "served");

async function post(route, body) {
  const headers = { authorization, "content-type": "application/json", accept: "application/json" };
  const response = await fetch(server.url + route, { method: "POST", headers, body });
  return outcomeOf(await response.text());
}

const graphql = (query, variables) => post("/graphql", JSON.stringify({ query, variables }));

async function overSocket(payload) {
  const socket = new WebSocket(
    `${server.url.replace("http", "ws")}/graphql`,
    "graphql-transport-ws",
  );
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "connection_init", payload: { authorization } }));
  await once(socket, "message");
  socket.send(`{"type":"subscribe","id":"1","payload":${payload}}`);
  return Promise.race([
    once(socket, "message").then(([data]) => outcomeOf(String(data))),
    once(socket, "close").then(([code]) => `closed ${code}`),
  ]).finally(() => socket.terminate());
}

const list = (count, item, separator = " ") =>
  Array.from({ length: count }, (_, index) => item(index)).join(separator);
const together = (count, send) =>
  Promise.all(Array.from({ length: count }, (_, index) => send(index)));
const checking = (document) =>
  `{"query":"query ($d: JSON!) { checkProtocol(document: $d) { userErrors { code } } }","variables":{"d":${document}}}`;
const objects = (count) => `[${"{},".repeat(count - 1)}{}]`;
const crowd = (count, body, send = (same) => post("/graphql", same)) =>
  together(count, () => send(body));

let seeded;
async function withLargeSubjects() {
  const query =
    'mutation ($t: String) { createSubject(input: { title: "A", summary: $t, notes: $t }) { userErrors { code } } }';
  for (seeded ??= 0; seeded < 300; seeded += 10)
    await together(10, () => graphql(query, { t: LONG }));
}
const PAGE = "subjects(first: 1000) { nodes { summary } }";

/** A name, what it sends, and what has to be stored first. */
const CASES = [
  ["16 MiB of brackets", () => post("/graphql", checking("[".repeat(NEARLY_16_MIB)))],
  ["16 MiB of empty objects", () => post("/graphql", checking(objects(5_500_000)))],
  ["16 MiB of empty objects, on a socket", () => overSocket(checking(objects(5_500_000)))],
  [
    "16 MiB of comments",
    () =>
      graphql(`
        {
          now
        }
        ${"#\n".repeat(5_000_000)}
      `),
  ],
  ["490,000 levels", () => post("/graphql", checking("[".repeat(490_000) + "]".repeat(490_000)))],
  ["490,000 keys", () => post("/graphql", checking(`{${list(490_000, (n) => `"k${n}":0`, ",")}}`))],
  [
    "490,000 unknown fields, over REST",
    () => post("/api/review-seats/claim", `{${list(490_000, (n) => `"k${n}":0`, ",")}}`),
  ],
  [
    "240,000 bad items of a typed list",
    () =>
      graphql(
        'mutation ($l: [GoldLabelInput!]!) { addGoldLabels(program: "p", labels: $l) { userErrors { code } } }',
        { l: Array.from({ length: 240_000 }, () => ({})) },
      ),
  ],
  [
    "240,000 bad citations, over REST",
    () =>
      post("/api/review-assignments/a/respond", `{"response":1,"citations":${objects(240_000)}}`),
  ],
  [
    "one large variable under 100 aliases",
    () =>
      post(
        "/graphql",
        `{"query":"query ($d: JSON!) { ${list(100, (n) => `a${n}: checkProtocol(document: $d) { valid }`)} }","variables":{"d":${objects(240_000)}}}`,
      ),
  ],
  ["one field 4,900 times", () => graphql(`{ ${"now ".repeat(4900)} }`)],
  [
    "550 fields that conflict",
    () => graphql(`{ ${list(550, (n) => `user(user: "${n}") { id }`)} }`),
  ],
  [
    "errors after 200,000 lines",
    () => graphql(`${"\n".repeat(200_000)}{ ${list(4000, (n) => `a${n}`)} }`),
  ],
  [
    "100 different documents of 4,000 tokens",
    async () => {
      const outcomes = [];
      const fields =
        "{ nodes { id status nodeResults { nodeId assignments { id status reviewer { id handle } } } subject { id title } protocol { id slug } } }";
      for (let n = 0; n < 100; n++)
        outcomes.push(
          await graphql(
            `query Q${n} { ${list(99, (a) => `a${a}: reviewProcesses(first: 1) ${fields}`)} }`,
          ),
        );
      return outcomes;
    },
  ],
  ["40 bodies of 240,000 objects at once", () => crowd(40, checking(objects(240_000)))],
  [
    "40 bodies of 16 MiB at once",
    () => crowd(40, Buffer.from(checking(`"€${"x".repeat(NEARLY_16_MIB)}"`))),
  ],
  [
    "20 messages of 16 MiB at once",
    () => crowd(20, checking(`"€${"x".repeat(NEARLY_16_MIB)}"`), overSocket),
  ],
  ["a page of the largest subjects", () => graphql(`{ ${PAGE} }`), withLargeSubjects],
  [
    "that page under 100 aliases",
    () => graphql(`{ ${list(100, (n) => `a${n}: ${PAGE}`)} }`),
    withLargeSubjects,
  ],
  [
    "that page 20 times at once",
    () => together(20, () => graphql(`{ ${PAGE} }`)),
    withLargeSubjects,
  ],
];

const wanted = process.argv.slice(2);
if (postgres) await onPostgres(`CREATE DATABASE ${name}`);
try {
  server = await startServer();
  for (const [title, send, prepare] of CASES) {
    if (wanted.length > 0 && !wanted.some((part) => title.includes(part))) continue;
    await prepare?.();
    const began = performance.now();
    const outcomes = await send().catch(() => "no answer");
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    const alive = await fetch(`${server.url}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );
    console.log(
      `${String(title)}: ${alive ? [...new Set([outcomes].flat())].join(", ") : "THE SERVER DIED"} in ${seconds} s`,
    );
    if (alive) continue;
    process.exitCode = 1;
    await server.stop();
    server = await startServer();
  }
} finally {
  await server?.stop();
  if (postgres) await onPostgres(`DROP DATABASE ${name} WITH (FORCE)`);
  await rm(dataDir, { recursive: true, force: true });
}
