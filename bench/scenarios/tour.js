/** Every call on every surface, on both databases, with small and large data. Slowest first. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { startEmpanel } from "../support/empanel.js";
import { printTable, timed } from "../support/figures.js";
import { atEnd, endAll } from "../support/processes.js";
import { tourCli } from "../tour/cli.js";
import { openBrowser, tourConsole } from "../tour/console.js";
import { tourGraphQL } from "../tour/graphql.js";
import { tourMcp, tourRest } from "../tour/http.js";
import { buildWorld, SIZES } from "../tour/world.js";

async function tour(embedded, size) {
  const folder = await mkdtemp(`${tmpdir()}/empanel-bench-`);
  atEnd(() => rm(folder, { recursive: true }));
  const env = { EMPANEL_DATA_DIR: `${folder}/data`, EMPANEL_WEBHOOK_NETWORKS: "127.0.0.1/32" };
  const app = await startEmpanel({ database: embedded ? { url: "" } : undefined, env });
  const world = { ...(await buildWorld(app, size)), folder, browser: await openBrowser() };

  // A call's last time is kept. The first round compiles each operation.
  const times = new Map();
  async function time(name, call) {
    let result;
    times.set(name, await timed(async () => (result = await call())));
    return result;
  }
  for (const slug of ["tour-1", "tour-2"]) {
    for (const surface of [tourGraphQL, tourRest, tourMcp]) await surface(world, time, slug);
  }
  for (const surface of [tourCli, tourConsole]) await surface(world, time, "tour-2");

  await app.server.stop();
  await time("A warm start", () => startEmpanel({ database: app.database, env }));
  await endAll();
  return times;
}

export async function run() {
  const columns = [];
  for (const embedded of [false, true]) {
    for (const size of Object.values(SIZES)) columns.push(await tour(embedded, size));
  }
  const rows = [...columns[0].keys()].map((name) => [
    name,
    ...columns.map((times) => times.get(name)),
  ]);
  const slowest = ([, ...times]) => Math.max(...times);
  printTable(
    "Milliseconds for one call",
    ["Call", "PostgreSQL, small", "PostgreSQL, large", "Embedded, small", "Embedded, large"],
    rows.toSorted((a, b) => slowest(b) - slowest(a)),
  );
}
