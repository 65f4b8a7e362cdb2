import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeTable, type List, LISTS, openTable } from "../../src/redaction/words/table.js";

// Few letters, so that words are often each other's beginnings and stand in several lists.
const word = fc.string({ unit: fc.constantFrom("a", "b", "é", "李", "𠮷"), maxLength: 4 });
const lists = fc.record(
  Object.fromEntries(LISTS.map((list) => [list, fc.array(word, { minLength: 1 })])),
) as fc.Arbitrary<Record<List, string[]>>;

test("a table holds each list's words, and no others", () => {
  fc.assert(
    fc.property(lists, fc.array(word), (words, others) => {
      const inList = openTable(encodeTable(words));
      const asked = [...Object.values(words).flat(), ...others];
      for (const list of LISTS) {
        expect(asked.filter(inList(list))).toEqual(asked.filter((w) => words[list].includes(w)));
      }
    }),
    { seed: 1 },
  );
});
