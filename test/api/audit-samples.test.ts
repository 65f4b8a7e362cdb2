import { expect, test } from "vitest";
import type { StartAuditSampleInput } from "../../src/client/generated/graphql.js";
import { edit, single } from "../engine/language/documents.js";
import { useDeployment } from "../support/deployment.js";
import {
  ACCEPT,
  codesOf,
  newCampaign,
  ok,
  publish,
  REJECT,
  review,
  unique,
} from "../support/scenes.js";

const app = useDeployment({ instances: 2 });

const auditing = { ...single, purpose: "audit" };

/** A campaign whose first reviewer has decided one review for each answer. */
async function reviewed(...answers: (typeof ACCEPT)[]) {
  const scene = await newCampaign(app, { reviewers: 2 });
  const { campaign, reviewers } = scene;
  const originals = [];
  for (const answer of answers) {
    const process = await scene.start();
    await review(reviewers[0], process.id, answer);
    originals.push(process);
  }
  const protocol = await publish(app, auditing);
  const send = (input: Partial<StartAuditSampleInput>, caller = app.operator) =>
    caller.startAuditSample({ input: { protocol, campaign, ...input } });
  const draw = async (...args: Parameters<typeof send>) => (await ok(send(...args))).sample;
  return { ...scene, originals, send, draw };
}

const auditsOf = async ({ id }: { id: string }) =>
  (await app.operator.audits({ sampleId: id })).nodes;

test("another reviewer audits, blind to the outcome, and the two are compared", async () => {
  const { draw, reviewers, originals } = await reviewed(ACCEPT, REJECT);
  const [author, auditor] = reviewers;
  const sample = await draw({ rate: 1 });
  const auditOf = async (id: string) =>
    (await auditor.graphql(`{ reviewProcess(id: "${id}") { auditOf { id outcome } } }`)).data
      .reviewProcess.auditOf;

  for (const { process, original, agrees } of await auditsOf(sample)) {
    expect(agrees).toBeNull();
    const ownWork = author.claimSeat({ processId: process.id, nodeId: "review" });
    expect(await codesOf(ownWork)).toEqual(["CONFLICT_OF_INTEREST"]);
    expect(await auditOf(process.id)).toEqual({ id: original.id, outcome: null });
    await review(auditor, process.id, ACCEPT);
    expect(await auditOf(process.id)).toEqual({ id: original.id, outcome: original.outcome });
  }
  const compared = (await auditsOf(sample)).map(({ original, agrees }) => [original.id, agrees]);
  expect(Object.fromEntries(compared)).toEqual({
    [originals[0]!.id]: true,
    [originals[1]!.id]: false,
  });
  expect(await app.operator.auditSample({ id: sample.id })).toEqual(sample);
  expect((await app.operator.auditSamples({ first: 1 })).nodes).toEqual([sample]);
  expect(await draw({ rate: 1 })).toMatchObject({ populationSize: 0, size: 0 });
});

test("the population is the decided reviews that match, of subjects still there", async () => {
  const { draw, start, originals, reviewers, protocol } = await reviewed(ACCEPT, REJECT, REJECT);
  await start();
  await ok(app.operator.cancelReview({ processId: (await start()).id }));
  await ok(app.operator.withdrawSubject({ subjectId: originals[2]!.subject.id }));
  app.clock.set(app.clock.now() + 1000);
  const instant = new Date(app.clock.now()).toISOString();
  await review(reviewers[0], (await start()).id);

  const size = async (filters: object) =>
    (await draw({ protocol: await publish(app, auditing), size: 9, ...filters })).size;
  expect(await size({ reviewedUnder: protocol })).toBe(3);
  expect(await size({ reviewedUnder: await publish(app, single) })).toBe(0);
  expect(await size({ outcome: "REJECT" })).toBe(1);
  expect(await size({ finishedFrom: instant })).toBe(1);
  expect(await size({ finishedBefore: instant })).toBe(2);
});

test("draws differ, a rate rounds up, and a cancelled audit can be drawn again", async () => {
  const { draw } = await reviewed(ACCEPT, ACCEPT, ACCEPT);
  const seen = new Set();
  // A fair draw misses one of three reviews in 100 tries less than once in 10^17 runs.
  for (let tries = 0; tries < 100 && seen.size < 3; tries++) {
    const sample = await draw({ rate: 0.1 });
    expect(sample).toMatchObject({ populationSize: 3, size: 1 });
    const [audit] = await auditsOf(sample);
    seen.add(audit!.original.id);
    await ok(app.operator.cancelReview({ processId: audit!.process.id }));
  }
  expect(seen.size).toBe(3);
});

test("a repeated request draws once, and rival ones never share a review", async () => {
  const { draw, send } = await reviewed(ACCEPT, ACCEPT, ACCEPT, ACCEPT);
  const elsewhere = app.on(1, app.operator);
  const input = { size: 1, idempotencyKey: unique("key"), finishedFrom: "2000-01-01T00:00:00Z" };
  const [first, twin] = await Promise.all([draw(input), draw(input, elsewhere)]);
  expect(twin).toEqual(first);
  expect(await codesOf(send({ ...input, finishedFrom: "2001-01-01T00:00:00Z" }))).toEqual([
    "DUPLICATE",
  ]);

  const rivals = await Promise.all([draw({ size: 2 }), draw({ size: 2 }, elsewhere)]);
  expect(rivals.map(({ size }) => size).sort((a, b) => a - b)).toEqual([1, 2]);
});

test("a review that the protocol cannot audit is named", async () => {
  const { draw, originals } = await reviewed(ACCEPT);
  const protocol = await publish(app, edit(auditing, { "/nodes/0/rubric/citations/min_items": 1 }));
  expect(await draw({ protocol, size: 1 })).toMatchObject({
    size: 0,
    skipped: [{ processId: originals[0]!.id, reason: expect.stringContaining("no materials") }],
  });
});

test("the outcome filter is no way around blinding for an operator who can sit", async () => {
  const { draw, campaign, protocol, originals } = await reviewed(ACCEPT, ACCEPT);
  const { user } = await ok(app.operator.createUser({ input: { handle: unique("operator") } }));
  const { secret } = await ok(
    app.operator.createToken({
      input: { userId: user.id, scopes: ["READ", "CONTRIBUTE", "OPERATE"] },
    }),
  );
  await ok(app.operator.nameCampaignReviewer({ campaign, userId: user.id }));
  await ok(app.operator.startReview({ input: { protocol, subjectId: originals[0]!.subject.id } }));
  const operator = app.actor(secret, user.id);

  const audits = await auditsOf(await draw({ rate: 1, outcome: "ACCEPT" }, operator));
  expect(audits.map(({ original }) => original.id)).toEqual([originals[1]!.id]);
  const claiming = operator.claimSeat({ processId: audits[0]!.process.id, nodeId: "review" });
  expect(await codesOf(claiming)).toEqual(["CONFLICT_OF_INTEREST"]);
});

test("it takes an operator, an audit protocol, and one of size and rate", async () => {
  const { send, protocol, submitter } = await reviewed();
  const ofRecords = await publish(app, { ...auditing, subject_kind: "rlhf_record" });
  for (const input of [
    {},
    { size: 1, rate: 1 },
    { rate: 0 },
    { size: 1001 },
    { size: 1, protocol },
    { size: 1, protocol: ofRecords },
  ]) {
    expect(await codesOf(send(input))).toEqual(["INVALID_INPUT"]);
  }
  await expect(send({ size: 1 }, submitter)).rejects.toMatchObject({ code: "FORBIDDEN" });
  await expect(submitter.auditSamples()).rejects.toMatchObject({ code: "FORBIDDEN" });
});
