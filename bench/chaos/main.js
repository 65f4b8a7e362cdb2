// Does faults to real servers under load, and checks that nothing was lost. Linux only.
// Usage: npm run chaos -- [FAULT...]. Naming faults does each of them once, and no others.
import { randomInt, randomUUID } from "node:crypto";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase } from "../../dist/db/database.js";
import { FAULTS } from "./faults.js";
import { Load } from "./load.js";
import { Disk, Instance, Postgres } from "./rig.js";
import { Subscribers } from "./subscribers.js";
import { MessagesApi, until } from "./support.js";
import { problemsIn } from "./verdict.js";

const TIME_LIMIT_MS = 15 * 60_000;
const PLANS = {
  PostgreSQL: {
    kill: 10,
    freeze: 24,
    restartPostgres: 7,
    crashPostgres: 7,
    cutListen: 26,
    stallSubscriber: 18,
    fillDisk: 2,
    longFreeze: 1,
  },
  embedded: { kill: 6, fillDisk: 2 },
};

const chosen = process.argv.slice(2);
if (chosen.some((name) => !(name in FAULTS)))
  fail(`The faults are ${Object.keys(FAULTS).join(", ")}.`);

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** In a random order, but for the long freeze: by its end the leases of killed instances are up. */
function scheduleOf(plan, disk) {
  if (!disk.canFill) console.log("The disk is not filled: this user may not mount a tmpfs.");
  return Object.entries(plan)
    .filter(([name]) => disk.canFill || name !== "fillDisk")
    .flatMap(([name, times]) => Array(chosen.length ? +chosen.includes(name) : times).fill(name))
    .map((name) => ({ name, turn: name === "longFreeze" ? 1 : Math.random() }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ name }) => name);
}

async function setUp(home, disk, api) {
  const postgres = home === "PostgreSQL" ? await new Postgres().create(disk.folder) : undefined;
  const dataDir = path.join(disk.folder, "embedded");
  const token = randomUUID();
  const instances = [];
  for (const name of postgres ? ["first", "second"] : ["embedded"]) {
    const DATABASE_URL = postgres && `${postgres.url}?application_name=${name}`;
    const env = { DATABASE_URL, EMPANEL_DATA_DIR: dataDir, EMPANEL_OPERATOR_TOKEN: token };
    instances.push(await new Instance(name, { ...env, ...api.env }).start());
  }
  const load = new Load(instances, token);
  await load.setUp();
  const subscribers = new Subscribers(load);
  await subscribers.start();
  load.start();
  return { disk, postgres, dataDir, instances, load, subscribers };
}

/** Lets hosted reviews finish and subscribers catch up, with no help. */
async function settle({ load, subscribers }) {
  await load.stop();
  await until("every hosted review has finished", async () => {
    await sleep(500);
    const filter = { protocol: "models", status: "RUNNING", first: 1 };
    return (await load.mutate(load.token, "reviewProcesses", filter)).nodes.length === 0;
  });
  // One more event for each stream: whoever has it has had all before it.
  const head = await subscribers.head();
  await load.startReview("people");
  await load.importDrafts();
  await until("every subscriber has caught up", () =>
    subscribers.streams.every(({ upTo, cursors }) => upTo || cursors.at(-1) > head),
  );
  subscribers.stopping.abort();
  for (const stream of subscribers.streams) stream.upTo ??= stream.cursors.at(-1);
}

async function run(home) {
  const disk = new Disk();
  const schedule = scheduleOf(PLANS[home], disk);
  if (schedule.length === 0) return;
  const api = await new MessagesApi().start();
  const { respond } = api;
  // Slow enough that a kill finds calls under way.
  api.respond = (call) => sleep(randomInt(400)).then(() => respond(call));
  const stage = await setUp(home, disk, api);
  const { postgres, dataDir, instances, load, subscribers } = stage;
  const checkSoFar = () => {
    const problems = [...instances.flatMap(({ crash }) => crash ?? []), ...load.problems];
    if (problems.length > 0) fail(`On ${home}:\n${problems.slice(0, 20).join("\n")}`);
  };
  const watching = setInterval(checkSoFar, 1000);

  let slowestMs = 0;
  for (const [index, name] of schedule.entries()) {
    await sleep(randomInt(100, 600));
    await FAULTS[name](stage, instances[randomInt(instances.length)]);
    const undone = Date.now();
    await Promise.all(
      instances.flatMap((at) => [load.startReview("people", at), load.importDrafts(at)]),
    );
    const backMs = Date.now() - undone;
    slowestMs = Math.max(slowestMs, backMs);
    console.log(`${home} ${index + 1}/${schedule.length}: ${name}, then served in ${backMs} ms`);
  }

  await settle(stage);
  await Promise.all(instances.map((instance) => instance.stop("SIGKILL")));
  const database = await openDatabase({ url: postgres?.url, dataDir, onError: console.error });
  for await (const problem of problemsIn(database.pool, load, subscribers.streams)) {
    load.problems.add(problem);
  }
  await database.close();
  await Promise.all([postgres?.stop("SIGINT"), api.stop()]);
  clearInterval(watching);
  checkSoFar();
  return {
    faults: schedule.length,
    "writes kept": load.writes,
    "hosted calls": api.calls.length,
    "events received": subscribers.streams.reduce((sum, { cursors }) => sum + cursors.length, 0),
    "streams resumed": subscribers.resumed,
    "told to retry": load.unavailable,
    "slowest return, ms": slowestMs,
  };
}

// Leaving through `exit` unmounts the disks.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => fail("Stopped."));
setTimeout(fail, TIME_LIMIT_MS, "The run passed its time limit.").unref();

const results = await Promise.all(Object.keys(PLANS).map(async (home) => [home, await run(home)]));
console.table(Object.fromEntries(results.filter(([, result]) => result)));
console.log(`Nothing was lost, in ${Math.round(process.uptime())} s.`);
