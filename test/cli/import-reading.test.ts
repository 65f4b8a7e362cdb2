/** From a file's bytes to drafts, with no server. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type ReadOptions, rowReader } from "../../src/cli/import/read.js";
import { readMapping } from "../../src/cli/mapping-file.js";
import type { Mapping } from "../../src/rlhf/files/mapping.js";

/** Chunks are tiny, so that every mark and character is split somewhere. */
async function read(
  name: string,
  content: string | Buffer,
  options: ReadOptions = {},
  mapping?: Mapping,
  note = (_text: string) => {},
) {
  const bytes = Buffer.from(content);
  const size = bytes.length > 100_000 ? 65_536 : 5;
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  const rows: any[] = [];
  for await (const row of rowReader(name, options, mapping)(chunks(), "UTC", note)) rows.push(row);
  return rows;
}

const brief = (rows: any[]) =>
  rows.map(({ line, draft, errors }) => [line, errors[0]?.message ?? draft.source_ticket_id]);
const saying = (text: string) => expect.stringContaining(text);

const HEADER =
  "source_ticket_id,prompt,stated_objective,rejected_output,preferred_output,rubric_score_rejected,rubric_score_preferred,engineer_remediation,consent.training_use,consent.opt_out";
const row = (id: string | number, prompt = "Café €5", consent = "true,false") =>
  `${id},${prompt},Fix it,Bad,Good,2,5,Step,${consent}`;
const table = (...rows: string[]) => `${[HEADER, ...rows].join("\n")}\n`;
const draft = (id: number, more: object = {}) => ({
  source_ticket_id: String(id),
  prompt: "Café €5",
  stated_objective: "Fix it",
  rejected_output: "Bad",
  preferred_output: "Good",
  rubric_score_rejected: 2,
  rubric_score_preferred: 5,
  engineer_remediation: ["Step"],
  consent: { training_use: true, opt_out: false },
  ...more,
});

describe("a table", () => {
  const plain = table(row(1), row(2));

  test.each<[string, string | Buffer]>([
    ["a byte-order mark", `\uFEFF${plain}`],
    ["UTF-16 and tabs", Buffer.from(`\uFEFF${plain.replaceAll(",", "\t")}`, "utf16le")],
    ["CRLF", plain.replaceAll("\n", "\r\n")],
    ["CR", plain.replaceAll("\n", "\r")],
    ["no last line end", plain.trimEnd()],
    ["semicolons", `sep=;\n${plain.replaceAll(",", ";")}`],
    ["a title", `Tickets, week "2\n\n${plain}`],
    ["empty rows", table("", row(1), "  ", ",,,,,,,,,", row(2), "")],
    ["other headers", plain.replace(HEADER, HEADER.toUpperCase().replace(/[._]/g, " "))],
    ["an empty last column", plain.replaceAll("\n", ",\n")],
    ["spaces after commas", plain.replaceAll(",", ", ")],
    ["other words for yes and no", table(row(1, undefined, "TRUE,No"), row(2, undefined, "yes,0"))],
    ["scores with a point", plain.replaceAll(",2,5,", ",2.0,5.00,")],
  ])("with %s gives the same drafts", async (_name, content) => {
    expect((await read("t.CSV", content)).map((one) => one.draft)).toEqual([draft(1), draft(2)]);
  });

  test("in another encoding is refused until that is named", async () => {
    const bytes = Buffer.from(table(row(1, "Caf\xE9 \x805"), row(2, "plain")), "latin1");
    expect(brief(await read("t.csv", bytes))).toEqual([
      [2, saying("--encoding")],
      [3, "2"],
    ]);
    expect((await read("t.csv", bytes, { encoding: "windows-1252" }))[0].draft).toEqual(draft(1));
    await expect(read("t.csv", Buffer.from(`\uFEFF${plain}\uD800x`, "utf16le"))).rejects.toThrow(
      "not utf-16le",
    );
  });

  test.each([
    ["an unclosed quote", row(1, '"Oops'), "quotation mark"],
    ["a stray quote", row(1, '5" disk'), "quotation mark"],
    ["a cell too many", row(1, "a,b"), "11 cells"],
    ["a NUL", row(1, "a\0b"), "NUL"],
    ["a consent that is neither", row(1, "a", "maybe,false"), '"consent.training_use" is neither'],
    ["an id that a spreadsheet rounded", row("1.23457E+11"), "Save it as text"],
    ["an id with a thousands mark", row('"48,211"'), "Save it as text"],
    ["a dash for an id", row("-"), '"source_ticket_id" is empty'],
    ["a spreadsheet's error", row(1, "#NAME?"), '"prompt" is #NAME?'],
    ["too much text", row(1, "x".repeat(2_200_000)), "2 MiB"],
  ])("loses only the row with %s", async (_name, bad, why) => {
    const rows = await read("t.csv", table(bad, row(2), row(3, '"two\r\nlines, ""x"""'), row(4)));
    expect(brief(rows)).toEqual([
      [2, saying(why)],
      [3, "2"],
      [4, "3"],
      [6, "4"],
    ]);
    expect(rows[0].draft).toBeUndefined();
    expect(rows[2].draft.prompt).toBe('two\r\nlines, "x"');
  });

  test("takes a helpdesk's dash for no customer and no time", async () => {
    const [one] = await read("t.csv", `${HEADER},customer_ref,ticket_closed_at\n${row(1)},-,N/A`);
    expect(one.draft).toEqual(draft(1));
  });

  test("says which columns it lacks or has twice", async () => {
    await expect(read("t.csv", plain.replace("prompt", "question"))).rejects.toThrow(
      'Missing: "prompt".',
    );
    await expect(read("t.csv", `${HEADER},Prompt\n`)).rejects.toThrow('"Prompt" twice');
  });
});

describe("consent", () => {
  const consentOf = async (cells: string) => (await read("t.csv", table(row(1, "a", cells))))[0];

  test("that is empty is neither a yes nor a no, and its row is not sent", async () => {
    const refused = (path: string) => ({ line: 2, errors: [expect.objectContaining({ path })] });
    expect(await consentOf(",false")).toEqual(refused("/consent/training_use"));
    expect(await consentOf("true,")).toEqual(refused("/consent/opt_out"));
  });

  test("that is refused is sent without the text, whatever else is wrong with the row", async () => {
    const [{ draft, errors }] = await read("t.csv", table("1,a\0b,,,,n/a,5,,maybe,yes"));
    expect(draft).toEqual({ source_ticket_id: "1", consent: { opt_out: true } });
    expect(errors).toMatchObject([{ path: "/consent/training_use" }]);
  });
});

describe("JSON", () => {
  const [one, two] = [draft(1, { prompt: '"]}, \\' }), draft(2, { labels: { records: [{}] } })];
  const [first, second] = [JSON.stringify(one), JSON.stringify(two)];

  test.each([
    ["t.jsonl", `\uFEFF${first}\r\n\r\n${second}`],
    ["t.json", `${first}\n${second}\n`],
    ["t.json", `[${first},${second}]`],
    ["t.json", JSON.stringify([one, two], null, 2)],
    ["t.json", JSON.stringify({ page: [1], tickets: [one, two], next: { a: [2] } }, null, 2)],
  ])("layout %# gives the same drafts", async (name, content) => {
    expect((await read(name, content)).map((row) => row.draft)).toEqual([one, two]);
  });

  test.each([
    ['{"prompt": secret}', "not valid JSON"],
    ["17", "not a JSON object"],
    [JSON.stringify(draft(9, { prompt: "\uD800" })), "lone surrogate"],
    [JSON.stringify(draft(9, { prompt: "\0" })), "NUL"],
    ['{"prompt": "\xFF"}', "not UTF-8"],
    [`{"labels":${"[".repeat(9000)}${"]".repeat(9000)}}`, "nested"],
  ])("bad row %# costs only itself", async (bad, why) => {
    const good = (id: number) => JSON.stringify(draft(id, { prompt: "a" }));
    const rows = [good(1), bad, good(2)];
    const expected = [
      [1, "1"],
      [2, saying(why)],
      [3, "2"],
    ];
    expect(brief(await read("t.jsonl", Buffer.from(rows.join("\n"), "latin1")))).toEqual(expected);
    expect(brief(await read("t.json", Buffer.from(`[${rows.join(",\n")}]`, "latin1")))).toEqual(
      expected,
    );
  });

  test("that was cut short is a failure", async () => {
    await expect(read("t.json", `[${first},\n${second}`)).rejects.toThrow("ends inside its list");
    await expect(read("t.json", `[${first},\n{"a`)).rejects.toThrow("the row on line 2");
  });
});

describe("a mapping", () => {
  test("reads a helpdesk's export", async () => {
    const csv = readFileSync("test/fixtures/import/zendesk.csv");
    const rows = await read(
      "t.csv",
      csv,
      { timeZone: "Europe/Paris" },
      await readMapping("zendesk"),
    );
    expect(brief(rows)).toEqual([
      [2, "4101"],
      [4, "4102"],
    ]);
    expect(rows[0].draft).toMatchObject({
      ticket_closed_at: "2027-01-14T15:05:00Z",
      customer_ref: "9001",
      known_identifiers: ["Bakery Owner", "owner@bakery.example", "Crumb Bakery"],
      engineer_remediation: ["Rebind the domain", "Purge the edge cache"],
      labels: { ticket_type: "Incident" },
      consent: { training_use: true, opt_out: false, lawful_basis: "terms_v12" },
    });
  });

  test("gives its default to an empty opt-out, and never to one under another name", async () => {
    const names = HEADER.split(",");
    const mapping: Mapping = {
      fields: { ...Object.fromEntries(names.map((name) => [name, name])), customer_ref: "who" },
      defaults: { "consent.opt_out": false },
    };
    const csv = table(row(1, undefined, "true,"));
    expect((await read("t.csv", csv, {}, mapping))[0].draft).toEqual(draft(1));
    await expect(
      read("t.csv", csv.replace("consent.opt_out", "Opted out"), {}, mapping),
    ).rejects.toThrow('Missing: "consent.opt_out"');

    const notes: string[] = [];
    const lines = [{ opt_out: null }, { opted_out: true }].map((more) =>
      JSON.stringify(draft(1, { consent: { training_use: true, ...more } })),
    );
    expect(
      brief(await read("t.jsonl", lines.join("\n"), {}, mapping, (text) => notes.push(text))),
    ).toEqual([
      [1, "1"],
      [2, '"consent.opt_out" is missing.'],
    ]);
    expect(notes).toEqual(['Mapped keys that no row has: "who".']);
  });

  test("reads nested JSON in its own words, and no others", async () => {
    const { consent: _, source_ticket_id: __, ...same } = draft(1);
    const mapping: Mapping = {
      fields: {
        ...Object.fromEntries(Object.keys(same).map((name) => [name, name])),
        source_ticket_id: "Ticket.ID",
        "consent.training_use": { name: "use", values: { Granted: true, Declined: false } },
      },
      defaults: { "consent.opt_out": false },
    };
    const lines = ["granted", "no"].map((use) =>
      JSON.stringify({ ...same, ticket: { id: 1 }, use, x: 1 }),
    );
    expect(await read("t.jsonl", lines.join("\n"), {}, mapping)).toEqual([
      { line: 1, draft: draft(1), errors: [] },
      { line: 2, errors: [expect.objectContaining({ message: saying("(Granted, Declined)") })] },
    ]);
  });
});
