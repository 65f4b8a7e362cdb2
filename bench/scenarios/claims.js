/** Claim and respond over HTTP, beside two peers. */
import {
  ANSWER,
  cycleOf,
  multiplyReview,
  newCampaign,
  newReviewers,
  startEmpanel,
} from "../support/empanel.js";
import { inRounds, median, pairedRatio, printTable, show } from "../support/figures.js";
import { connect, drive } from "../support/load.js";
import { newDatabase } from "../support/postgres.js";
import { startServer } from "../support/processes.js";

const OPEN_SEATS = 100_000;
const CLIENTS = 32;
const ROUNDS = 7;

const answer = { verdict: ANSWER.response.verdict, rationale: ANSWER.rationaleMd };

export async function empanel() {
  const app = await startEmpanel();
  const start = await newCampaign(app, "claims");
  const tokens = await newReviewers(app, ["claims"], CLIENTS);
  await multiplyReview(app, await start(), OPEN_SEATS / 2);
  await app.database.settle();
  return { ...app, cycles: tokens.map((token) => cycleOf(connect(app.server.url, token))) };
}

async function peer(name, cycle) {
  const database = await newDatabase();
  const server = await startServer(
    new URL(`../peers/${name}.js`, import.meta.url),
    [String(OPEN_SEATS)],
    { DATABASE_URL: database.url },
  );
  await database.settle();
  const clients = Array.from({ length: CLIENTS }, () => connect(server.url, "none"));
  return { database, server, cycles: clients.map((send) => () => cycle(send)) };
}

const pgBoss = () =>
  peer("pg-boss", async (send) => {
    const { id } = await send("mutation { claim { id } }");
    const query =
      "mutation ($id: ID!, $verdict: String!, $rationale: String!) { respond(id: $id, verdict: $verdict, rationale: $rationale) }";
    if (!(await send(query, { id, ...answer })))
      throw new Error("pg-boss did not complete the job.");
  });

const postGraphile = () =>
  peer("postgraphile", async (send) => {
    const { result } = await send("mutation { claim(input: {}) { result { rowId holdUntil } } }");
    const query =
      "mutation ($input: RespondInput!) { respond(input: $input) { result { rowId status } } }";
    const responded = await send(query, { input: { seatId: result.rowId, ...answer } });
    if (responded.result.status !== "completed")
      throw new Error("PostGraphile did not complete the seat.");
  });

export async function run() {
  const contenders = {
    Empanel: await empanel(),
    "pg-boss behind Yoga": await pgBoss(),
    PostGraphile: await postGraphile(),
  };
  for (const contender of Object.values(contenders)) await drive(contender, contender.cycles, 5000);

  for (const [clients, count] of [
    [CLIENTS, 4000],
    [1, 600],
  ]) {
    const turns = Object.entries(contenders).map(([name, contender]) => [
      name,
      () => drive(contender, contender.cycles.slice(0, clients), count),
    ]);
    const results = await inRounds(ROUNDS, Object.fromEntries(turns));
    printTable(
      `Claim and respond: ${clients} at once, median of ${ROUNDS} rounds of ${show(count)} cycles`,
      [
        "Server",
        "Cycles a second",
        "Empanel's ratio",
        "Server CPU ms a cycle",
        "PostgreSQL CPU ms a cycle",
      ],
      Object.entries(results).map(([name, rounds]) => [
        name,
        median(rounds.map(({ rate }) => rate)),
        pairedRatio(results.Empanel, rounds, ({ rate }) => rate),
        median(rounds.map(({ serverMs }) => serverMs)),
        median(rounds.map(({ databaseMs }) => databaseMs)),
      ]),
    );
  }
}
