// Simulates reviews on the built engine, and prints what they reached.
// Usage: npm run simulate -- [PROCESSES] [FIRST_SEED]
import { EngineDriver, loadEngine } from "../test/simulation/engine-driver.js";
import { simulate, Tally } from "../test/simulation/simulate.js";

const PROGRESS_EVERY = 20_000;

const [processes = 1_000_000, firstSeed = 0] = process.argv.slice(2).map(Number);
if (!Number.isInteger(processes) || !Number.isInteger(firstSeed) || processes < 1) {
  console.error("Usage: npm run simulate -- [PROCESSES] [FIRST_SEED], both whole numbers.");
  process.exit(2);
}

const driver = new EngineDriver(await loadEngine((name) => import(`../dist/engine/${name}.js`)));
const tally = new Tally([["processes", 0]]);
let seed = firstSeed;

function progress() {
  const { user, system } = process.cpuUsage();
  const done = `${tally.get("processes")} processes and ${tally.get("steps")} steps`;
  return `Seeds ${firstSeed} to ${seed - 1} passed: ${done} in ${Math.round((user + system) / 1e6)} CPU-seconds.`;
}

try {
  while (tally.get("processes") < processes) {
    await simulate(seed, driver, tally);
    if (++seed % PROGRESS_EVERY === 0) console.error(progress());
  }
  console.table(Object.fromEntries([...tally].sort(([, a], [, b]) => b - a)));
  console.log(progress());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
