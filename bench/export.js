// Prints the memory that an export to a slow client adds to the server, and what it costs other
// requests. Usage: npm run bench:export -- [FORMAT...]
// With BENCH_DATABASE_URL it makes a database of its own on that PostgreSQL server. Else it is embedded.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase } from "../dist/db/database.js";
import { ok, startEmpanel } from "./support/empanel.js";
import { median, printTable, show, timed } from "./support/figures.js";
import { peakAddedMb } from "./support/memory.js";
import { newDatabase } from "./support/postgres.js";
import { atEnd, endAll } from "./support/processes.js";
import { ticket } from "./support/tickets.js";

const RECORDS = 200_000;
const TARGET_MB = 100;
const CLIENT_BYTES_A_MS = 20_000;
const STALL_MS = 5000;

const formats = process.argv.length > 2 ? process.argv.slice(2) : ["record", "csv", "parquet"];
const dataDir = await mkdtemp(path.join(tmpdir(), "empanel-bench-"));
atEnd(() => rm(dataDir, { recursive: true }));
const home = process.env.BENCH_DATABASE_URL ? await newDatabase() : { url: "" };

/** A new process each time, so that no measure starts from the heap that another has grown. */
async function withServer(work) {
  const app = await startEmpanel({ database: home, env: { EMPANEL_DATA_DIR: dataDir } });
  return work(app).finally(app.server.stop);
}

/** One record goes through the pipeline, and is then copied with other ids and other text. */
async function seed() {
  await withServer(async ({ operator }) => {
    await ok(operator.createRlhfProgram({ input: { slug: "bench" } }));
    const drafts = Array.from({ length: 50 }, (_, n) => ({
      ...ticket(n),
      prompt: "Why does the build fail? filler",
      rejected_output: "Try again. filler",
      preferred_output: "Pin the compiler. filler",
      engineer_diagnosis: undefined,
      engineer_remediation: ["Pin the compiler"],
    }));
    await operator.importRlhfRecords({ program: "bench", drafts });
  });
  const database = await openDatabase({
    url: home.url || undefined,
    dataDir,
    onError: console.error,
  });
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

async function downloadSlowly({ server, operatorToken }, format) {
  const target = new URL(`/api/programs/bench/export?format=${format}`, server.url);
  const [response] = await once(
    get(target, { headers: { authorization: `Bearer ${operatorToken}` } }),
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

async function measure(app, format) {
  const query = () => app.operator.rlhfProgram({ program: "bench" });
  await query();
  const waits = [];
  let file;
  const addedMb = await peakAddedMb(app.server.pid, async () => {
    const download = downloadSlowly(app, format);
    while (!(file = await Promise.race([download, sleep(100)]))) waits.push(await timed(query));
  });
  if (addedMb >= TARGET_MB) process.exitCode = 1;
  return [format, file.bytes / 1e6, file.seconds, addedMb, median(waits), Math.max(...waits)];
}

try {
  await seed();
  const rows = [];
  for (const format of formats) rows.push(await withServer((app) => measure(app, format)));
  printTable(
    `${show(RECORDS)} records on ${home.url ? "PostgreSQL" : "the embedded database"}. Target: under ${TARGET_MB} MB added.`,
    ["Format", "File MB", "Seconds", "MB added", "Query ms, median", "Query ms, worst"],
    rows,
  );
} finally {
  await endAll();
}
