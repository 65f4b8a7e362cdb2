/** Each fault is done to the rig, and is seen to have bitten before it is undone. */
import { setTimeout as sleep } from "node:timers/promises";
import { NAME } from "./load.js";
import { until } from "./support.js";

/** The 60 seconds for which a dead instance may block others, and time for them to go on. */
const LONGEST_BLOCK_MS = 65_000;

const sessions = (postgres, { name }, condition) =>
  postgres.query(
    `SELECT pid FROM pg_stat_activity WHERE application_name = $1 AND ${condition}`,
    name,
  );

async function kill(_, victim) {
  await victim.stop("SIGKILL");
  await victim.start();
}

/**
 * Stops an instance at the worst moment: it gets the event counter, which every writer needs, and
 * has more transactions in the queue for it. Naming a reviewer is such a transaction.
 */
async function whileFrozen({ postgres, load }, victim, meanwhile) {
  const other = load.instances.find((instance) => instance !== victim);
  const newcomers = await Promise.all([1, 2, 3].map(() => load.newUser()));
  const gate = await postgres.connect();
  await gate.query(`BEGIN; SELECT FROM "EventCounter" FOR UPDATE`);
  const writes = newcomers.map(({ user }) =>
    load.operate("nameCampaignReviewer", { campaign: NAME, userId: user.id }, victim),
  );
  await until("it queues for the counter", async () => {
    const condition = `wait_event_type = 'Lock' AND query LIKE '%"EventCounter"%'`;
    return (await sessions(postgres, victim, condition)).length >= writes.length;
  });
  victim.signal("SIGSTOP");
  await gate.end();
  await until("it is frozen in a transaction", async () => {
    return (await sessions(postgres, victim, "state = 'idle in transaction'")).length > 0;
  });
  await meanwhile(other).finally(() => victim.signal("SIGCONT"));
  await Promise.all(writes);
}

const freeze = (stage, victim) => whileFrozen(stage, victim, () => sleep(500));

/** It stays frozen until the other instance has got past it alone. */
const longFreeze = (stage, victim) =>
  whileFrozen(stage, victim, async (other) => {
    const began = Date.now();
    await stage.load.startReview("people", other);
    await stage.load.importDrafts(other);
    const blocked = Date.now() - began;
    const finding = `A frozen instance blocked the other for ${(blocked / 1000).toFixed(1)} s.`;
    if (blocked > LONGEST_BLOCK_MS) stage.load.problems.add(finding);
    else console.log(finding);
  });

function callersAreTold(load) {
  const before = load.unavailable;
  return until("a caller is told to retry", () => load.unavailable > before || load.problems.size);
}

const restartBy =
  (signal) =>
  async ({ postgres, load }) => {
    await postgres.stop(signal);
    await callersAreTold(load);
    await postgres.start();
  };

async function cutListen({ postgres }, victim) {
  const listener = (not = 0) =>
    until("it listens", async () => {
      return (await sessions(postgres, victim, `query LIKE 'LISTEN%' AND pid <> ${not}`))[0];
    });
  const { pid } = await listener();
  await postgres.query("SELECT pg_terminate_backend($1)", pid);
  await listener(pid);
}

const stallSubscriber = ({ subscribers, load }, victim) =>
  subscribers.stall(victim, () => sleep(700).then(() => load.startReview("people", victim)));

async function fillDisk({ disk, postgres, load }) {
  await disk.fill();
  await callersAreTold(load);
  await sleep(2000);
  disk.free();
  // With no room for its log, PostgreSQL itself may have shut down.
  await postgres?.start();
}

export const FAULTS = {
  kill,
  freeze,
  longFreeze,
  restartPostgres: restartBy("SIGINT"),
  crashPostgres: restartBy("SIGQUIT"),
  cutListen,
  stallSubscriber,
  fillDisk,
};
