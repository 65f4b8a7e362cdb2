import { describe, expect, test } from "vitest";
import { type Format, FORMATS } from "../../../src/rlhf/files/format-names.js";
import { encoderFor } from "../../../src/rlhf/files/formats.js";
import { unguardFormula } from "../../../src/rlhf/files/formulas.js";
import type { Mapping } from "../../../src/rlhf/files/mapping.js";
import { AWKWARD, csvRows, jsonLines, parquetRows, record } from "./support.js";

async function encode(format: Format, records: object[], mapping?: Mapping, pageSize = 500) {
  async function* pages() {
    for (let at = 0; at < records.length; at += pageSize) {
      yield records.slice(at, at + pageSize).map((one) => JSON.stringify(one));
    }
  }
  const pieces = [];
  for await (const piece of encoderFor(format, mapping).encode(pages())) {
    pieces.push(Buffer.from(piece));
  }
  return Buffer.concat(pieces);
}

test("the trainer formats have the shapes that trainers read", async () => {
  const said = (role: string, content: string) => [{ role, content }];
  const [prompt, chosen, rejected] = ["Why does build 1 fail?", "Pin the compiler.", "Try again."];
  expect(jsonLines(await encode("trl", [record(1)]))).toEqual([
    { prompt, chosen, rejected, record_id: "rec_1" },
  ]);
  expect(jsonLines(await encode("trl-chat", [record(1)]))).toEqual([
    {
      prompt: said("user", prompt),
      chosen: said("assistant", chosen),
      rejected: said("assistant", rejected),
      record_id: "rec_1",
    },
  ]);
  expect(jsonLines(await encode("openai-dpo", [record(1)]))).toEqual([
    {
      input: { messages: said("user", prompt) },
      preferred_output: said("assistant", chosen),
      non_preferred_output: said("assistant", rejected),
    },
  ]);
});

test.each([
  ["record", 4],
  ["trl", 1],
  ["trl-chat", 1],
  ["openai-dpo", 1],
] as const)("of a win, a tie, a loss and a disputed pair, %s has %i", async (format, lines) => {
  const records = [
    record(1),
    record(2, { preference: "tie" }),
    record(3, { preference: "rejected_wins" }),
    record(4, { review: { ...record(4).review, agreement: "disagreed" } }),
  ];
  const text = String(await encode(format, records));
  expect(jsonLines(text)).toHaveLength(lines);
  expect(text).toContain("build 1");
});

test("no CSV cell can run as a formula, and the guard comes off exactly", async () => {
  const prompts = [
    "=1+1",
    "+1",
    "-2",
    "@SUM(A1)",
    "\t=1",
    "\r=1",
    "  =1",
    "＝1",
    "'=1",
    "''-1",
    "'tis",
  ];
  const records = prompts.map((prompt, n) => record(n, { prompt }));
  const cells = csvRows(await encode("csv", records)).map((row) => row.prompt);
  expect(cells.filter((cell) => !cell.startsWith("'"))).toEqual([]);
  expect(cells.map(unguardFormula)).toEqual(prompts);
  const header = await encode("csv", [], { fields: { prompt: "=A1" } });
  expect(String(header)).toBe(`"'=A1"\r\n`);
});

describe("Parquet", () => {
  test("keeps types, lists and absent values", async () => {
    const records = [record(1, { prompt: AWKWARD }), record(2, { engineer_remediation: [] })];
    expect(parquetRows(await encode("parquet", records))).toMatchObject([
      {
        record_id: "rec_1",
        prompt: AWKWARD,
        rubric_score_preferred: 5,
        engineer_diagnosis: null,
        engineer_remediation: ["Pin it", "Build again"],
        labels: '{"intent":"build"}',
        consent_opt_out: false,
        redaction_checklist_api_keys: true,
        delivered_at: Date.parse("2027-01-04T10:00:00Z"),
      },
      { record_id: "rec_2", engineer_remediation: [] },
    ]);
  });

  test("of several row groups is whole, and the same however it was paged", async () => {
    const records = Array.from({ length: 700 }, (_, n) =>
      record(n, { prompt: `${n} `.repeat(999) }),
    );
    const bytes = await encode("parquet", records);
    expect(parquetRows(bytes).map((row) => row.prompt)).toEqual(records.map((one) => one.prompt));
    expect(bytes.equals(await encode("parquet", records, undefined, 7))).toBe(true);
  });

  test("of no records still opens", async () => {
    expect(parquetRows(await encode("parquet", []))).toEqual([]);
  });
});

test.each(FORMATS)("%s reads no further than its reader has come", async (format) => {
  let read = 0;
  async function* pages() {
    while (read < 100) yield [JSON.stringify(record(read++, { prompt: "x".repeat(300_000) }))];
  }
  const pieces = encoderFor(format).encode(pages())[Symbol.asyncIterator]();
  await pieces.next();
  await pieces.next();
  expect(read).toBeLessThan(10);
});

describe("a mapping", () => {
  const mapping: Mapping = {
    fields: {
      record_id: "id",
      prompt: "pair.question",
      rubric_score_preferred: "pair.score",
      "labels.intent": "intent",
      engineer_diagnosis: "why",
      "consent.training_use": { name: "consent", values: { granted: true, ok: true, no: false } },
      known_identifiers: ["Requester", "Organization"],
    },
    constants: { source: "support" },
  };
  const question = "Why does build 1 fail?";
  const flat = { id: "rec_1", intent: "build", consent: "granted", source: "support" };

  test("nests in JSON, and names columns in a table", async () => {
    expect(jsonLines(await encode("record", [record(1)], mapping))).toEqual([
      { ...flat, pair: { question, score: 5 } },
    ]);
    expect(csvRows(await encode("csv", [record(1)], mapping))).toEqual([
      { ...flat, "pair.question": question, "pair.score": "5", why: "" },
    ]);
    expect(parquetRows(await encode("parquet", [record(1)], mapping))).toEqual([
      { ...flat, "pair.question": question, "pair.score": 5, why: null },
    ]);
  });

  test("cannot reach a prototype", async () => {
    const bytes = await encode("record", [record(1)], { fields: { record_id: "__proto__.id" } });
    expect(String(bytes)).toBe('{"__proto__":{"id":"rec_1"}}\n');
    expect({}).not.toHaveProperty("id");
  });

  test.each<[Format, Mapping["fields"], RegExp]>([
    ["trl", { prompt: "a" }, /fixed names/],
    ["csv", { prompt: "a", record_id: "a" }, /"a" to two fields/],
    ["record", { prompt: "a", record_id: "a.b" }, /"a.b" inside the field "a"/],
    ["record", { customer_ref: "a" }, /no field that a delivered record has/],
  ])("that does not fit %s is refused at once: %j", (format, fields, message) => {
    expect(() => encoderFor(format, { fields })).toThrow(message);
  });
});
