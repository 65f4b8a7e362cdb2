import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readPublicData } from "../../bench/redaction-data.js";
import { score } from "../../bench/redaction-score.js";
import { redact, redactAll } from "../../src/redaction/redact.js";

const shared = process.env.EMPANEL_SHARED_DIR ?? "";
const readData = () => readPublicData(join(shared, "data"));

function stringsOf(value: unknown, key?: string): { text: string; key?: string }[] {
  if (typeof value === "string") return [{ text: value, key }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => stringsOf(inner, name));
}

describe.skipIf(!shared)("redaction of the public data", () => {
  test("removes personal data from held-out sentences", () => {
    const { recall, precision } = score(redact, readData().sentences.heldOut);
    expect(recall).toBeGreaterThanOrEqual(0.88);
    // A lower bound: towns and companies are unlabelled, and count as mistakes here.
    expect(precision).toBeGreaterThanOrEqual(0.88);
  });

  test("leaves the clean technical lines as they are", () => {
    const lines: string[] = readData().cleanLines;
    expect(lines.map((line) => redact(line).text)).toEqual(lines);
  });

  test("takes little from ordinary prompts and answers", () => {
    const texts: string[] = readData().answers.heldOut;
    const { characters } = score(
      redact,
      texts.map((text) => ({ text })),
    );
    expect(characters / texts.join("").replace(/\s/g, "").length).toBeLessThan(0.03);
  });

  test("leaves the spec's example record as it is", () => {
    const schema = readFileSync(join(shared, "spec/rlhf-record.schema.json"), "utf8");
    const strings = stringsOf(JSON.parse(schema).examples[0]);
    expect(redactAll(strings).map(({ text }) => text)).toEqual(strings.map(({ text }) => text));
  });
});
