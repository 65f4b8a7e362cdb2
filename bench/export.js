// Prints the memory that an export to a slow client adds to the server, and what it costs other
// requests. Usage: npm run bench:export -- [FORMAT...]
// With TEST_DATABASE_URL it makes a database of its own on that PostgreSQL server. Else it is embedded.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pg from "pg";
import { createClient } from "../dist/client/client.js";
import { openDatabase } from "../dist/db/database.js";
import { CHECKLIST_ITEMS } from "../dist/rlhf/document.js";

const RECORDS = 200_000;
const TARGET_MB = 100;
const CLIENT_BYTES_A_MS = 20_000;
const STALL_MS = 5000;

const formats = process.argv.length > 2 ? process.argv.slice(2) : ["record", "csv", "parquet"];
const token = randomUUID();
const dataDir = await mkdtemp(path.join(tmpdir(), "empanel-bench-"));
const postgres = process.env.TEST_DATABASE_URL;
const name = `empanel_bench_${token.slice(0, 8)}`;
const url = postgres && Object.assign(new URL(postgres), { pathname: name }).href;

async function onPostgres(sql) {
  const client = new pg.Client(postgres);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** A new process each time, so that no measure starts from the heap that another has grown. */
async function withServer(work) {
  const main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
  const env = {
    PORT: "0",
    DATABASE_URL: url,
    EMPANEL_DATA_DIR: dataDir,
    EMPANEL_OPERATOR_TOKEN: token,
  };
  const child = spawn(process.execPath, [main, "serve"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  try {
    for await (const line of createInterface(child.stdout)) {
      const address = /ready at (\S+)/.exec(line)?.[1];
      if (address)
        return await work({
          pid: child.pid,
          address,
          client: createClient({ url: address, token }),
        });
    }
    throw new Error("The server did not start.");
  } finally {
    child.kill();
    await exited;
  }
}

/** One record goes through the pipeline, and is then copied with other ids and other text. */
async function seed() {
  await withServer(async ({ client }) => {
    await client.createRlhfProgram({ input: { slug: "bench" } });
    const drafts = Array.from({ length: 50 }, (_, n) => ({
      source_ticket_id: `bench-${n}`,
      prompt: "Why does the build fail? filler",
      stated_objective: "A passing build",
      rejected_output: "Try again. filler",
      preferred_output: "Pin the compiler. filler",
      rubric_score_rejected: 2,
      rubric_score_preferred: 5,
      engineer_remediation: ["Pin the compiler"],
      preferred_verified: true,
      consent: { training_use: true, opt_out: false },
      redaction: { checklist: Object.fromEntries(CHECKLIST_ITEMS.map((item) => [item, true])) },
    }));
    await client.importRlhfRecords({ program: "bench", drafts });
  });
  const database = await openDatabase({ url, dataDir, onError: console.error });
  const accepted = `FROM "RlhfRecord" WHERE status = 'accepted'`;
  const { rows } = await database.pool.query(`SELECT count(*)::int AS n ${accepted}`);
  if (rows[0].n === 0) throw new Error("No draft was accepted.");
  await database.pool.query(`
    INSERT INTO "RlhfRecord"
    SELECT copy.* FROM (SELECT * ${accepted} LIMIT 1) one,
      generate_series(1, ${RECORDS - rows[0].n}) n,
      LATERAL (SELECT one.id || lpad(n::text, 6, '0') AS id,
        (SELECT string_agg(md5(n || '.' || word), ' ') FROM generate_series(1, 12) word) AS text) own,
      jsonb_populate_record(NULL::"RlhfRecord", to_jsonb(one) || jsonb_build_object(
        'id', own.id, 'ticketToken', own.id,
        'document', replace(replace(one.document, one.id, own.id), 'filler', own.text))) copy`);
  await database.pool.query(`ANALYZE "RlhfRecord"`);
  await database.close();
}

async function residentMb(pid) {
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)]);
  return (Number(stdout) * 1024) / 1e6;
}

async function downloadSlowly(address, format) {
  const target = new URL(`/api/programs/bench/export?format=${format}`, address);
  const [response] = await once(
    get(target, { headers: { authorization: `Bearer ${token}` } }),
    "response",
  );
  if (response.statusCode !== 200) throw new Error(`The export answered ${response.statusCode}.`);
  await sleep(STALL_MS);
  const began = performance.now();
  let [bytes, lines] = [0, 0];
  for await (const piece of response) {
    bytes += piece.length;
    for (let at = piece.indexOf(10); at >= 0; at = piece.indexOf(10, at + 1)) lines++;
    const ahead = bytes / CLIENT_BYTES_A_MS - (performance.now() - began);
    if (ahead > 5) await sleep(ahead);
  }
  if (format !== "parquet" && lines < RECORDS) throw new Error(`Only ${lines} lines arrived.`);
  return { bytes, seconds: (performance.now() - began) / 1000 };
}

async function measure({ pid, address, client }, format) {
  await client.rlhfProgram({ program: "bench" });
  const before = await residentMb(pid);
  const download = downloadSlowly(address, format);
  const ended = download.then(
    () => true,
    () => true,
  );
  let peak = before;
  const waits = [];
  while (!(await Promise.race([ended, sleep(100, false)]))) {
    peak = Math.max(peak, await residentMb(pid));
    const sent = performance.now();
    await client.rlhfProgram({ program: "bench" });
    waits.push(performance.now() - sent);
  }
  const { bytes, seconds } = await download;
  waits.sort((a, b) => a - b);
  if (peak - before >= TARGET_MB) process.exitCode = 1;
  return {
    "file MB": Math.round(bytes / 1e6),
    seconds: Math.round(seconds),
    "server MB before": Math.round(before),
    "added MB": Math.round(peak - before),
    "query ms, median": Math.round(waits[waits.length >> 1]),
    "query ms, worst": Math.round(waits.at(-1)),
  };
}

if (postgres) await onPostgres(`CREATE DATABASE ${name}`);
try {
  await seed();
  const results = {};
  for (const format of formats)
    results[format] = await withServer((server) => measure(server, format));
  console.log(
    `${RECORDS} records on ${postgres ? "PostgreSQL" : "the embedded database"}. Target: under ${TARGET_MB} MB added.`,
  );
  console.table(results);
} finally {
  if (postgres) await onPostgres(`DROP DATABASE ${name} WITH (FORCE)`);
  await rm(dataDir, { recursive: true, force: true });
}
