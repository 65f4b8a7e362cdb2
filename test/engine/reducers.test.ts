import fc from "fast-check";
import { expect, test } from "vitest";
import type { Json } from "../../src/engine/json.js";
import type { Outcome, ReduceNode } from "../../src/engine/language/document.js";
import { reduce } from "../../src/engine/reducers.js";

const over = (op: string, config: object, values: Json[]) =>
  reduce(
    {
      id: "r",
      type: "reduce",
      op,
      inputs: ["review"],
      config: { field: "f", ...config },
    } as ReduceNode,
    {
      responsesOf: () =>
        values.map((f, index) => ({ assignmentId: `ras_${index}`, response: { f } })),
      outcomeOf: () => undefined,
    },
  );

test.each([
  [["a", "b", "x"], "accept", 2, 1],
  [["a", "x", "x"], "reject", 1, 2],
  [["a", "x", "?"], "unresolved", 1, 1],
  [[1, "1", true], "unresolved", 1, 0],
])("k_of_n over %j is %s", (values, outcome, accepts, rejects) => {
  expect(
    over("k_of_n", { accept: { k: 2, in: ["a", "b", 1] }, reject: { k: 2, eq: "x" } }, values),
  ).toMatchObject({
    outcome,
    inputs: ["ras_0", "ras_1", "ras_2"],
    value: { accept_count: accepts, reject_count: rejects, count: 3 },
  });
});

test.each([
  // In floating point, each of these means falls on the wrong side of its bound.
  ["mean", [0.7, 0.7, 0.7], 0.7, 0.7, "accept", 0.7],
  ["mean", [0.1, 0.2], 0.150_000_000_000_000_02, 0, "unresolved", 0.15],
  ["mean", [2, 0, 3], 5 / 3, 5 / 3, "reject", 5 / 3],
  ["mean", [1e308, 1e308], 1.5e308, 0, "unresolved", 1e308],
  ["mean", [1e100, 3, -1e100], 1, 1, "accept", 1],
  ["median", [10, 1, 2], 3, 2, "unresolved", 2],
  ["median", [10, 1, 2, 9], 5.5, 2, "accept", 5.5],
  ["min", [10, -1, 2], 5, 0, "reject", -1],
  ["max", [10, 9, 2], 10, 0, "accept", 10],
])(
  "the %s of %j against %d and %d is %s",
  (aggregate, scores, accept_gte, reject_lt, outcome, value) => {
    expect(over("threshold", { aggregate, accept_gte, reject_lt }, scores)).toMatchObject({
      outcome,
      value: { aggregate, value },
    });
  },
);

test("a mean of hundredths decides as whole numbers do", () => {
  const hundredths = fc.integer({ min: -20, max: 20 });
  fc.assert(
    fc.property(
      fc.array(hundredths, { minLength: 1, maxLength: 6 }),
      hundredths,
      (scores, bound) => {
        const { outcome } = over(
          "threshold",
          { accept_gte: bound / 100, reject_lt: bound / 100 },
          scores.map((score) => score / 100),
        );
        expect(outcome).toBe(
          scores.reduce((a, b) => a + b) >= bound * scores.length ? "accept" : "reject",
        );
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test("the config hash covers the config as executed", () => {
  const hashWith = (config: object) =>
    over("threshold", { accept_gte: 1, reject_lt: 1, ...config }, [1]).configHash;
  expect(hashWith({})).toBe(hashWith({ aggregate: "mean" }));
  expect(hashWith({})).not.toBe(hashWith({ aggregate: "min" }));
});

test.each<[Record<string, Outcome>, Outcome, string | null]>([
  [{ a: "reject", b: "accept" }, "reject", "a"],
  [{ a: "unresolved", b: "accept" }, "accept", "b"],
  [{ b: "unresolved" }, "unresolved", null],
])("coalesce over %j is %s", (outcomes, outcome, source) => {
  const sources = { responsesOf: () => [], outcomeOf: (id: string) => outcomes[id] };
  expect(
    reduce({ id: "r", type: "reduce", op: "coalesce", inputs: ["a", "b"] }, sources),
  ).toMatchObject({ outcome, value: { source } });
});
