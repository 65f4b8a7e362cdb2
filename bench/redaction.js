// Prints the redactor's accuracy and speed. Usage: npm run bench:redaction -- PUBLIC_DATA_FOLDER
import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { redact } from "../dist/redaction/redact.js";
import { fakeKeys, readCases } from "./redaction-cases.js";
import { readLines, readPublicData } from "./redaction-data.js";
import { score } from "./redaction-score.js";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Name the folder that holds pii-dev.jsonl, pairs.jsonl and clean-technical.txt.");
  process.exit(2);
}

const data = readPublicData(folder);
const tickets = { development: readCases("development"), heldOut: readCases("held-out") };
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;
const asCases = (texts) => texts.map((text) => ({ text }));

function measure(cases, part, whole) {
  const totals = score(redact, cases);
  return percent(totals[part], totals[whole]);
}
const recall = (cases) => measure(cases, "removed", "spans");
const precision = (cases) => measure(cases, "correct", "characters");
const damage = (cases) => measure(cases, "changed", "cases");

/** Lines of the installed packages' READMEs. Rules were tuned on packages a to k. */
function readmeLines(part) {
  const root = fileURLToPath(new URL("../node_modules/", import.meta.url));
  const initial = part === "development" ? /^[a-k]/ : /^[l-z]/;
  return readdirSync(root)
    .filter((name) => initial.test(name) && existsSync(`${root}${name}/README.md`))
    .flatMap((name) =>
      readLines(`${root}${name}/README.md`)
        .filter((line) => line.trim().length >= 20)
        .slice(0, 400),
    );
}

const MEASURES = {
  "Public sentences: spans removed": (part) => recall(data.sentences[part]),
  "Public sentences: precision, strict": (part) => precision(data.sentences[part]),
  "Tickets: personal spans removed": (part) => recall(tickets[part].personal),
  "Tickets: passwords and secrets removed": (part) => recall(tickets[part].passwords),
  "Tickets: identifiers removed": (part) => recall(tickets[part].identifiers),
  "Tickets: precision": (part) => precision(Object.values(tickets[part]).flat()),
  "Tickets: clean lines changed": (part) => damage(tickets[part].clean),
  "README lines changed": (part) => damage(asCases(readmeLines(part))),
  "Prompts and answers changed": (part) => damage(asCases(data.answers[part])),
};
console.table(
  Object.fromEntries(
    Object.entries(MEASURES).map(([name, of]) => [
      name,
      { development: of("development"), "held out": of("heldOut") },
    ]),
  ),
);
const independent = readCases("independent");
console.table({
  "Independent passages: personal spans removed": recall(independent.personal),
  "Independent passages: passwords and secrets removed": recall(independent.passwords),
  "Independent passages: precision": precision(Object.values(independent).flat()),
  "Independent passages: clean lines changed": damage(independent.clean),
});
const keys = Array.from({ length: 100 }, (_, seed) => fakeKeys(seed));
console.log(`Keys removed, in ${keys[0].length} formats: ${recall(keys.flat())}`);
console.log(`Public clean lines changed: ${damage(asCases(data.cleanLines))}`);

const letters = (number) =>
  number.toString(26).replace(/./g, (c) => (parseInt(c, 26) + 10).toString(36));
const joined = (cases) => cases.map(({ text }) => text).join("\n\n");
const SAMPLES = {
  "prompts and answers": data.answers.heldOut.join("\n\n"),
  "tickets, dense with findings": joined(Object.values(tickets.heldOut).flat()),
  "public sentences": joined(data.sentences.heldOut),
  "distinct names": Array.from({ length: 120_000 }, (_, i) => `Anna K${letters(i)}ova, `).join(""),
  ...Object.fromEntries(
    [
      "a",
      "1",
      "@",
      "A",
      "aB3",
      "a.",
      "Aa ",
      "password=",
      "password ",
      'key:"',
      "cookie:a=",
      "Apt. 1 ",
      "a.com ",
    ].map((unit) => [JSON.stringify(unit), unit]),
  ),
};

/** By processor time, so that other work on the machine counts for less. */
function megabytesPerSecond(sample, length) {
  const text = sample.repeat(Math.ceil(length / sample.length)).slice(0, length);
  const before = process.cpuUsage();
  redact(text);
  const { user, system } = process.cpuUsage(before);
  return Number((Buffer.byteLength(text) / (user + system)).toFixed(2));
}
console.table(
  Object.fromEntries(
    Object.entries(SAMPLES).map(([name, sample]) => [
      name,
      {
        "MB/s at 250 kB": megabytesPerSecond(sample, 250_000),
        "MB/s at 1 MB": megabytesPerSecond(sample, 1_000_000),
      },
    ]),
  ),
);
