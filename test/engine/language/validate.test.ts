import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pointer } from "../../../src/engine/json.js";
import { DEFAULT_MODELS, whyUnsupported } from "../../../src/engine/language/models.js";
import { protocolShape } from "../../../src/engine/language/shape.js";
import { skillIdsOf, validateProtocol } from "../../../src/engine/language/validate.js";
import { brokenDocuments } from "./broken-documents.js";
import { edit, escalate, single, world } from "./documents.js";

const SCHEMA = "/nodes/0/rubric/response_schema";

const faultsOf = (document: unknown) => validateProtocol(document, world);
const rulesOf = (document: unknown) => faultsOf(document).map(({ rule }) => rule);

describe("a document with one mistake", () => {
  test("exists for every rule", () => {
    expect(new Set(brokenDocuments.map(({ rule }) => rule)).size).toBe(16);
  });

  test.each(brokenDocuments)("rule $rule: $name", ({ rule, path, document, also }) => {
    expect(faultsOf(document)).toMatchObject([...also.map((rule) => ({ rule })), { rule, path }]);
  });

  test("is told how to mend it", async () => {
    const lines = brokenDocuments.flatMap(({ document }) =>
      faultsOf(document).map(({ rule, path, message }) => `${rule} ${path}\n  ${message}\n`),
    );
    await expect(lines.join("")).toMatchFileSnapshot("messages.snap.txt");
  });

  test("has one fault for a misspelt field, not two", () => {
    const document = edit(single, { "/policy": undefined, "/polcy": single.policy });
    expect(faultsOf(document)).toEqual([
      { rule: 15, path: "/polcy", message: '"polcy" is not a field here. Did you mean "policy"?' },
    ]);
  });
});

test("shape faults and cross-field faults are reported together", () => {
  const document = edit(escalate, {
    "/purpose": 7,
    "/nodes/0/rubric/rationale": undefined,
    "/nodes/0/reviewers/allowed/0/model": "claude-1",
    "/nodes/1/config/accept/k": "three",
    "/nodes/1/config/accept/eq": "yes",
    "/nodes/2/rubric/response_schema/properties/citations": true,
    "/nodes/3/config/reject_lt": 5,
    "/nodes/5": { ...single.nodes[0], id: "Spare" },
    "/policy/claim_hold_minutes": 9999,
  });
  expect(rulesOf(document)).toEqual([1, 5, 7, 8, 11, 13, 14, 15, 15, 15]);
});

test.each<[string, Record<string, unknown>]>([
  ["nodes in any order", { "/nodes": single.nodes.toReversed() }],
  [
    "a node conditional on the output",
    {
      "/nodes/2": {
        ...single.nodes[0],
        id: "audit",
        when: { node: "decision", outcome: "accept" },
      },
    },
  ],
  [
    "nulls for what does not apply",
    { "/nodes/0/conflicts": null, "/nodes/0/reviewers/allowed": null },
  ],
  ["a replacement budget", { "/policy/max_replacements_per_node": 2 }],
  ["a Skill that exists", { "/nodes/0/skills": [{ skill_version_id: "skv_known" }] }],
  [
    "a field behind a reference",
    {
      [`${SCHEMA}/$defs`]: { verdict: { type: "string" } },
      [`${SCHEMA}/properties/verdict`]: { $ref: "#/$defs/verdict" },
    },
  ],
  [
    "a boolean field",
    {
      [`${SCHEMA}/properties/verdict`]: { type: "boolean" },
      "/nodes/1/config/accept/eq": true,
      "/nodes/1/config/reject": { k: 1, in: [false] },
    },
  ],
  [
    "a universal field's name deeper in the response",
    { [`${SCHEMA}/properties/detail`]: { properties: { confidence: true } } },
  ],
])("a document may have %s", (_, changes) => {
  expect(faultsOf(edit(single, changes))).toEqual([]);
});

test("a value of the wrong type cannot be matched", () => {
  const document = edit(single, {
    [`${SCHEMA}/properties/verdict`]: { type: "integer" },
    "/nodes/1/config/accept/eq": 1,
    "/nodes/1/config/reject": { k: 1, in: [2, 2.5, "3"] },
  });
  expect(faultsOf(document)).toMatchObject([
    { rule: 7, path: "/nodes/1/config/reject/in/1" },
    { rule: 7, path: "/nodes/1/config/reject/in/2" },
  ]);
});

test("too many nodes do not hide the faults inside them", () => {
  const when = { node: "decision", outcome: "accept" };
  const extras = "Abcdefghijklmno".split("").map((id) => ({ ...single.nodes[0], id, when }));
  expect(rulesOf({ ...single, nodes: [...single.nodes, ...extras] })).toEqual([1, 4]);
});

test("a huge document gets a bounded answer", () => {
  expect(rulesOf(edit(single, { "/nodes": Array(200_000).fill(0) }))).toContain(4);
  const strays = Object.fromEntries(Array.from({ length: 50_000 }, (_, at) => [`stray_${at}`, 0]));
  expect(faultsOf({ ...single, ...strays })).toHaveLength(200);
});

test("skillIdsOf names each Skill version once", () => {
  const skills = [{ skill_version_id: "skv_a" }, null, { skill_version_id: 1 }];
  const document = edit(escalate, { "/nodes/0/skills": skills, "/nodes/2/skills": skills });
  expect(skillIdsOf(document)).toEqual(["skv_a"]);
});

test("whyUnsupported follows the table that it is given", () => {
  const spec = { provider: "anthropic", model: "claude-next", config: { effort: "low" } } as const;
  expect(whyUnsupported(spec, DEFAULT_MODELS)).toContain('"claude-next" is not supported');
  expect(whyUnsupported(spec, { "claude-next": ["high"] })).toContain('Use "high"');
  expect(whyUnsupported(spec, { "claude-next": ["low"] })).toBeUndefined();
  expect(whyUnsupported({ ...spec, provider: "acme" }, { "claude-next": ["low"] })).toContain(
    "acme",
  );
});

test("no mutation makes the validator throw, or pass a malformed document", () => {
  const entries = (value: unknown, path: string[] = []): [string, unknown][] =>
    Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, child]) => [
      [pointer([...path, key]), child] as [string, unknown],
      ...entries(child, [...path, key]),
    ]);
  const parts = entries(escalate);
  const replacement = fc.oneof(
    fc.constant(undefined),
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(...parts.map(([, value]) => value)),
  );
  const change = fc.tuple(fc.constantFrom(...parts.map(([path]) => path)), replacement);

  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 4 }), (changes) => {
      // Deepest first, so that no change removes the parent of a later one.
      const ordered = changes.toSorted(([a], [b]) => b.length - a.length);
      const document = JSON.parse(JSON.stringify(edit(escalate, Object.fromEntries(ordered))));
      const faults = faultsOf(document);
      expect(faults.length > 0 || protocolShape.safeParse(document).success).toBe(true);
      expect(faults.filter(({ message }) => !/[.?]$/.test(message))).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
  fc.assert(
    fc.property(fc.jsonValue(), (value) => faultsOf(value).length > 0),
    { seed: 1 },
  );
});
