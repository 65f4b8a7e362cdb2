import { expect, test } from "vitest";
import { SeatEventsDocument } from "../../src/client/generated/graphql.js";
import { MINUTE } from "../support/clock.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { documentOf, escalation, panel, reviewNode, vote } from "../support/documents.js";
import {
  ACCEPT,
  claim,
  codesOf,
  newCampaign,
  newUser,
  ok,
  publish,
  REJECT,
  review,
  unique,
} from "../support/scenes.js";

const app = useDeployment({ instances: 2 });

async function newOrganization(...members: Actor[]) {
  const { organization } = await ok(
    app.operator.createOrganization({ input: { slug: unique("org") } }),
  );
  for (const { id: userId } of members)
    await ok(app.operator.addOrganizationMember({ organizationId: organization.id, userId }));
  return organization.id;
}

const RULES = [
  "any_participant",
  "campaign_reviewers",
  "organization_members",
  "named_users",
] as const;
const CONFLICTS = [null, { exclude_submitter: false }, { exclude_submitter_organization: true }];

test.each(RULES.flatMap((rule) => CONFLICTS.map((conflicts) => [rule, conflicts] as const)))(
  "the list, the subscription and the claim agree under %s with conflicts %j",
  async (rule, conflicts) => {
    const { campaign, reviewers, submitter, submit } = await newCampaign(app, { reviewers: 2 });
    const [insider, colleague] = reviewers;
    const outsider = await newUser(app);
    const firstParty = { ...app.operator, id: (await app.operator.me())!.id };
    const people = { insider, colleague, submitter, outsider, firstParty };
    const pool = [insider, colleague, submitter, firstParty];
    for (const { id: userId } of pool)
      await ok(app.operator.nameCampaignReviewer({ campaign, userId }));
    const eligibility = {
      rule,
      ...(rule === "organization_members" && { organization_id: await newOrganization(...pool) }),
      ...(rule === "named_users" && { user_ids: pool.map(({ id }) => id) }),
    };
    const protocol = await publish(
      app,
      panel(5, { "/reviewers/eligibility": eligibility, "/conflicts": conflicts }),
    );
    const subjectId = (
      await submit({ organizationId: await newOrganization(submitter, colleague) })
    ).id;
    const after = await insider.eventCursor();
    const processId = (await ok(app.operator.startReview({ input: { protocol, subjectId } })))
      .process.id;
    const elsewhere = await newOrganization();

    const refusals: Record<string, string | undefined> = {};
    for (const [name, person] of Object.entries(people)) {
      const listed = (await person.openSeats({ campaign })).nodes.length === 1;
      const [refusal] = await codesOf(person.claimSeat({ processId, nodeId: "review" }));
      // Joining something sends a RESYNC, which marks the end of what they were sent.
      await ok(
        app.operator.addOrganizationMember({ organizationId: elsewhere, userId: person.id }),
      );
      const first = await (
        await app.on(1, person).subscribe(SeatEventsDocument, { campaign, after })
      ).next();
      expect([name, listed, first.kind]).toEqual([name, !refusal, refusal ? "RESYNC" : "OPENED"]);
      refusals[name] = refusal;
    }

    expect(refusals).toEqual({
      insider: undefined,
      colleague: conflicts?.exclude_submitter_organization ? "CONFLICT_OF_INTEREST" : undefined,
      submitter: conflicts?.exclude_submitter === false ? undefined : "CONFLICT_OF_INTEREST",
      outsider: rule === "any_participant" ? undefined : "NOT_FOUND",
      firstParty: "NOT_ELIGIBLE",
    });
  },
);

test("an empty answer says whether seats are held by others or there are none", async () => {
  const {
    campaign,
    reviewers: [holder, other],
    start,
  } = await newCampaign(app, { reviewers: 2 });
  const answers = async (reviewer: Actor) => [
    (await reviewer.openSeats({ campaign })).emptyReason,
    (await reviewer.claimNextSeat({ campaign })).userErrors[0]?.message,
  ];
  const none = ["NONE", expect.stringContaining("no seats")];
  expect(await answers(other)).toEqual(none);

  const { id } = await start();
  expect((await other.openSeats({ campaign })).emptyReason).toBeNull();
  await claim(holder, id);
  expect(await answers(other)).toEqual([
    "HELD_BY_OTHERS",
    expect.stringContaining("held by another"),
  ]);
  expect(await answers(holder)).toEqual(none);

  await review(holder, id);
  expect(await answers(other)).toEqual(none);
});

test("seats come by due time and then priority, in the list and to claimNextSeat", async () => {
  const {
    campaign,
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  async function startWith(priority: number) {
    const problem = unique("problem");
    await ok(
      app.operator.createProblem({
        input: { campaign, slug: problem, title: "A problem", priority },
      }),
    );
    return { problem, id: (await start({ problem })).id };
  }
  const oldest = await startWith(-5);
  app.clock.advance(MINUTE);
  const [low, high, raised] = [await startWith(0), await startWith(7), await startWith(1)];
  await ok(app.operator.updateProblem({ input: { problem: raised.problem, priority: 9 } }));
  const order = [oldest.id, raised.id, high.id, low.id];

  const first = await reviewer.openSeats({ campaign, first: 2 });
  const second = await reviewer.openSeats({ campaign, first: 2, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...second.nodes].map(({ processId }) => processId)).toEqual(order);
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  expect((await reviewer.openSeats({ problem: high.problem })).nodes).toMatchObject([
    { processId: high.id, priority: 7, campaign, holdMinutes: 120, requiredFields: ["verdict"] },
  ]);
  for (const id of order)
    expect((await ok(reviewer.claimNextSeat({ campaign }))).assignment.processId).toBe(id);
});

test("a claim on a node that has no seats says why", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app, { document: escalation() });
  const { id: processId } = await start();
  expect(await codesOf(reviewer.claimSeat({ processId, nodeId: "expert" }))).toEqual([
    "NO_SEAT_OPEN",
  ]);
  expect(await codesOf(reviewer.claimSeat({ processId, nodeId: "vote" }))).toEqual(["NOT_FOUND"]);
  expect(await codesOf(reviewer.claimSeat({ processId: "rpr_0", nodeId: "review" }))).toEqual([
    "NOT_FOUND",
  ]);
});

test.each([false, true])(
  "sitting on a later node too, with distinctReviewers: %s",
  async (distinct) => {
    const { campaign, reviewers, start } = await newCampaign(app, {
      document: escalation(),
      reviewers: 2,
    });
    const { id: processId } = await start({}, distinct);
    await review(reviewers[0], processId, ACCEPT);
    await review(reviewers[1], processId, REJECT);
    expect((await reviewers[0].openSeats({ campaign })).nodes).toHaveLength(distinct ? 0 : 1);
    expect(await codesOf(reviewers[0].claimSeat({ processId, nodeId: "expert" }))).toEqual(
      distinct ? ["CONFLICT_OF_INTEREST"] : [],
    );
  },
);

test("with distinctReviewers, a hold bars a parallel node until it is given back", async () => {
  const either = { id: "decision", type: "reduce", op: "coalesce", inputs: ["a", "b"] };
  const document = documentOf(
    reviewNode("review"),
    reviewNode("second"),
    vote("a", "review"),
    vote("b", "second"),
    either,
  );
  const {
    campaign,
    reviewers: [reviewer],
    start,
  } = await newCampaign(app, { document });
  const { id: processId } = await start({}, true);
  const events = await reviewer.subscribe(SeatEventsDocument, { campaign });

  const held = await claim(reviewer, processId);
  expect(await events.take(2)).toMatchObject([{ kind: "TAKEN" }, { kind: "RESYNC" }]);
  expect((await reviewer.openSeats({ campaign })).nodes).toEqual([]);
  expect(await codesOf(reviewer.claimSeat({ processId, nodeId: "second" }))).toEqual([
    "CONFLICT_OF_INTEREST",
  ]);

  await ok(reviewer.releaseAssignment({ assignmentId: held.id }));
  await claim(reviewer, processId, "second");
});

test("naming a reviewer shows them open seats, with one RESYNC however often it is sent", async () => {
  const { campaign, start } = await newCampaign(app);
  await start();
  const user = await newUser(app);
  const events = await app.on(1, user).subscribe(SeatEventsDocument, { campaign });

  await ok(app.operator.nameCampaignReviewer({ campaign, userId: user.id }));
  await ok(app.operator.nameCampaignReviewer({ campaign, userId: user.id }));

  expect((await app.on(1, user).openSeats({ campaign })).nodes).toHaveLength(1);
  expect(await events.next()).toMatchObject({ kind: "RESYNC", seat: null });
  const { id } = await start();
  expect(await events.next()).toMatchObject({ kind: "OPENED", seat: { processId: id } });
});

test.each(["campaign", "organization"])(
  "removal from the %s releases holds and ends materials, and judgments stay",
  async (from) => {
    const {
      campaign,
      reviewers: [reviewer, other],
      submit,
    } = await newCampaign(app, { reviewers: 2 });
    const organizationId = await newOrganization(reviewer, other);
    const byOrganization = {
      "/reviewers/eligibility": { rule: "organization_members", organization_id: organizationId },
    };
    const protocol = await publish(app, panel(1, from === "campaign" ? {} : byOrganization));
    const subject = await submit({
      artifacts: [{ filename: "a", mediaType: "text/plain", text: "a" }],
    });
    const start = async () =>
      (await ok(app.operator.startReview({ input: { protocol, subjectId: subject.id } }))).process
        .id;
    const completed = await review(reviewer, await start());
    const held = await claim(reviewer, await start());
    const download = async () => (await reviewer.fetch(subject.artifacts![0]!.url)).status;
    expect(await download()).toBe(200);
    const [own, pool] = [
      await app.on(1, reviewer).subscribe(SeatEventsDocument, { campaign }),
      await other.subscribe(SeatEventsDocument, { campaign }),
    ];

    const userId = reviewer.id;
    if (from === "campaign") await ok(app.operator.removeCampaignReviewer({ campaign, userId }));
    else await ok(app.operator.removeOrganizationMember({ organizationId, userId }));

    expect(await own.next()).toMatchObject({ kind: "RESYNC" });
    expect(await pool.next()).toMatchObject({ kind: "REOPENED" });
    expect(await download()).toBe(404);
    expect(await reviewer.reviewAssignment({ id: held.id })).toMatchObject({
      expiryCause: "INELIGIBLE",
      bundle: null,
    });
    expect(await reviewer.reviewAssignment({ id: completed.id })).toMatchObject({
      judgment: ACCEPT,
      bundle: null,
    });
    expect(
      await codesOf(reviewer.claimSeat({ processId: held.processId, nodeId: "review" })),
    ).toEqual(["NOT_ELIGIBLE"]);
  },
);

test("disabling a user releases their holds and ends their subscriptions on every instance", async () => {
  const {
    campaign,
    reviewers: [reviewer, other],
    start,
  } = await newCampaign(app, { reviewers: 2 });
  const socket = await app.on(1, reviewer).subscribe(SeatEventsDocument, { campaign }, "ws");
  const stream = await app.on(1, reviewer).subscribe(SeatEventsDocument, { campaign }, "sse");
  const opened = Promise.all([socket.take(2), stream.take(2)]);
  const { id } = await start();
  await claim(reviewer, id);
  await opened;

  await ok(app.operator.updateUser({ input: { userId: reviewer.id, disabled: true } }));

  await expect(socket.next()).rejects.toMatchObject({
    code: expect.toBeOneOf([4403, "UNAUTHENTICATED"]),
  });
  await expect(stream.next()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await expect(reviewer.me()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await claim(other, id);

  await ok(app.operator.updateUser({ input: { userId: reviewer.id, disabled: false } }));
  expect(await reviewer.me()).toMatchObject({ disabled: false });
});
