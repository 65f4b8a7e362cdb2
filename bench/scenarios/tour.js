/**
 * Every call on every surface, on both databases, with small and large data. Slowest first.
 * BENCH_TOUR picks columns by a part of their heading, such as "large".
 */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { startEmpanel } from "../support/empanel.js";
import { median, printTable, timed } from "../support/figures.js";
import { atEnd, endAll } from "../support/processes.js";
import { tourCli, tourUpkeep } from "../tour/cli.js";
import { openBrowser, tourConsole } from "../tour/console.js";
import { everyCall, untimed } from "../tour/coverage.js";
import { tourGraphQL } from "../tour/graphql.js";
import { tourMcp, tourRest } from "../tour/http.js";
import { buildWorld, SIZES } from "../tour/world.js";

const API_ROUNDS = 5;
/** For calls that start a process or open a browser. */
const SLOW_ROUNDS = 3;

function stopwatch() {
  const times = new Map();
  const note = (name, ms) => times.set(name, [...(times.get(name) ?? []), ms]);
  async function time(name, call) {
    let result;
    note(name, await timed(async () => (result = await call())));
    return result;
  }
  return { times, note, time };
}

let calls;

async function tour({ embedded, size }) {
  const folder = await mkdtemp(`${tmpdir()}/empanel-bench-`);
  atEnd(() => rm(folder, { recursive: true }));
  const env = { EMPANEL_DATA_DIR: `${folder}/data`, EMPANEL_WEBHOOK_NETWORKS: "127.0.0.1/32" };
  const app = await startEmpanel({ database: embedded ? { url: "" } : undefined, env });
  const world = { ...(await buildWorld(app, size)), folder, env, browser: await openBrowser() };
  calls ??= await everyCall(world);

  // First, so that the backup holds the world and not the tour's uploads.
  const watch = stopwatch();
  await app.server.stop();
  await tourUpkeep(world, watch, SLOW_ROUNDS);
  await startEmpanel({
    database: app.database,
    env: { ...env, PORT: new URL(app.server.url).port },
  });

  for (let round = 0; round <= API_ROUNDS; round++) {
    // The first round compiles each operation, and is not counted.
    for (const surface of [tourGraphQL, tourRest, tourMcp])
      await surface(world, round === 0 ? stopwatch() : watch, `tour-${round}`);
  }
  for (let round = 0; round < SLOW_ROUNDS; round++) {
    for (const surface of [tourCli, tourConsole]) await surface(world, watch, `tour-${round}`);
  }
  await endAll();

  const missing = untimed(calls, [...watch.times.keys()]);
  if (missing.length > 0) throw new Error(`The tour does not time: ${missing.join(", ")}.`);
  return watch.times;
}

export async function run() {
  const columns = ["PostgreSQL", "Embedded"]
    .flatMap((home) =>
      Object.entries(SIZES).map(([name, size]) => ({
        heading: `${home}, ${name}`,
        embedded: home === "Embedded",
        size,
      })),
    )
    .filter(({ heading }) => heading.includes(process.env.BENCH_TOUR ?? ""));
  if (columns.length === 0) throw new Error("BENCH_TOUR is part of no column's heading.");
  const results = [];
  for (const column of columns) results.push(await tour(column));

  const rows = [...results[0]].map(([name, { length }]) => [
    name,
    length,
    ...results.map((times) => median(times.get(name))),
  ]);
  const slowest = ([, , ...times]) => Math.max(...times);
  printTable(
    `Median milliseconds, for all ${calls.length} fields, routes, tools, commands and pages`,
    ["Call", "Times", ...columns.map(({ heading }) => heading)],
    rows.toSorted((a, b) => slowest(b) - slowest(a)),
  );
}
