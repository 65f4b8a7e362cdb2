import { expect, test } from "vitest";
import { canonicalJson } from "../../src/engine/hash.js";
import { useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { ACCEPT, claim, newCampaign, ok } from "../support/scenes.js";

const app = useDeployment();

const assistance = { provider: "local", model: "small" };
const strict = panel(1, {
  "/rubric/confidence": "required",
  "/rubric/citations/min_items": 1,
  "/rubric/response_schema/properties/extra": true,
  "/reviewers/assistance": { required: true, allowed: [assistance] },
});

async function seated() {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app, { document: strict });
  const held = await claim(
    reviewer,
    (await start({ artifacts: [{ filename: "a", mediaType: "text/plain", text: "a" }] })).id,
  );
  const { resourceUri, id: artifactId } = held.bundle!.materials[0]!;
  const valid = {
    assignmentId: held.id,
    ...ACCEPT,
    confidence: 0,
    citations: [{ resourceUri, locator: "line 1" }],
    assistance,
  };
  const respond = (changes: object = {}) =>
    reviewer.respondToAssignment({ input: { ...valid, ...changes } });
  return { reviewer, held, resourceUri, artifactId, respond };
}

const pathsOf = ({ userErrors }: { userErrors: { code: string; path?: string | null }[] }) =>
  userErrors.map(({ code, path }) => `${code} ${path}`);

test("a refusal names every problem, records nothing, and leaves the hold running", async () => {
  const { reviewer, held, respond, artifactId } = await seated();
  const cursor = await reviewer.eventCursor();

  const refused = await respond({
    response: { verdict: "maybe" },
    rationaleMd: " ",
    citations: null,
    confidence: null,
    assistance: null,
  });

  expect(pathsOf(refused)).toEqual(
    ["/response/verdict", "/rationaleMd", "/citations", "/confidence", "/assistance"].map(
      (path) => `INVALID_RESPONSE ${path}`,
    ),
  );
  expect(await reviewer.reviewAssignment({ id: held.id })).toEqual(held);
  expect(await reviewer.eventCursor()).toBe(cursor);
  expect((await ok(respond())).assignment).toMatchObject({
    assistance,
    judgment: { confidence: 0, citations: [{ artifactId, quote: null }] },
  });
});

const extra = (value: unknown) => ({ response: { verdict: "accept", extra: value } });

test.each<[string, object]>([
  ["INVALID_RESPONSE /confidence", { confidence: 1.01 }],
  ["INVALID_RESPONSE /confidence", { confidence: -0.01 }],
  ["INVALID_RESPONSE /response", { response: "accept" }],
  ["INVALID_RESPONSE /assistance", { assistance: { provider: "local", model: "large" } }],
  ["INVALID_INPUT /assistance/config", { assistance: { ...assistance, config: [] } }],
  ["INVALID_INPUT /rationaleMd", { rationaleMd: "a\0" }],
  ["INVALID_INPUT /response/extra/0", extra(["\ud800"])],
  ["INVALID_INPUT /response/extra/a\0", extra({ "a\0": 1 })],
  ["INVALID_INPUT /response", extra("x".repeat(256 * 1024))],
  ["INVALID_INPUT /response", extra("世".repeat(100 * 1024))],
  [
    `INVALID_INPUT /response/extra${"/0".repeat(62)}`,
    extra(JSON.parse("[".repeat(500) + "]".repeat(500))),
  ],
])("case %# is refused", async (refusal, changes) => {
  expect(pathsOf(await (await seated()).respond(changes))).toEqual([refusal]);
});

test("a citation names one of the assignment's own materials, with a locator or a quote", async () => {
  const [{ respond, resourceUri }, other] = [await seated(), await seated()];
  const citations = [{ resourceUri: other.resourceUri, quote: "a" }, { resourceUri }];
  expect(pathsOf(await respond({ citations }))).toEqual([
    "INVALID_RESPONSE /citations/0/resourceUri",
    "INVALID_RESPONSE /citations/1",
  ]);
});

test.each([
  { b: 1, aa: [1e21, 5e-324, 0.1] },
  JSON.parse('{"__proto__": {"a": 1}}'),
  "😀\uffff\\u0000",
])("a response with %j is kept exactly, and is recognised when sent again", async (value) => {
  const { respond } = await seated();
  const changes = { ...extra(value), assistance: { ...assistance, config: null } };
  await ok(respond(changes));
  const { judgment } = (await ok(respond(changes))).assignment;
  expect(canonicalJson((judgment!.response as any).extra)).toBe(canonicalJson(value));
});
