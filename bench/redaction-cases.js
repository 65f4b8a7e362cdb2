// Reads the model-labelled cases that the repository holds.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const read = (name) =>
  readFileSync(new URL(`../test/redaction/cases/${name}`, import.meta.url), "utf8");

/** A case is one line. `\n` is a line break, and «guillemets» mark what must be removed. */
function parseCase(line) {
  const parts = line.replaceAll("\\n", "\n").split(/[«»]/);
  const spans = [];
  let text = "";
  for (const [i, part] of parts.entries()) {
    if (i % 2 === 1) spans.push({ start: text.length, end: text.length + part.length });
    text += part;
  }
  return { text, spans };
}

/** The cases of a file, by section: personal, passwords, identifiers and clean. */
export function readCases(name) {
  const sections = read(`${name}.txt`).split(/^=== /m).slice(1);
  return Object.fromEntries(
    sections.map((section) => {
      const [title, ...lines] = section.trimEnd().split("\n");
      return [title, lines.map(parseCase)];
    }),
  );
}

const DIGITS = "0123456789";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS = UPPER + UPPER.toLowerCase();
const ALPHABETS = {
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  U: UPPER + DIGITS,
  l: LETTERS,
  a: LETTERS + DIGITS,
  u: `${LETTERS}${DIGITS}_-`,
};

/** Keys are made from templates (`{h32}` is 32 hex digits), so that scanners find none on disk. */
export function fakeKeys(seed) {
  return Object.entries(JSON.parse(read("key-formats.json"))).map(([format, template]) => {
    const key = template.replace(/\{([a-zU])(\d+)\}/g, (_, kind, length, offset) => {
      const noise = createHash("shake256", { outputLength: Number(length) });
      const bytes = noise.update(`${seed} ${format} ${offset}`).digest();
      return Array.from(bytes, (byte) => ALPHABETS[kind][byte % ALPHABETS[kind].length]).join("");
    });
    // The sentence gives no cue: the format alone must do.
    const text = `I pasted ${key} and it failed.`;
    return { format, text, spans: [{ start: 9, end: 9 + key.length }] };
  });
}
