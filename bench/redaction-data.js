// Reads the public test data, and splits the labelled sentences so that the held-out part shares
// no sentence frame with the part that rules are tuned on.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const readLines = (path) => readFileSync(path, "utf8").split("\n").filter(Boolean);
const readJsonLines = (path) => readLines(path).map((line) => JSON.parse(line));

/** The words of a sentence that are not labelled: mostly its template's. */
function frameOf({ text, spans }) {
  const outside = spans.reduce(
    (rest, { start, end }) => rest.slice(0, start) + " ".repeat(end - start) + rest.slice(end),
    text,
  );
  return new Set(outside.toLowerCase().match(/\p{L}+/gu));
}

function isSameFrame(a, b) {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared * 2 >= a.size + b.size - shared;
}

/** The file names no templates, so sentences are grouped when half their frame's words agree. */
function splitByFrame(sentences) {
  let groups = [];
  for (const sentence of sentences) {
    const frame = frameOf(sentence);
    const near = groups.filter((group) => group.some((other) => isSameFrame(frame, other.frame)));
    groups = [...groups.filter((g) => !near.includes(g)), [...near.flat(), { sentence, frame }]];
  }
  const parts = { development: [], heldOut: [] };
  for (const group of groups) {
    const members = group.map(({ sentence }) => sentence);
    const [first] = members.map(({ text }) => text).sort();
    const isHeldOut = createHash("sha256").update(first).digest()[0] % 5 < 2;
    parts[isHeldOut ? "heldOut" : "development"].push(...members);
  }
  return parts;
}

export function readPublicData(folder) {
  const pairs = readJsonLines(join(folder, "pairs.jsonl"));
  const textsOf = (parity) => [
    ...new Set(
      pairs.filter((_, i) => i % 2 === parity).flatMap((p) => [p.prompt, p.chosen, p.rejected]),
    ),
  ];
  return {
    sentences: splitByFrame(readJsonLines(join(folder, "pii-dev.jsonl"))),
    answers: { development: textsOf(0), heldOut: textsOf(1) },
    cleanLines: readLines(join(folder, "clean-technical.txt")),
  };
}
