/** Random files through the readers, with no server. */
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/cli/errors.js";
import { rowReader } from "../../src/cli/import/read.js";
import { findUnstorable } from "../../src/engine/json.js";

const RUNS = { seed: 1, numRuns: 300 };

/** The rows, and then the refusal of the file if there is one. Anything else is a crash. */
async function read(format: string, bytes: Buffer, chunkSize: number) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  const rows: any[] = [];
  try {
    for await (const row of rowReader("file", { format })(chunks(), "UTC", () => {}))
      rows.push(row);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { rows, refusal: error.message };
  }
  return { rows };
}

const awkward = fc.constantFrom('"', ",", ";", "\t", "\n", "\r\n", "\\", "{", "}", "[", "]", "😀");
const text = fc
  .array(fc.oneof(awkward, fc.string({ unit: "grapheme", maxLength: 4 })), { maxLength: 6 })
  .map((parts) => `a${parts.join("")}z`);

const ticket = fc.record(
  {
    source_ticket_id: fc.nat().map((n) => `ZD-${n}`),
    prompt: text,
    stated_objective: text,
    rejected_output: text,
    preferred_output: text,
    rubric_score_rejected: fc.integer({ min: 1, max: 2 }),
    rubric_score_preferred: fc.integer({ min: 4, max: 5 }),
    engineer_remediation: fc.constant(["Step"]),
    ticket_closed_at: fc.constant("2027-01-14T16:05:00Z"),
    consent: fc.constant({ training_use: true, opt_out: false }),
  },
  { noNullPrototype: true },
);
const tickets = fc.array(ticket, { minLength: 1, maxLength: 3 });

const WRITERS: Record<string, (drafts: any[]) => string> = {
  json: (drafts) => JSON.stringify(drafts, null, 1),
  jsonl: (drafts) => drafts.map((draft) => JSON.stringify(draft)).join("\n"),
  csv: (drafts) =>
    stringify(
      drafts.map(({ consent, ...draft }) => ({
        ...draft,
        engineer_remediation: "Step",
        "consent.training_use": String(consent.training_use),
        "consent.opt_out": String(consent.opt_out),
      })),
      { header: true },
    ),
};

const chunkSize = fc.integer({ min: 3, max: 200 });

const damage = fc.record({
  at: fc.nat({ max: 2000 }),
  removed: fc.nat({ max: 12 }),
  inserted: fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    awkward,
    fc.constantFrom("\0", "\r", "\\ud800", "1e999", "null", '"__proto__":{},', "[".repeat(100)),
  ),
});

test.each(Object.keys(WRITERS))("a sound %s file is read as it was written", async (format) => {
  const property = fc.asyncProperty(tickets, chunkSize, async (drafts, size) => {
    const { rows, refusal } = await read(format, Buffer.from(WRITERS[format]!(drafts)), size);
    expect(refusal).toBeUndefined();
    expect(rows.map(({ draft, errors }) => draft ?? errors)).toEqual(drafts);
  });
  await fc.assert(property, { ...RUNS, numRuns: 100 });
});

test.each(Object.keys(WRITERS))("a damaged %s file gives drafts or reasons", async (format) => {
  const damages = fc.array(damage, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(tickets, damages, chunkSize, async (drafts, changes, size) => {
    const bytes = changes.reduce(
      (whole, { at, removed, inserted }) => {
        const start = at % whole.length;
        const pieces = [whole.subarray(0, start), inserted, whole.subarray(start + removed)];
        return Buffer.concat(pieces.map((piece: any) => Buffer.from(piece)));
      },
      Buffer.from(WRITERS[format]!(drafts)),
    );
    const result = await read(format, bytes, size);
    for (const { draft, errors } of result.rows) {
      expect(draft ? findUnstorable(draft) : errors.length === 0).toBeFalsy();
    }
    // Where the chunks happen to end changes nothing.
    expect(result).toEqual(await read(format, bytes, bytes.length));
  });
  await fc.assert(property, RUNS);
});
