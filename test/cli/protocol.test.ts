import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { parseJson } from "../../src/engine/json-source.js";
import { contentHash } from "../../src/engine/hash.js";
import { edit, escalate, single } from "../engine/language/documents.js";
import { empanel } from "./run.js";

const folder = await mkdtemp(join(tmpdir(), "empanel-"));
afterAll(() => rm(folder, { recursive: true }));

const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const lineOf = (text: string, part: string) =>
  text.split("\n").findIndex((line) => line.includes(part)) + 1;

describe("protocol check", () => {
  test("names each fault of each file, with its place and rule", async () => {
    const bad = pretty(edit(single, { "/nodes/0/reviewers/count": 26, "/output": "decisoin" }));
    await writeFile(join(folder, "good.json"), `\uFEFF${pretty(single).replaceAll("\n", "\r\n")}`);
    await writeFile(join(folder, "bad.json"), bad);
    await writeFile(join(folder, "wide.json"), `\uFEFF${pretty(single)}`, "utf16le");
    await writeFile(join(folder, "latin.json"), '{"title": "Caf\xE9"}', "latin1");
    const files = ["bad.json", "absent.json", "latin.json", "wide.json", "good.json"];
    const { code, stdout } = await empanel(["protocol", "check", ...files], "", folder);
    expect(code).toBe(1);
    expect(stdout.trimEnd().split("\n")).toEqual([
      `bad.json:${lineOf(bad, '"count"')}:9: rule 4: count must be at most 25, not 26.`,
      expect.stringContaining(`bad.json:${lineOf(bad, '"output"')}:3: rule 2: `),
      "absent.json: Cannot read it: no such file or directory.",
      "latin.json: This is not UTF-8 text. Save it as UTF-8.",
      `wide.json: valid, ${contentHash(single)}`,
      `good.json: valid, ${contentHash(single)}`,
    ]);
  });

  test("refuses a duplicate key that JSON.parse would let through", async () => {
    const text = pretty(single).replace("{", '{\n  "purpose": "audit",');
    const { code, stdout } = await empanel(["protocol", "check", "-", "--json"], text);
    const message = 'The key "purpose" is also on line 2. Keep one of them.';
    expect(code).toBe(1);
    expect(JSON.parse(stdout).files).toMatchObject([
      { valid: false, faults: [{ rule: null, path: "/purpose", line: 4, column: 3, message }] },
    ]);
  });

  test("says that it has not checked Skills", async () => {
    const document = edit(single, { "/nodes/0/skills": [{ skill_version_id: "skv_1" }] });
    expect(await empanel(["protocol", "check", "-"], pretty(document))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('cannot be checked offline. Publishing will check "skv_1"'),
    });
  });

  test.each([
    ["an empty file", "", "1:1", "It is empty"],
    ["a trailing comma", '{\n "a": 1,\n}', "3:1", "No comma may follow"],
    ["a comment", '{ // why\n "a": 1 }', "1:3", "Comments are not allowed"],
    ["curly quotes", "{“a”: 1}", "1:2", "straight double quotes"],
    ["a leading zero", "[01]", "1:3", "Not valid JSON"],
    ["a no-break space", "[\u00A01]", "1:2", "Not valid JSON"],
    ["a second value", "{}\n{}", "2:1", "Nothing may follow"],
    ["a NUL", '{"a": ["\\u0000"]}', "1:8", "NUL"],
    ["endless nesting", "[".repeat(100_000), "1:65", "64 levels"],
  ])("places %s", (_, text, place, part) => {
    const { value, problems } = parseJson(text);
    expect(value).toBeUndefined();
    expect(problems.map(({ line, column }) => `${line}:${column}`)).toEqual([place]);
    expect(problems[0]?.message).toContain(part);
  });

  test("places a missing field at the object that lacks it", () => {
    const { locate } = parseJson('{\n "a/b": [\n  1,\n  {}\n ]\n}');
    expect(locate({ path: "/a~1b/1/id", message: "" })).toMatchObject({ line: 4, column: 3 });
  });
});

test("protocol new reads each value by its parameter's type, and its document checks", async () => {
  const parameters = ["tiers=3, 1", "blind=false", "instructions_md=1", "senior_user_ids=7"];
  const { stdout } = await empanel(["protocol", "new", "sequential_escalation", ...parameters]);
  expect(JSON.parse(stdout).nodes.filter((node: any) => node.rubric)).toMatchObject([
    { reviewers: { count: 3 }, visibility: { hidden: [] } },
    { reviewers: { count: 1, eligibility: { user_ids: ["7"] } } },
  ]);
  expect(await empanel(["protocol", "check", "-"], stdout)).toMatchObject({ code: 0 });
});

test("protocol templates lists what protocol new takes", async () => {
  const { stdout } = await empanel(["protocol", "templates"]);
  expect(stdout).toMatch(/^sequential_escalation: .*\n {2}tiers .* Default: \[2,1]$/m);
});

test.each([
  ["new single_reviwer", 'Did you mean "single_reviewer"?'],
  ["new parallel_k_of_n reviewers=three", 'reviewers must be a number, not "three"'],
  ["new parallel_k_of_n reviewers", "NAME=VALUE"],
  ["new parallel_k_of_n k=1 k=2", "given twice"],
  ["graph - --format svg", "mermaid, dot"],
  ["check", "missing required argument"],
])("protocol %s is wrong usage", async (args, part) => {
  const result = await empanel(["protocol", ...args.split(" ")]);
  expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(part) });
});

describe("protocol graph", () => {
  test("draws Mermaid", async () => {
    expect((await empanel(["protocol", "graph", "-"], pretty(escalate))).stdout)
      .toMatchInlineSnapshot(`
      "flowchart TD
        n_panel["panel<br>3 agent seats"]
        n_panel_vote{{"panel_vote<br>needs 3 to accept or 3 to reject"}}
        n_expert["expert<br>1 human seat"]
        n_expert_call{{"expert_call<br>mean: accept from 4, reject below 4"}}
        n_decision{{"decision (output)<br>first to decide"}}
        n_panel --> n_panel_vote
        n_panel_vote ==>|when unresolved| n_expert
        n_panel -.->|shown to| n_expert
        n_expert --> n_expert_call
        n_panel_vote -->|input 1| n_decision
        n_expert_call -->|input 2| n_decision
      "
    `);
  });

  test("draws DOT", async () => {
    const { stdout } = await empanel(["protocol", "graph", "-", "--format", "dot"], pretty(single));
    expect(stdout).toMatchInlineSnapshot(`
      "digraph protocol {
        "review" [shape=box, label="review\\n1 human seat"];
        "decision" [shape=hexagon, label="decision (output)\\nneeds 1 to accept or 1 to reject"];
        "review" -> "decision" [style=solid];
      }
      "
    `);
  });

  test("gives the faults of an invalid document instead", async () => {
    const result = await empanel(["protocol", "graph", "-"], pretty({ ...single, output: "x" }));
    expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("rule 2") });
  });
});
