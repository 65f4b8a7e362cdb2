import { expect, test } from "vitest";
import {
  HoldExpiredDocument,
  ProcessEventsDocument,
  SeatEventsDocument,
} from "../../src/client/generated/graphql.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { escalation, panel } from "../support/documents.js";
import {
  ACCEPT,
  claim,
  newCampaign,
  newUser,
  ok,
  publish,
  REJECT,
  review,
  unique,
} from "../support/scenes.js";

const app = useDeployment();

const HIDDEN = ["submitter_identity", "submitter_organization", "attempt_notes"];
const artifacts = [{ filename: "a.txt", mediaType: "text/plain", text: "Evidence" }];

/** All that a viewer gets from every query, event and refusal about a process, as text. */
async function everythingSeenBy(viewer: Actor, id: string, after: string) {
  const { subject, nodeResults } = (await app.operator.reviewProcess({ id }))!;
  const campaign = subject.campaign!.slug;
  const others = nodeResults
    .flatMap(({ assignments }) => assignments)
    .filter(({ reviewer }) => reviewer?.id !== viewer.id);
  const changes = await viewer.subscribe(ProcessEventsDocument, { processId: id, after });
  const replies = await Promise.allSettled([
    changes.take(3),
    viewer.reviewProcess({ id }),
    viewer.processRecord({ id }),
    viewer.reviewProcesses({ campaign }),
    viewer.reviewProcesses({ subjectId: subject.id }),
    viewer.reviewAssignments({ campaign }),
    viewer.myAssignments(),
    viewer.openSeats(),
    viewer.getSubject({ id: subject.id }),
    viewer.subjects({ campaign }),
    viewer.updateSubject({ input: { subjectId: subject.id } }),
    viewer.claimSeat({ processId: id, nodeId: "decision" }),
    ...others.flatMap(({ id: assignmentId }) => [
      viewer.reviewAssignment({ id: assignmentId }),
      viewer.graphql(`{ reviewAssignment(id: "${assignmentId}") { record } }`),
      viewer.respondToAssignment({ input: { assignmentId, ...REJECT } }),
      viewer.declineAssignment({ assignmentId }),
    ]),
  ]);
  return JSON.stringify(
    replies.map((reply) => (reply.status === "fulfilled" ? reply.value : String(reply.reason))),
  );
}

test.each([false, true])(
  "a marker and a hidden submitter reach no blinded viewer (public: %s)",
  async (isPublic) => {
    const document = panel(3, { "/visibility": { hidden: HIDDEN } });
    const { campaign, reviewers, submitter, start } = await newCampaign(app, {
      document,
      reviewers: 5,
      isPublic,
    });
    const [author, holder, bystander, decliner, promoted] = reviewers;
    const { secret } = await ok(
      app.operator.createToken({
        input: { userId: promoted!.id, scopes: ["OPERATE", "CONTRIBUTE"] },
      }),
    );
    const { organization } = await ok(
      app.operator.createOrganization({ input: { slug: unique("hidden-org") } }),
    );
    await ok(
      app.operator.addOrganizationMember({ organizationId: organization.id, userId: submitter.id }),
    );
    const after = await author.eventCursor();
    const { id } = await start({
      artifacts,
      notes: "HIDDEN-NOTES",
      organizationId: organization.id,
    });

    const { resourceUri } = (await claim(author, id)).bundle!.materials[0]!;
    await review(author, id, {
      ...ACCEPT,
      rationaleMd: "MARKER",
      citations: [{ resourceUri, quote: "MARKER" }],
      assistance: { provider: "MARKER", model: "MARKER" },
    });
    await ok(
      decliner!.declineAssignment({
        assignmentId: (await claim(decliner!, id)).id,
        reason: "MARKER",
      }),
    );
    const held = await claim(holder, id);

    const secrets = [
      "MARKER",
      "HIDDEN-NOTES",
      submitter.handle,
      submitter.id,
      organization.slug,
      organization.id,
    ];
    const leaksIn = (seen: string) => secrets.filter((text) => seen.includes(text));
    const viewers = [
      holder,
      bystander,
      app.actor(secret, promoted!.id),
      ...(isPublic ? [app.anonymous, await newUser(app)] : []),
    ];
    for (const viewer of viewers) {
      const seen = await everythingSeenBy(viewer, id, after);
      expect(seen).toContain(id);
      expect(leaksIn(seen)).toEqual([]);
    }
    // The same sweep finds all of it for those who may see it.
    expect(leaksIn(await everythingSeenBy(app.operator, id, after))).toEqual(secrets);

    const seats = await bystander.subscribe(SeatEventsDocument, { campaign, after });
    const expiries = await holder.subscribe(HoldExpiredDocument);
    app.clock.set(held.holdUntil!);
    expect(leaksIn(JSON.stringify([held, await seats.take(6), await expiries.next()]))).toEqual([]);
  },
);

test("a judgment is its author's alone until its node completes", async () => {
  const {
    reviewers: [first, second],
    submitter,
    start,
  } = await newCampaign(app, { document: panel(2), reviewers: 2 });
  const { id } = await start();
  const own = await review(first, id);
  const judgments = () =>
    Promise.all(
      [first, second, submitter, app.operator].map(
        async (viewer) => (await viewer.reviewAssignment({ id: own.id }))!.judgment,
      ),
    );
  expect(await judgments()).toMatchObject([ACCEPT, null, null, null]);

  const held = await claim(second, id);
  expect(held.bundle!.priorReviews).toEqual([]);
  expect(held.independenceGroup).not.toBe(own.independenceGroup);
  await review(second, id);
  expect(await judgments()).toMatchObject([ACCEPT, ACCEPT, ACCEPT, ACCEPT]);
  expect((await second.reviewAssignment({ id: own.id }))!.bundle).toBeNull();
});

test("on a node that is not independent, a bundle has the responses completed before the claim", async () => {
  const document = panel(3, { "/reviewers/independent": false });
  const {
    reviewers: [first, early, late],
    start,
  } = await newCampaign(app, { document, reviewers: 3 });
  const { id } = await start();
  const before = await claim(early, id);
  await review(first, id);
  const since = await claim(late, id);

  expect(since.bundle!.priorReviews).toMatchObject([{ nodeId: "review", judgment: ACCEPT }]);
  expect((await early.reviewAssignment({ id: before.id }))!.bundle!.priorReviews).toEqual([]);
  expect(since.independenceGroup).toBe(before.independenceGroup);
});

const scored = [
  { ...ACCEPT, confidence: 0.9 },
  { ...REJECT, confidence: 0.8 },
];
const reasonsOnly = scored.map(({ rationaleMd }) => ({
  rationaleMd,
  response: null,
  confidence: null,
}));

test.each([
  [{}, [], null],
  [{ prior_nodes: ["review"] }, scored, null],
  [{ prior_nodes: ["vote"] }, [], { outcome: "UNRESOLVED" }],
  [{ prior_nodes: ["review", "vote"], hidden: ["prior_scores"] }, reasonsOnly, null],
])(
  "visibility %j grants the same in the bundle and on the record",
  async (visibility, judgments, reduction) => {
    const { reviewers, start } = await newCampaign(app, {
      document: escalation({ "/visibility": visibility }),
      reviewers: 3,
    });
    const { id } = await start();
    await review(reviewers[0], id, scored[0]);
    await review(reviewers[1], id, scored[1]);
    const expert = reviewers[2];

    const { nodeResults } = (await expert.reviewProcess({ id }))!;
    expect(nodeResults[0]!.assignments.flatMap(({ judgment }) => judgment ?? [])).toMatchObject(
      judgments,
    );
    expect(nodeResults[1]).toMatchObject({ status: "COMPLETED", reduction });
    const { bundle } = await claim(expert, id, "expert");
    expect(bundle!.priorReviews.map(({ judgment }) => judgment)).toMatchObject(judgments);
    expect(bundle!.priorReductions).toMatchObject(reduction ? [{ nodeId: "vote", reduction }] : []);

    await review(expert, id, ACCEPT, "expert");
    expect(await expert.reviewProcess({ id })).toMatchObject({ blinded: false, outcome: "ACCEPT" });
  },
);

test.each([
  ["submitter_identity", "submitter"],
  ["submitter_organization", "organization"],
  ["attempt_notes", "notes"],
])("%s hides the %s and nothing else", async (hidden, field) => {
  const { reviewers, submitter, start } = await newCampaign(app, {
    document: panel(1, { "/visibility": { hidden: [hidden] } }),
  });
  const organizationId = (
    await ok(app.operator.createOrganization({ input: { slug: unique("org") } }))
  ).organization.id;
  await ok(app.operator.addOrganizationMember({ organizationId, userId: submitter.id }));
  const { id } = await start({ summary: "Summary", notes: "Notes", organizationId });
  const expected = {
    summary: "Summary",
    notes: "Notes",
    submitter: { id: submitter.id },
    organization: { id: organizationId },
    [field]: null,
  };
  expect((await claim(reviewers[0], id)).bundle!.subject).toMatchObject(expected);
  expect((await reviewers[0].reviewProcess({ id }))!.subject).toMatchObject(expected);
});

test.each([false, true])(
  "a second review blinds the subject's first, filters too (public: %s)",
  async (isPublic) => {
    const {
      reviewers: [first, second],
      submitter,
      start,
    } = await newCampaign(app, { reviewers: 2, isPublic });
    const { id, subject } = await start();
    await ok(second.releaseAssignment({ assignmentId: (await claim(second, id)).id }));
    await review(first, id);
    const viewer = isPublic ? await newUser(app) : second;
    const accepted = async () =>
      (await viewer.reviewProcesses({ subjectId: subject.id, outcome: "ACCEPT" })).nodes;
    expect(await accepted()).toHaveLength(1);

    const protocol = await publish(app, panel(1, { "/visibility": { hidden: HIDDEN } }));
    const again = (
      await ok(app.operator.startReview({ input: { protocol, subjectId: subject.id } }))
    ).process;

    expect(await viewer.reviewProcess({ id })).toMatchObject({
      status: "FINISHED",
      blinded: true,
      outcome: null,
      subject: { submitter: null },
      nodeResults: [
        { assignments: [{}, { judgment: null }] },
        { status: "COMPLETED", reduction: null },
      ],
    });
    expect(
      await viewer.reviewProcesses({ subjectId: subject.id, outcome: "ACCEPT", first: 0 }),
    ).toEqual(await viewer.reviewProcesses({ subjectId: subject.id, outcome: "REJECT", first: 0 }));
    expect(await accepted()).toEqual([]);
    expect(await submitter.reviewProcess({ id })).toMatchObject({ outcome: "ACCEPT" });

    await review(second, again.id, REJECT);
    expect(await accepted()).toMatchObject([{ id, subject: { submitter: { id: submitter.id } } }]);
  },
);

test("a private process reads as not found to everyone else", async () => {
  const { campaign, reviewers, start } = await newCampaign(app);
  const { id, subject } = await start();
  const held = await claim(reviewers[0], id);
  const outsider = await newUser(app);
  for (const viewer of [outsider, app.anonymous]) {
    expect(await viewer.reviewProcess({ id })).toBeNull();
    expect(await viewer.reviewAssignment({ id: held.id })).toBeNull();
    await expect(
      (await viewer.subscribe(ProcessEventsDocument, { processId: id })).next(),
    ).rejects.toMatchObject({ code: "NOT_FOUND" });
  }
  expect(await outsider.getSubject({ id: subject.id })).toBeNull();
  expect((await outsider.reviewProcesses({ campaign })).nodes).toEqual([]);

  await ok(app.operator.updateCampaign({ input: { campaign, public: true } }));
  expect(await app.anonymous.reviewProcess({ id })).toMatchObject({ id });
});
