import { describe, expect, test } from "vitest";
import { SECOND_ANNOTATOR } from "../../../src/rlhf/protocol.js";
import { edit, single } from "../../engine/language/documents.js";
import { HOUR } from "../../support/clock.js";
import { useDeployment } from "../../support/deployment.js";
import { eventually, OPUS } from "../../support/hosted.js";
import { judge, useMessagesApi } from "../../support/messages-api.js";
import { draft, newProgram, TICKED, unverified, verdict } from "../../support/rlhf.js";
import { claim, codesOf, ok, publish, review, unique } from "../../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment({ env: api.env });

test("the rubric takes an acceptance only with the whole checklist and a rationale", async () => {
  const { annotator, submit, read } = await newProgram(app);
  const { id, reviewProcess } = await submit(draft({ redaction: undefined }));
  const { id: assignmentId } = await claim(annotator, reviewProcess!.id, "second");
  const respond = (answer: ReturnType<typeof verdict>) =>
    codesOf(annotator.respondToAssignment({ input: { assignmentId, ...answer } }));

  for (const answer of [
    verdict("accept", { preferred_works: false }),
    verdict("accept", { checklist: { ...TICKED, secrets: false } }),
    verdict("accept", { note: "Free text" }),
    verdict("accept", {}, " "),
  ]) {
    expect(await respond(answer)).toContain("INVALID_RESPONSE");
  }
  expect(await respond(verdict("accept"))).toEqual([]);
  expect((await read(id)).document).toMatchObject({
    redaction: { complete: true, checklist: TICKED },
  });
});

test.each([
  [verdict("accept", { score_preferred: 3 }), { status: "ACCEPTED", agreement: "AGREED" }],
  [verdict("accept", { score_preferred: 2 }), { status: "ACCEPTED", agreement: "DISAGREED" }],
  [
    verdict("reject", {}, "It fails."),
    {
      status: "REJECTED",
      agreement: "DISAGREED",
      rejectedBy: "REVIEW",
      rejectionReason: "It fails.",
    },
  ],
])("answer %# decides the record and its agreement", async (answer, expected) => {
  const { submit, annotate } = await newProgram(app);
  expect(await annotate((await submit(unverified())).id, answer)).toMatchObject(expected);
});

test.each([
  ["accept", { status: "ACCEPTED" }],
  ["reject", { status: "REJECTED", rejectionReason: "My ruling." }],
])(
  "after unsure, a colleague can %s, and agreement is still the first annotator's",
  async (ruling, expected) => {
    const { annotator, adjudicator, submit, annotate, read } = await newProgram(app);
    const { id, reviewProcess } = await submit(unverified());
    const processId = reviewProcess!.id;
    expect(await annotate(id, verdict("unsure", { score_preferred: 4 }))).toMatchObject({
      status: "IN_REVIEW",
    });
    expect(await codesOf(annotator.claimSeat({ processId, nodeId: "adjudicate" }))).toHaveLength(1);

    const { id: assignmentId } = await claim(adjudicator, processId, "adjudicate");
    const respond = (says: string) =>
      adjudicator.respondToAssignment({
        input: { assignmentId, ...verdict(says, {}, "My ruling.") },
      });
    expect(await codesOf(respond("unsure"))).toEqual(["INVALID_RESPONSE"]);
    await ok(respond(ruling));
    expect(await read(id)).toMatchObject({
      ...expected,
      agreement: "DISAGREED",
      secondReviewer: { id: annotator.id },
      secondScores: { preferred: 4 },
    });
  },
);

test("with no reviewers it opens three more reviews, then stalls until a manager restarts it", async () => {
  const { manager, submit, annotate, read } = await newProgram(app);
  const { id, reviewProcess } = await submit(unverified());
  expect(await codesOf(manager.restartRlhfReview({ recordId: id }))).toEqual(["INVALID_INPUT"]);
  const opened = [reviewProcess!.id];
  for (let restarts = 0; restarts < 3; restarts++) {
    app.clock.advance(73 * HOUR);
    await eventually(async () => expect(opened).not.toContain((await read(id)).reviewProcess!.id));
    opened.push((await read(id)).reviewProcess!.id);
  }
  app.clock.advance(73 * HOUR);
  await eventually(async () =>
    expect(await read(id)).toMatchObject({
      status: "IN_REVIEW",
      stalled: true,
      reviewProcess: { id: opened[3] },
    }),
  );

  expect(await manager.restartRlhfReview({ recordId: id })).toMatchObject({
    record: { stalled: false },
  });
  expect(await annotate(id)).toMatchObject({ status: "ACCEPTED", firstPass: true });
});

test("a cancelled review stalls its record, whose subject only its program can touch", async () => {
  const { author, submit, read } = await newProgram(app);
  const { id, reviewProcess } = await submit(unverified());
  const { process } = await ok(app.operator.cancelReview({ processId: reviewProcess!.id }));
  expect(await read(id)).toMatchObject({ status: "IN_REVIEW", stalled: true });

  const subjectId = process.subject.id;
  expect(
    await codesOf(app.operator.startReview({ input: { protocol: "second-annotator", subjectId } })),
  ).toEqual(["INVALID_INPUT"]);
  expect(await codesOf(author.withdrawSubject({ subjectId }))).toEqual(["INVALID_INPUT"]);
});

test("a record moves after a crash that followed the end of its review", async () => {
  const { submit, annotate, read } = await newProgram(app);
  const { id } = await submit(unverified());
  const run = (sql: string) => app.inspect(({ prisma }) => prisma.$executeRawUnsafe(sql));
  await run(
    `CREATE TRIGGER crash BEFORE UPDATE ON "RlhfRecord" EXECUTE FUNCTION refuse_change('Crash')`,
  );
  expect(await annotate(id)).toMatchObject({
    status: "IN_REVIEW",
    reviewProcess: { status: "FINISHED" },
  });

  await run(`DROP TRIGGER crash ON "RlhfRecord"`);
  app.clock.advance(HOUR);
  await eventually(async () => expect(await read(id)).toMatchObject({ status: "ACCEPTED" }));
});

test("a client rejects an accepted record, once", async () => {
  const { reader, accept, submit } = await newProgram(app);
  const { id: recordId } = await accept();
  const rejected = {
    record: {
      status: "REJECTED",
      rejectedBy: "CLIENT",
      firstPass: false,
      document: null,
      reworkDueAt: expect.any(String),
    },
  };
  expect(await reader.rejectRlhfRecord({ recordId, reason: "Too vague" })).toMatchObject(rejected);
  expect(await reader.rejectRlhfRecord({ recordId, reason: "Too vague" })).toMatchObject(rejected);
  expect(await codesOf(reader.rejectRlhfRecord({ recordId, reason: "Wrong" }))).toEqual([
    "ALREADY_SETTLED",
  ]);
  expect(await reader.rlhfRecord({ id: recordId })).toBeNull();
  expect(
    await codesOf(
      reader.rejectRlhfRecord({ recordId: (await submit(unverified())).id, reason: "Wrong" }),
    ),
  ).toEqual(["NOT_FOUND"]);
});

describe("a pinned protocol", () => {
  const pinned = (changes: Record<string, unknown>) =>
    publish(app, edit(SECOND_ANNOTATOR, changes));
  const FIELDS = "/nodes/0/rubric/response_schema/properties";

  test.each([
    ["subject_kind", single],
    [
      "campaign_reviewers",
      edit(SECOND_ANNOTATOR, { "/nodes/0/reviewers/eligibility": { rule: "any_participant" } }),
    ],
    ["submitter_identity", edit(SECOND_ANNOTATOR, { "/nodes/2/visibility/hidden": [] })],
    ["response_schema", edit(SECOND_ANNOTATOR, { [`${FIELDS}/description`]: { type: "string" } })],
  ])("must keep its %s", async (what, document) => {
    const input = { slug: unique("program"), protocol: await publish(app, document) };
    expect((await app.operator.createRlhfProgram({ input })).userErrors).toContainEqual(
      expect.objectContaining({ path: "/protocol", message: expect.stringContaining(what) }),
    );
  });

  test("rejects the record when it ends unresolved", async () => {
    const protocol = await pinned({
      "/nodes": SECOND_ANNOTATOR.nodes.slice(0, 2),
      "/output": "second_call",
      [`${FIELDS}/verdict/title`]: "Your call",
    });
    const { submit, annotate } = await newProgram(app, { protocol });
    expect(await annotate((await submit(unverified())).id, verdict("unsure"))).toMatchObject({
      status: "REJECTED",
      rejectionReason: expect.stringContaining("no decision"),
    });
  });

  test("cannot let a model tick the checklist", async () => {
    api.respond = (call) => judge(call, verdict("accept").response);
    const protocol = await pinned({
      "/nodes/0/reviewers": { kind: "agent", count: 1, allowed: [OPUS] },
    });
    const { submit, read } = await newProgram(app, { protocol, secondAnnotatorRate: 1 });
    const ids = [(await submit(draft({ redaction: undefined }))).id, (await submit()).id];
    await eventually(async () =>
      expect(await Promise.all(ids.map(read))).toMatchObject([
        { status: "REJECTED", rejectionReason: expect.stringContaining("No person") },
        { status: "ACCEPTED", agreement: "NOT_REVIEWED" },
      ]),
    );
  });

  test("takes agreement from its first node, whoever answers first", async () => {
    const [second, call] = SECOND_ANNOTATOR.nodes;
    const nodes = [
      second,
      { ...second, id: "third" },
      call,
      { ...call, id: "third_call", inputs: ["third"] },
      { ...SECOND_ANNOTATOR.nodes[4], inputs: ["second_call", "third_call"] },
    ];
    const { annotator, adjudicator, submit, annotate } = await newProgram(app, {
      protocol: await pinned({ "/nodes": nodes }),
    });
    const { id, reviewProcess } = await submit(unverified());
    await review(adjudicator, reviewProcess!.id, verdict("accept"), "third");
    expect(await annotate(id)).toMatchObject({
      status: "ACCEPTED",
      secondReviewer: { id: annotator.id },
    });
  });

  test("still recognizes the assistance that it lists", async () => {
    const protocol = await pinned({
      "/nodes/0/reviewers/assistance": { required: true, allowed: [OPUS] },
    });
    const { annotator, submit } = await newProgram(app, { protocol, removeTerms: [OPUS.provider] });
    const { reviewProcess } = await submit(unverified());
    expect(
      await review(
        annotator,
        reviewProcess!.id,
        { ...verdict("accept"), assistance: OPUS },
        "second",
      ),
    ).toMatchObject({ assistance: OPUS });
  });

  test("stalls new records once it is yanked", async () => {
    const protocol = await pinned({});
    const { program, manager, submit, annotate } = await newProgram(app, { protocol });
    await ok(app.operator.yankProtocol({ protocol }));
    const { id: recordId, stalled } = await submit(unverified());
    expect(stalled).toBe(true);
    expect(await codesOf(manager.restartRlhfReview({ recordId }))).toEqual(["PROTOCOL_YANKED"]);
    await ok(app.operator.updateRlhfProgram({ input: { program, protocol: "second-annotator" } }));
    await ok(manager.restartRlhfReview({ recordId }));
    expect(await annotate(recordId)).toMatchObject({ status: "ACCEPTED" });
  });
});
