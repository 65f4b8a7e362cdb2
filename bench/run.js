// Runs the named scenarios, or all of them. See docs/performance.md.
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { endAll } from "./support/processes.js";

const known = readdirSync(new URL("scenarios", import.meta.url)).map((file) =>
  file.replace(/\.js$/, ""),
);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (Number.parseInt(process.versions.node) < 22) refuse("The peers need Node 22 or later.");
if (!process.env.BENCH_DATABASE_URL)
  refuse("Set BENCH_DATABASE_URL to a PostgreSQL superuser on this machine.");
if (!wanted.every((name) => known.includes(name)))
  refuse(`The scenarios are: ${known.join(", ")}.`);

for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => void endAll().then(() => process.exit(1)));

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`,
);
for (const name of wanted) await (await import(`./scenarios/${name}.js`)).run().finally(endAll);
