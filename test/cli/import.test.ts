import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, test } from "vitest";
import { emptyFolder } from "../support/database.js";
import { useDeployment } from "../support/deployment.js";
import { newDesk, ticket } from "../support/records.js";
import { relay } from "./network.js";
import { cliOf, empanelAt } from "./run.js";

const app = useDeployment();
const ZENDESK = "test/fixtures/import/zendesk.csv";

async function fileOf(name: string, content: string) {
  const file = path.join(await emptyFolder(), name);
  await writeFile(file, content);
  return file;
}

const linesOf = (drafts: object[]) => drafts.map((draft) => JSON.stringify(draft)).join("\n");

async function importer() {
  const desk = await newDesk(app);
  const run = (args: string[], url = app.url()) =>
    empanelAt(url, desk.author.token, ["import", "--program", desk.program, ...args]);
  return { ...desk, run };
}

test("a helpdesk's export becomes redacted records, once", async () => {
  const { run, review, exported } = await importer();
  const args = [ZENDESK, "--mapping", "zendesk"];
  expect(await run([...args, "--dry-run"])).toMatchObject({
    code: 0,
    stdout: "Dry run, nothing stored. 2 rows: 2 created, 0 reworked, 0 unchanged, 0 refused.\n",
    // No progress bar, as this is no terminal.
    stderr: 'Columns that are not read: "Status".\n',
  });
  expect((await run([...args, "--json"])).json).toMatchObject({ created: 2, refusals: [] });
  expect((await run([...args, "--json"])).json).toMatchObject({ created: 0, unchanged: 2 });
  await review();
  const [first] = await exported();
  expect(first.prompt).toBe("My site shows the old build, even after a deploy. Reply to [EMAIL_1]");
});

test("each refused row is named by line and cause, without its text", async () => {
  const { run } = await importer();
  const file = await fileOf(
    "week.jsonl",
    `${linesOf([
      ticket(1),
      ticket(2, { prompt: "marker \0" }),
      ticket(3, { prompt: "marker \uD83D" }),
      ticket(4, { prompt: "marker", rubric_score_preferred: 9 }),
      ticket(5, { ticket_closed_at: "01/02/2027" }),
      ticket(6),
    ])}\n{"prompt": marker}`,
  );
  const { code, stdout, stderr } = await run([file]);
  expect(code).toBe(1);
  expect(stdout.replaceAll(file, "").trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^:2: INVALID_INPUT: .*NUL/),
    expect.stringMatching(/^:3: INVALID_INPUT: .*lone surrogate/),
    expect.stringMatching(/^:4: INVALID_INPUT: rubric_score_preferred/),
    expect.stringMatching(/^:5: INVALID_INPUT: "ticket_closed_at" is an ambiguous date/),
    expect.stringMatching(/^:7: INVALID_INPUT: .*not valid JSON/),
    "7 rows: 2 created, 0 reworked, 0 unchanged, 5 refused.",
  ]);
  expect(stdout + stderr).not.toContain("marker");
});

test("only a plain no withdraws a record, and never in a dry run", async () => {
  const { run, review, exported } = await importer();
  const csv = await readFile(ZENDESK, "utf8");
  const withConsent = async (cells: string, ...more: string[]) => {
    const file = await fileOf("t.csv", csv.replace("true,false,terms", `${cells},terms`));
    const { json } = await run([file, "--mapping", "zendesk", "--json", ...more]);
    await review();
    return [json.refusals[0]?.errors[0].code, (await exported()).length];
  };
  expect(await withConsent("yes,no")).toEqual([undefined, 2]);
  expect(await withConsent(",no")).toEqual(["INVALID_INPUT", 2]);
  expect(await withConsent("yes,pending")).toEqual(["INVALID_INPUT", 2]);
  expect(await withConsent("yes,yes", "--dry-run")).toEqual(["NO_CONSENT", 2]);
  expect(await withConsent(",YES")).toEqual(["NO_CONSENT", 1]);
});

test("erasures and failed pair checks are told, and a dry run foretells them", async () => {
  const { run, program, author } = await importer();
  const args = ["import", "-", "--format", "jsonl", "--program", program];
  await cliOf(app, author).piping(linesOf([ticket(1)]), ...args);
  const consent = { training_use: true, opt_out: true };
  const file = await fileOf(
    "t.jsonl",
    linesOf([
      ticket(1, { consent, customer_ref: "shop" }),
      ticket(2, { consent }),
      ticket(3, { rejected_output: "Same", preferred_output: "Same" }),
    ]),
  );

  const { stdout, stderr } = await run([file, "--dry-run"]);
  expect(stdout.replaceAll(file, "").trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^:1: NO_CONSENT: .*erases the ticket's record/),
    expect.stringMatching(/^:2: NO_CONSENT: A draft needs/),
    expect.stringMatching(/^:3: REJECTED: .*are the same/),
    "Dry run, nothing stored. 3 rows: 1 created, 0 reworked, 0 unchanged, 2 refused.",
    "Would fail the pair check: 1 record.",
    "Would withdraw and erase 1 record.",
  ]);
  expect(stderr).toContain("consent withdraw --customer");
  expect((await run([file, "--json"])).json).toMatchObject({
    withdrawn: 1,
    refusals: [{ withdrew: true }, { withdrew: false }],
    rejections: [{ line: 3 }],
  });
  expect((await run([file, "--json"])).json).toMatchObject({ withdrawn: 0, rejected: 1 });
});

test("after an interruption, running it again adds nothing twice", async () => {
  const { run } = await importer();
  const file = await fileOf("t.jsonl", linesOf(Array.from({ length: 410 }, (_, n) => ticket(n))));
  // The second batch is stored, and its answer is lost.
  let batches = 0;
  const url = await relay(app.url(), (request) => !request.includes("importRlhf") || ++batches < 2);
  const broken = await run([file], url);
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining("200 created") });
  expect((await run([file, "--json"])).json).toMatchObject({ created: 10, unchanged: 400 });
});

test("the exit code tells wrong usage from failure", async () => {
  const { run, program, reader } = await importer();
  const file = await fileOf("t.jsonl", linesOf([ticket(1)]));
  const as = (token?: string, slug = program) =>
    empanelAt(app.url(), token, ["import", file, "-p", slug, "--json"]);
  const ended = (code: number, text: string) => ({ code, stderr: expect.stringContaining(text) });

  expect(await run(["--help"])).toMatchObject({ code: 0 });
  expect(await run([])).toMatchObject(ended(2, "missing required argument"));
  expect(await run(["t.xlsx"])).toMatchObject(ended(2, "Save its sheet as CSV"));
  expect(await run(["t.txt"])).toMatchObject(ended(2, "--format"));
  expect(await run([file], "localhost:4000")).toMatchObject(ended(2, "EMPANEL_URL"));
  expect(await as(undefined)).toMatchObject(ended(2, "EMPANEL_TOKEN"));
  expect(await run(["absent.csv"])).toMatchObject(ended(1, "absent.csv: Cannot read it"));
  expect((await run([file, "--format", "xml", "--json"])).json).toMatchObject({
    error: { message: expect.stringContaining("xml") },
  });
  expect(await run([file, "-m", file])).toMatchObject(ended(1, "t.jsonl:1:"));
  expect(await as(reader.token, "absent")).toMatchObject(ended(1, "absent"));
  expect(await as("wrong")).toMatchObject({
    code: 1,
    json: { error: { code: "UNAUTHENTICATED" } },
  });
  expect(await as(reader.token)).toMatchObject({ code: 1, json: { error: { code: "FORBIDDEN" } } });
});
