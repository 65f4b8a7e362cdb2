import fc from "fast-check";
import { expect, test } from "vitest";
import { agreementOf } from "../../src/rlhf/agreement.js";

const near = (value: number) => expect.closeTo(value, 4);

test("κ and its interval, worked by hand", () => {
  // Agreement is 0.7, and 0.5 by chance. The variance is
  // (0.4·0.34² + 0.3·0.46² + 0.1·0.66² + 0.2·0.54² − 0.1²) / (50·0.5²) = 0.016128.
  const { n, plain } = agreementOf([
    [20, 5],
    [10, 15],
  ]);
  expect({ n, ...plain }).toEqual({ n: 50, value: 0.4, low: near(0.1511), high: near(0.6489) });
});

test("κ is the value that SAS gives, and weighted κ the one worked by hand", () => {
  const { plain, weighted } = agreementOf([
    [0, 4, 1],
    [0, 8, 0],
    [0, 1, 5],
  ]);
  expect(plain?.value).toEqual(near(0.4842));
  // The squared distances sum to 4 + 4 + 1 = 9. From the margins (5, 8, 6) and (0, 13, 6),
  // chance gives (5·13 + 4·5·6 + 8·6 + 6·13) / 19 = 311 / 19.
  expect(weighted?.value).toEqual(near(1 - (9 * 19) / 311));
});

test("the weighted interval, worked by hand", () => {
  // Margins are (¼, ½, ¼) and weights 1, ¾, 0, so agreement is ⅞, ¾ by chance, and κ is ½.
  // By chance a score agrees ⅝, ⅞, ⅝, so the cells' terms are ⅜ at the corners, ⅛ in the middle
  // and 0 beside it. The variance is (¼·⅜² + ¼·⅛² − ⅛²) / (80·¼²) = 3 / 640.
  const margin = 1.96 * Math.sqrt(3 / 640);
  expect(
    agreementOf([
      [10, 10, 0],
      [10, 20, 10],
      [0, 10, 10],
    ]).weighted,
  ).toEqual({
    value: 0.5,
    low: near(0.5 - margin),
    high: near(0.5 + margin),
  });
});

test.each([
  [
    "no pairs",
    [
      [0, 0],
      [0, 0],
    ],
    /no pairs/,
  ],
  [
    "one score throughout",
    [
      [0, 0],
      [0, 9],
    ],
    /same one score/,
  ],
])("with %s it is null, and says why", (_, table, reason) => {
  expect(agreementOf(table)).toMatchObject({
    plain: null,
    weighted: null,
    undefinedReason: expect.stringMatching(reason),
  });
});

test("any other table has a κ inside its interval, whichever rater comes first", () => {
  const five = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { minLength: 5, maxLength: 5 });
  const sparse = fc.oneof({ arbitrary: fc.constant(0), weight: 8 }, fc.nat(50));
  const property = fc.property(five(five(sparse)), (table) => {
    const figures = agreementOf(table);
    fc.pre(figures.undefinedReason === null);
    const turned = agreementOf(table.map((_, i) => table.map((row) => row[i]!)));
    for (const kind of ["plain", "weighted"] as const) {
      const { low, value, high } = figures[kind]!;
      expect(-1 <= low && low <= value && value <= high && high <= 1).toBe(true);
      expect(turned[kind]).toEqual({ low: near(low), value: near(value), high: near(high) });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
