/** One seat opening to many subscribers, beside stock Yoga with graphql-ws. */
import { newCampaign, newReviewers, startEmpanel } from "../support/empanel.js";
import { inRounds, median, pairedRatio, printTable, show } from "../support/figures.js";
import { connect } from "../support/load.js";
import { cpuOf, startServer } from "../support/processes.js";
import { counter, subscribe } from "../support/subscribe.js";

const SOCKETS = 2000;
const ROUNDS = 7;
const EVENTS = 20;
const QUERY =
  "subscription { seatEvents { cursor kind seat { id processId nodeId openCount deadline priority subjectTitle } } }";

async function attach(server, tokens, open) {
  const received = counter();
  async function broadcast(sockets, events) {
    for (let event = 0; event < events; event++)
      await Promise.all([received.reached(sockets), open()]);
  }
  async function join(some) {
    for (let from = 0; from < some.length; from += 100) {
      await Promise.all(
        some
          .slice(from, from + 100)
          .map((token) => subscribe(server.url, token, QUERY, received.count)),
      );
    }
  }

  // The first hundred sockets load and warm the code, which is no part of what a socket holds.
  await join(tokens.slice(0, 100));
  await broadcast(100, 50);
  const before = await server.heldBytes();
  await join(tokens.slice(100));
  await broadcast(SOCKETS, EVENTS);
  const bytes = ((await server.heldBytes()) - before) / (SOCKETS - 100);

  async function round() {
    const cpu = cpuOf(server.pid);
    await broadcast(SOCKETS, EVENTS);
    return (cpuOf(server.pid) - cpu) / EVENTS;
  }
  return { bytes, round };
}

async function peer(name, tokens) {
  const server = await startServer(new URL(`../peers/${name}.js`, import.meta.url), []);
  const publish = connect(server.url, "none");
  return attach(server, tokens, () => publish("mutation { open }"));
}

export async function run() {
  const app = await startEmpanel();
  const start = await newCampaign(app, "pool");
  const tokens = await newReviewers(app, ["pool"], SOCKETS);
  const { subjectId } = await start();
  const send = connect(app.server.url, app.operatorToken);
  const ours = await attach(app.server, tokens, () =>
    send(
      `mutation { startReview(input: {protocol: "pool", subjectId: "${subjectId}"}) { userErrors { message } } }`,
    ),
  );

  const contenders = {
    Empanel: ours,
    "Stock Yoga": await peer("stock-yoga", tokens),
    "Bare ws, with no GraphQL": await peer("bare-ws", tokens),
  };
  const rounds = Object.entries(contenders).map(([name, { round }]) => [name, round]);
  const cpu = await inRounds(ROUNDS, Object.fromEntries(rounds));
  printTable(
    `One seat opening to ${show(SOCKETS)} subscribers: median of ${ROUNDS} rounds of ${EVENTS} events`,
    ["Server", "CPU ms an event", "Times less than Yoga", "KB held a socket", "Times less"],
    Object.entries(contenders).map(([name, { bytes }]) => [
      name,
      median(cpu[name]),
      pairedRatio(cpu["Stock Yoga"], cpu[name]),
      bytes / 1000,
      contenders["Stock Yoga"].bytes / bytes,
    ]),
  );
}
