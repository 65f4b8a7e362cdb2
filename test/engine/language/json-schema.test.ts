import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Json, JsonObject } from "../../../src/engine/json.js";
import { compileSchema, schemaProblems } from "../../../src/engine/language/json-schema.js";
import { FORMATS } from "../../../src/engine/language/json-schema/formats.js";
import { KEYWORDS } from "../../../src/engine/language/json-schema/vocabulary.js";

const fits = (schema: JsonObject, value: unknown) => compileSchema(schema)(value).length === 0;
const nested = (depth: number, core: Json): Json => (depth ? [nested(depth - 1, core)] : core);
const ref = (index: number) => ({ $ref: `#/$defs/${index}` });

/** A chain of definitions, each made from a reference to the next. */
const chain = (length: number, link: (next: JsonObject) => Json, end: Json): JsonObject => ({
  ...ref(0),
  $defs: Object.fromEntries(
    Array.from({ length: length + 1 }, (_, at) => [at, at < length ? link(ref(at + 1)) : end]),
  ),
});

test("every problem is named, at the property that it concerns", () => {
  const validate = compileSchema({
    type: "object",
    required: ["verdict", "a/b"],
    additionalProperties: false,
    properties: {
      verdict: { enum: ["accept", "reject"] },
      scores: { items: { type: "integer", maximum: 5 } },
      note: { anyOf: [{ type: "string" }, { type: "null" }] },
    },
  });
  const problems = validate({ verdict: "ok", scores: [1, 7, "2"], note: 1, extra: true });
  expect(problems.map(({ path, message }) => `${path}: ${message}`)).toEqual([
    '/a~1b: The property "a/b" is required.',
    '/verdict: Must be "accept" or "reject", not "ok".',
    "/scores/1: Must be at most 5, not 7.",
    '/scores/2: Must be an integer, not "2".',
    "/note: Must fit one of the alternatives. (1) Must be a string, not 1. (2) Must be null, not 1.",
    '/extra: The property "extra" is not allowed. The schema names "verdict", "scores" and "note".',
  ]);
});

test("a schema is compiled once, and two may share an $id", () => {
  const [text, count] = ["string", "number"].map((type) => ({ $id: "urn:x:same", type }));
  expect(compileSchema(text!)).toBe(compileSchema(text!));
  expect([fits(text!, "a"), fits(count!, "a")]).toEqual([true, false]);
});

test.each<[JsonObject, Json, Json]>([
  [{ multipleOf: 0.1 }, 0.3, 0.1 + 0.2],
  [{ multipleOf: 0.01 }, 19.99, 19.991],
  [{ maxLength: 1 }, "😀", "ab"],
  [{ required: ["constructor"] }, { constructor: 1 }, {}],
  [JSON.parse('{"properties":{"__proto__":false}}'), {}, JSON.parse('{"__proto__":1}')],
  [
    { uniqueItems: true },
    [1, "1", [1]],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
  ],
  [
    { anyOf: [{ properties: { a: true }, required: ["b"] }, true], unevaluatedProperties: false },
    {},
    { a: 1 },
  ],
  [{ items: { $ref: "#" }, type: "array" }, nested(60, []), nested(60, 1)],
  [{ format: "date" }, "2028-02-29", "2027-02-29"],
  [{ format: "time" }, "15:59:60-08:00", "23:58:60Z"],
  [{ format: "date-time" }, "1998-12-31t23:59:60z", "2030-01-31T09:30:00"],
  [{ format: "hostname" }, "xn--bcher-kva.example", "-a.example"],
  [{ format: "idn-email" }, "실례@실례.테스트", `${"é".repeat(100)} `],
])("%j takes %j and not %j", (schema, good, bad) => {
  expect([fits(schema, good), fits(schema, bad)]).toEqual([true, false]);
});

test.each(Object.entries(FORMATS))("the %s format is asserted", (format, { example }) => {
  expect([fits({ format }, example), fits({ format }, "\\ {(")]).toEqual([true, false]);
});

test.each([
  "^.$",
  "^\\s$",
  "^a{02}$",
  "^a$",
  "^[[:alpha:][a]$",
  "^[^\\p{Letter}\\d]$",
  "^\\p{Script=Greek}$",
  "^\\u{1F600}$",
  "^[^]$",
  "\\ba\\b",
])("the pattern %s means what it does in ECMAScript", (pattern) => {
  const texts = ["a", "aa", "a\n", "\r", "\u00a0", "[a", "z", "λ", "😀", "7", "a{02}", "éa"];
  const native = new RegExp(pattern, "u");
  expect(texts.filter((text) => fits({ pattern }, text))).toEqual(
    texts.filter((text) => native.test(text)),
  );
});

test.each<[unknown, string, string]>([
  [{ $async: true }, "/$async", "not a draft 2020-12 keyword"],
  [{ nullable: true }, "/nullable", 'Add "null"'],
  [{ minLenght: 1 }, "/minLenght", 'Did you mean "minLength"?'],
  [{ exclusiveMinimum: true }, "/exclusiveMinimum", "must be a number"],
  [{ items: [true] }, "/items", "prefixItems"],
  [{ format: "constructor" }, "/format", "constructor"],
  [{ $schema: "http://json-schema.org/draft-07/schema#" }, "/$schema", "2020-12"],
  [{ pattern: "(" }, "/pattern", "not a regular expression"],
  [{ patternProperties: { "(a)\\1": true } }, "/patternProperties/(a)\\1", "RE2"],
  [{ pattern: ".{1,1000}".repeat(60) }, "/pattern", "too large"],
  [{ $ref: "#/$defs/nome", $defs: { name: true } }, "/$ref", 'Did you mean "#/$defs/name"?'],
  [{ $ref: "#" }, "", "never end"],
  [chain(2, (next) => ({ not: next }), ref(0)), "/$defs/2", "never end"],
  [chain(2000, (next) => next, true), "", "Flatten"],
  [{ $defs: { a: { $id: "x" }, b: { $id: "x" } } }, "/$defs/b/$id", "already used"],
  [{ dependentRequired: { a: Array(130_000).fill(0) } }, "/dependentRequired/a", "at most"],
  [{ description: "x".repeat(300_000) }, "", "bytes"],
])("schema %# is refused by name", (schema, path, message) => {
  expect(schemaProblems(schema)).toEqual([{ path, message: expect.stringContaining(message) }]);
  expect(() => compileSchema(schema as JsonObject)).toThrow(message);
});

describe("work is bounded", () => {
  test("for a pattern that would backtrack", () => {
    expect(compileSchema({ pattern: "^(a+)+$" })(`${"a".repeat(50_000)}!`)).toEqual([
      { path: "", message: "Must match the pattern /^(a+)+$/." },
    ]);
  });

  test("for references that fan out", () => {
    const wide = chain(50, (next) => ({ allOf: [next, next] }), { type: "string" });
    expect(fits(wide, "a")).toBe(true);
    expect(compileSchema(wide)(1)).toEqual([{ path: "", message: "Must be a string, not 1." }]);
    const twice = { items: { $ref: "#" } };
    expect(fits({ allOf: [twice, twice] }, nested(60, []))).toBe(true);
  });

  test("for many unique items", () => {
    const items = Array.from({ length: 50_000 }, (_, id) => ({ id }));
    expect(fits({ uniqueItems: true }, items)).toBe(true);
  });

  test("for many problems", () => {
    expect(compileSchema({ items: false })(Array(10_000).fill(0))).toHaveLength(100);
  });

  test.each<[JsonObject, Json]>([
    [{ items: { allOf: Array(5000).fill({ minimum: 0 }) } }, Array(50_000).fill(0)],
    [chain(40, (next) => ({ oneOf: [next] }), { items: ref(0) }), nested(60, [])],
  ])("by refusing costly value %#", (schema, value) => {
    expect(compileSchema(schema)(value)).toEqual([
      { path: "", message: expect.stringContaining("Too large") },
    ]);
  });
});

test("any schema is either refused or judges any value without throwing", () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      fc.constantFrom(...KEYWORDS.keys()),
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(true, false, null, 0, 2, "#", "a", "string", ["a"], { a: ["b"] }),
        tie("schema"),
        fc.array(tie("schema"), { maxLength: 2 }),
      ),
      { maxKeys: 2 },
    ),
  }));
  const samples = fc.sample(fc.tuple(schema, fc.jsonValue()), { seed: 1, numRuns: 3000 });
  const verdicts = samples
    .filter(([each]) => schemaProblems(each).length === 0)
    .map(([each, value]) => fits(each as JsonObject, value));
  expect(new Set(verdicts)).toEqual(new Set([true, false]));
});
