/** The same reads and claims with a small backlog and a huge one, and the export of the huge one. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "undici";
import { toCursor } from "../../dist/services/pages.js";
import { CLAIM, newCampaign, newReviewers, ok, startEmpanel } from "../support/empanel.js";
import { inRounds, median, pairedRatio, printTable, show, timed } from "../support/figures.js";
import { connect } from "../support/load.js";
import { peakAddedMb } from "../support/memory.js";
import { multiply } from "../support/postgres.js";
import { ticket } from "../support/tickets.js";

const [SMALL, LARGE] = [1000, Number(process.env.BENCH_ROWS ?? 1_000_000)];
const ROUNDS = 7;
const CALLS = 40;
const EXPORT_ROUNDS = 3;

const SEATS = "{ openSeats(first: 10) { nodes { id processId nodeId subjectTitle deadline } } }";
const RELEASE =
  "mutation ($id: ID!) { releaseAssignment(assignmentId: $id) { userErrors { message } } }";
const RECORDS = `query ($after: String) { rlhfRecords(program: "records", after: $after) { totalCount nodes { id document } } }`;
const REPORT = `{ rlhfReport(program: "records") { criteria { key value standing } annotatorAgreement { kappa } } }`;

/** The copies share one subject, which neither a list nor a claim reads through. */
async function addReviews(app, campaign, count) {
  const { processId } = await (await newCampaign(app, campaign))();
  const selections = [
    ["ReviewProcess", `id = '${processId}'`],
    ["Seat", `id = '${processId}.review'`],
  ];
  await multiply(app.database, selections, [processId], count - 1);
}

/** Accepted records, as if twenty authors had sent them over a year. */
async function addRecords({ operator, database }, count) {
  await ok(operator.createRlhfProgram({ input: { slug: "records" } }));
  await operator.importRlhfRecords({
    program: "records",
    drafts: Array.from({ length: 20 }, (_, n) => ticket(n)),
  });
  const [{ id, ticketToken }] = await database.query(
    `SELECT * FROM "RlhfRecord" WHERE status = 'accepted' LIMIT 1`,
  );
  await multiply(database, [["RlhfRecord", `id = '${id}'`]], [id, ticketToken], count - 1);
  await database.query(`
    INSERT INTO "RlhfTally"
    SELECT "programId", (date '2020-01-01' + n % 365)::text, 'author ' || n / 365, key, count
    FROM "RlhfTally", generate_series(0, ${Math.min(count / 20, 365 * 20)}) AS n`);
  const [last] = await database.query(
    `SELECT id FROM "RlhfRecord" WHERE status = 'accepted' ORDER BY id OFFSET 50 LIMIT 1`,
  );
  return toCursor(last.id);
}

async function withBacklog(rows) {
  const app = await startEmpanel();
  // The few are the least urgent, so finding them means getting past all the others.
  await addReviews(app, "most", rows * 0.99);
  await addReviews(app, "few", rows * 0.01);
  const lastPage = await addRecords(app, rows);
  await app.database.settle();

  const signedIn = async (...campaigns) =>
    connect(app.server.url, (await newReviewers(app, campaigns, 1))[0]);
  const [all, some] = [await signedIn("most", "few"), await signedIn("few")];
  const operator = connect(app.server.url, app.operatorToken);
  async function claim(send) {
    let id;
    const ms = await timed(async () => ({ id } = (await send(CLAIM)).assignment));
    await send(RELEASE, { id });
    return ms;
  }
  const calls = {
    "`openSeats`": () => timed(() => all(SEATS)),
    "`openSeats`, eligible for 1%": () => timed(() => some(SEATS)),
    "`claimNextSeat`": () => claim(all),
    "`claimNextSeat`, eligible for 1%": () => claim(some),
    "The last page of records, with `totalCount`": () =>
      timed(() => operator(RECORDS, { after: lastPage })),
    "The report": () => timed(() => operator(REPORT)),
  };
  return { ...app, calls };
}

async function medianOf(call) {
  const times = [];
  while (times.length < CALLS) times.push(await call());
  return median(times);
}

async function exported({ server, operatorToken }) {
  const { statusCode, body } = await request(`${server.url}/api/programs/records/export`, {
    headers: { authorization: `Bearer ${operatorToken}` },
  });
  if (statusCode !== 200) throw new Error(await body.text());
  await once(body.resume(), "end");
}

async function copied({ database }) {
  const copy = `COPY (SELECT document FROM "RlhfRecord" WHERE status = 'accepted' ORDER BY id) TO STDOUT`;
  const psql = spawn("psql", [database.url, "-c", copy], { stdio: ["ignore", "pipe", "inherit"] });
  psql.stdout.resume();
  if ((await once(psql, "close"))[0] !== 0) throw new Error("psql failed.");
}

/** On a new instance, so that the memory it adds is not hidden in a heap that has already grown. */
async function compareExports({ database }, count) {
  const app = await startEmpanel({ database });
  let times;
  const addedMb = await peakAddedMb(app.server.pid, async () => {
    times = await inRounds(EXPORT_ROUNDS, {
      ours: () => timed(() => exported(app)),
      psql: () => timed(() => copied(app)),
    });
  });
  await app.server.stop();
  const rate = (ms) => (1000 * count) / median(ms);
  return [count, rate(times.ours), rate(times.psql), pairedRatio(times.psql, times.ours), addedMb];
}

export async function run() {
  const [small, large] = [await withBacklog(SMALL), await withBacklog(LARGE)];
  const rows = [];
  for (const name of Object.keys(small.calls)) {
    const times = await inRounds(ROUNDS, {
      small: () => medianOf(small.calls[name]),
      large: () => medianOf(large.calls[name]),
    });
    rows.push([
      name,
      median(times.small),
      median(times.large),
      pairedRatio(times.large, times.small),
    ]);
  }
  printTable(
    `Milliseconds a call: median of ${ROUNDS} rounds of ${CALLS} calls`,
    ["Call", `${show(SMALL)} rows`, `${show(LARGE)} rows`, "Ratio"],
    rows,
  );

  const tenth = await startEmpanel();
  await addRecords(tenth, LARGE / 10);
  await tenth.database.settle();
  printTable(
    `Export: median of ${EXPORT_ROUNDS} rounds, and the peak of memory in any`,
    ["Records", "Records a second", "`psql`", "Ratio", "MB added to the server"],
    [await compareExports(tenth, LARGE / 10), await compareExports(large, LARGE)],
  );
}
