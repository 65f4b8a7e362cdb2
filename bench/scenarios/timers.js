/** How soon a change is pushed, and how fast a mass of lapsed holds is drained. */
import {
  CLAIM,
  cycleOf,
  multiplyReview,
  newCampaign,
  newReviewers,
  startEmpanel,
} from "../support/empanel.js";
import { median, percentile, printTable, timed } from "../support/figures.js";
import { connect } from "../support/load.js";
import { endAll } from "../support/processes.js";
import { counter, subscribe } from "../support/subscribe.js";

const SAMPLES = 500;
const HOLDS = 100_000;

/** A hold lasts 15 minutes at least, so its end is brought forward in the database. */
const endHoldsAt = (database, instant) =>
  database.query(`
    WITH ends AS (
      SELECT id, date_trunc('milliseconds', ${instant}) AS at
      FROM (SELECT id, row_number() OVER () AS n FROM "ReviewProcess" p
            WHERE EXISTS (SELECT FROM "ReviewAssignment" WHERE "processId" = p.id AND status = 'accepted')) AS held
    ), holds AS (
      UPDATE "ReviewAssignment" a SET "holdUntil" = at FROM ends WHERE a."processId" = ends.id AND status = 'accepted'
    )
    UPDATE "ReviewProcess" p SET "wakeAt" = at FROM ends WHERE p.id = ends.id`);

async function pushes() {
  const app = await startEmpanel({ env: { EMPANEL_MAX_LIVE_CLAIMS: String(SAMPLES) } });
  const other = await startEmpanel({ database: app.database });
  const start = await newCampaign(app, "pushes");
  const [token] = await newReviewers(app, ["pushes"], 1);
  await multiplyReview(app, await start(), SAMPLES);

  const received = counter();
  const lateness = [];
  await subscribe(
    other.server.url,
    token,
    "subscription { seatEvents { kind } }",
    ({ kind }) => kind === "TAKEN" && received.count(),
  );
  await subscribe(
    other.server.url,
    token,
    "subscription { holdExpired { expiredAt } }",
    ({ expiredAt }) => {
      lateness.push(Date.now() - Date.parse(expiredAt));
      received.count();
    },
  );

  // From the sending of the request, which is before its commit.
  const send = connect(app.server.url, token);
  const delays = [];
  while (delays.length < SAMPLES)
    delays.push(await timed(() => Promise.all([received.reached(1), send(CLAIM)])));

  // It remembers the holds, and would not know that they were moved.
  await app.server.stop();
  const lapsed = received.reached(SAMPLES);
  await endHoldsAt(app.database, "now() + interval '5 s' + n * interval '17 ms'");
  await startEmpanel({ database: app.database });
  await lapsed;

  const row = (name, values) => [name, median(values), percentile(values, 0.99)];
  printTable(
    `Pushes to a subscriber on another instance, ${SAMPLES} of each`,
    ["From", "Median ms", "p99 ms"],
    [row("A claim being sent", delays), row("`hold_until`", lateness)],
  );
}

async function lapses() {
  const app = await startEmpanel();
  const [startLapsing, startLive] = [
    await newCampaign(app, "lapsing"),
    await newCampaign(app, "live"),
  ];
  const review = await startLapsing();
  for (const token of await newReviewers(app, ["lapsing"], 2))
    await connect(app.server.url, token)(CLAIM);
  await multiplyReview(app, review, HOLDS / 2);
  await multiplyReview(app, await startLive(), 5000);
  const cycle = cycleOf(connect(app.server.url, (await newReviewers(app, ["live"], 1))[0]));

  // Stopped while the holds are moved, so that they all lapse at one instant: its next start.
  await app.server.stop();
  await endHoldsAt(app.database, "now()");
  await app.database.settle();
  const { server, database } = await startEmpanel({
    database: app.database,
    env: { PORT: new URL(app.server.url).port },
  });

  const waits = [];
  const due = `SELECT FROM "ReviewProcess" WHERE "wakeAt" <= now() ORDER BY "wakeAt" DESC LIMIT 1`;
  const ms = await timed(async () => {
    do waits.push(await timed(cycle));
    while ((await database.query(due)).length > 0);
  });
  const [{ count }] = await database.query(
    `SELECT count(*)::int FROM "ReviewAssignment" WHERE "expiryCause" = 'lapsed'`,
  );
  await server.stop();
  printTable(
    "Holds lapsing at once, while one reviewer works",
    ["Holds", "Drained a second", "Cycles served meanwhile", "Median ms a cycle", "Slowest ms"],
    [[count, (1000 * count) / ms, waits.length, median(waits), Math.max(...waits)]],
  );
}

export async function run() {
  await pushes();
  await endAll();
  await lapses();
}
