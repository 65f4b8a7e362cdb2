import fc from "fast-check";
import { expect, test } from "vitest";
import { readCases } from "../../bench/redaction-cases.js";
import { redactAll } from "../../src/redaction/redact.js";
import type { RedactedSpan } from "../../src/redaction/span.js";

const sentences = Object.values<{ text: string }[]>(readCases("development"))
  .flat()
  .map(({ text }) => text);

const markup = fc.oneof(
  fc.constantFrom("\u00a0", "\u200b", "\u00ad", "：", "ａ１", "\x1b[1m", "[0m"),
  fc.constantFrom("&nbsp;", "&quot;", "&amp;", "&#64;", "&#x1F600;", "&#xD83D;", "&lt;b&gt;"),
  fc.constantFrom("<b>", "</b>", "<br>", "</td><td>", "<tr>", '<a title="', '">'),
);
const fragment = fc.oneof(
  fc.constantFrom(...sentences),
  fc.constantFrom(...sentences.flatMap((sentence) => sentence.split(" "))),
  fc.constantFrom("[EMAIL_1]", "[NAME_2]", "[", "_1]", "\uFFFC", "😀", "𠮷", "\0"),
  markup,
  fc.string({ unit: "binary", maxLength: 6 }),
);
const separator = fc.oneof(fc.constantFrom(" ", "", "\n", ": ", "="), markup);
const text = fc
  .tuple(fc.array(fc.tuple(fragment, separator), { maxLength: 10 }), fc.option(markup, { freq: 2 }))
  .map(([parts, space]) =>
    parts
      .flat()
      .join("")
      .replaceAll(" ", space ?? " "),
  );
const record = fc.array(
  fc.record({ text, key: fc.constantFrom(undefined, "password", "name", "user_id") }),
  { maxLength: 3 },
);
const options = fc.record({
  knownIdentifiers: fc.array(fragment, { maxLength: 3 }),
  ticketId: fc.constantFrom("1", "200", "ZD-48211"),
  removePatterns: fc.subarray([String.raw`\d+`, "[A-Z]{4}", "e.", String.raw`^\S`]),
  keepTerms: fc.array(fragment, { maxLength: 2 }),
  keepDomains: fc.subarray(["fernhill.org"]),
});

function rebuild(original: string, spans: RedactedSpan[]): string {
  return spans.reduceRight(
    (rest, { start, end, placeholder }) => rest.slice(0, start) + placeholder + rest.slice(end),
    original,
  );
}

test("spans rebuild the text, split no character, and a second run finds nothing", () => {
  const property = fc.property(record, options, (texts, settings) => {
    const results = redactAll(texts, settings);
    for (const [i, result] of results.entries()) {
      expect(rebuild(texts[i]!.text, result.spans)).toBe(result.text);
      expect(result.text.isWellFormed()).toBe(true);
    }
    const redacted = results.map((result, i) => ({ text: result.text, key: texts[i]!.key }));
    expect(redactAll(redacted, settings)).toEqual(
      results.map((result) => ({ text: result.text, spans: [] })),
    );
  });
  fc.assert(property, { seed: 20260903, numRuns: 400 });
});
