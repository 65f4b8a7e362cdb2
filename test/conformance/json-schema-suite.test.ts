import { expect, test } from "vitest";
import type { ReviewNode } from "../../src/engine/language/document.js";
import { compileSchema } from "../../src/engine/language/json-schema.js";
import { validateProtocol } from "../../src/engine/language/validate.js";
import { world } from "../engine/language/documents.js";
import { REFUSED_GROUPS, suiteGroups } from "./suite.js";

const groups = suiteGroups().map((group) => ({
  ...group,
  faults: validateProtocol(group.document, world),
}));
const published = groups.filter(({ faults }) => faults.length === 0);

test("all but the known groups publish", () => {
  const refused = groups.filter(({ faults }) => faults.length > 0);
  expect(refused.map(({ name, faults }) => [name, faults.map(({ rule }) => rule)])).toEqual(
    REFUSED_GROUPS.map((name) => [name, [11]]),
  );
  expect([published.length, published.flatMap(({ cases }) => cases).length]).toEqual([357, 1242]);
});

test.each(published)("$name", ({ document, cases }) => {
  const validate = compileSchema((document.nodes[0] as ReviewNode).rubric.response_schema);
  const misjudged = cases.filter(
    ({ response, valid }) => valid !== (validate(response).length === 0),
  );
  expect(misjudged).toEqual([]);
});
