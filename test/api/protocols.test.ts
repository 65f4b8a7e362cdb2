import { expect, test } from "vitest";
import { brokenDocuments } from "../engine/language/broken-documents.js";
import { single } from "../engine/language/documents.js";
import { useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { codesOf, newCampaign, ok, publish, review, unique } from "../support/scenes.js";

const app = useDeployment();

test("every static rule has a document that breaks it", () => {
  expect(new Set(brokenDocuments.map(({ rule }) => rule))).toEqual(
    new Set(Array.from({ length: 16 }, (_, index) => index + 1)),
  );
});

test.each(brokenDocuments)("rule $rule refuses $name", async ({ rule, path, document }) => {
  const slug = unique("broken");
  const { userErrors } = await app.operator.publishProtocol({ input: { slug, document } });
  expect(userErrors).toContainEqual({
    code: "INVALID_PROTOCOL",
    rule,
    path,
    message: expect.any(String),
  });
  expect(await app.operator.checkProtocol({ document })).toEqual({
    valid: false,
    contentHash: null,
    userErrors,
  });
  expect(await app.operator.reviewProtocol({ protocol: slug })).toBeNull();
});

test("a slug names the last document published, so an earlier one rolls back", async () => {
  const slug = unique("protocol");
  const put = async (document: object) =>
    (await ok(app.operator.publishProtocol({ input: { slug, document } }))).protocol;
  const named = async () => (await app.operator.reviewProtocol({ protocol: slug }))!.id;
  const first = await put(single);
  expect(first).toMatchObject({
    document: single,
    contentHash: (await app.operator.checkProtocol({ document: single })).contentHash,
  });

  const second = await put(panel(2));
  expect(await named()).toBe(second.id);
  expect(await put(Object.fromEntries(Object.entries(single).reverse()))).toEqual(first);
  expect(await named()).toBe(first.id);
  expect((await app.operator.reviewProtocols({ slug })).nodes).toMatchObject([
    { id: second.id, current: false },
    { id: first.id, current: true },
  ]);
});

test("a running process is unaffected when its slug moves and its protocol is yanked", async () => {
  const { protocol, reviewers, start } = await newCampaign(app);
  const {
    id,
    subject,
    protocol: { slug },
  } = await start();
  await ok(app.operator.publishProtocol({ input: { slug, document: panel(2) } }));
  await ok(app.operator.yankProtocol({ protocol }));

  expect(
    await codesOf(app.operator.startReview({ input: { protocol, subjectId: subject.id } })),
  ).toEqual(["PROTOCOL_YANKED"]);
  await review(reviewers[0], id);
  expect(await app.operator.reviewProcess({ id })).toMatchObject({
    outcome: "ACCEPT",
    protocol: { id: protocol },
  });
  expect((await app.operator.reviewProcesses({ protocol: slug })).nodes).toMatchObject([{ id }]);
  await ok(app.operator.restoreProtocol({ protocol }));
  await start();
});

test.each<[string, object, object?]>([
  ["the subject is a problem_proposal", { kind: "PROBLEM_PROPOSAL" }],
  ["has no campaign", { campaign: null }],
  ["no materials to cite", {}, { "/rubric/citations/min_items": 1 }],
])("a review does not start when %s", async (reason, input, changes = {}) => {
  const { submit } = await newCampaign(app);
  const protocol = await publish(app, panel(1, { ...changes }));
  const { userErrors } = await app.operator.startReview({
    input: { protocol, subjectId: (await submit(input)).id },
  });
  expect(userErrors).toMatchObject([
    { code: "INVALID_INPUT", message: expect.stringContaining(reason) },
  ]);
});
