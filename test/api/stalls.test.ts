import { expect, test } from "vitest";
import { HOUR } from "../support/clock.js";
import { type Deployment, deploy, useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { hosted, startHosted } from "../support/hosted.js";
import { useMessagesApi } from "../support/messages-api.js";
import { claim, newCampaign, newReviewer, newUser, ok, unique } from "../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment();

const stallsOf = async (campaign: string, on: Deployment = app) =>
  (await on.operator.stalls({ campaign })).nodes.map(
    ({ reason, detail }) => `${reason}: ${detail}`,
  );

const NOBODY = "TOO_FEW_REVIEWERS: It has 1 open seat, and nobody may take one.";
const openTo = (eligibility: object, count = 1, changes = {}) =>
  panel(count, { "/reviewers/eligibility": eligibility, ...changes });

test("a node is stalled while it has more open seats than people who may take one", async () => {
  const { campaign, start, reviewers } = await newCampaign(app, { document: panel(2) });
  const { id } = await start();
  expect(await stallsOf(campaign)).toEqual([
    "TOO_FEW_REVIEWERS: It has 2 open seats, and only 1 user may take one.",
  ]);
  await claim(reviewers[0], id);
  expect(await stallsOf(campaign)).toEqual([NOBODY]);

  const second = await newReviewer(app, campaign);
  expect(await stallsOf(campaign)).toEqual([]);
  await ok(second.declineAssignment({ assignmentId: (await claim(second, id)).id }));
  expect(await stallsOf(campaign)).toEqual([NOBODY]);
  await ok(app.operator.cancelReview({ processId: id }));
  expect(await stallsOf(campaign)).toEqual([]);
});

test("the submitter, a disabled user and the first operator do not count", async () => {
  const [author, leaver] = [await newUser(app), await newUser(app)];
  const user_ids = [author.id, leaver.id, (await app.operator.me({}))!.id];
  const document = openTo({ rule: "named_users", user_ids });
  const { campaign, submit, protocol } = await newCampaign(app, { document });
  const { subject } = await ok(author.createSubject({ input: { title: "Mine", campaign } }));
  await ok(app.operator.startReview({ input: { protocol, subjectId: subject.id } }));
  await ok(app.operator.startReview({ input: { protocol, subjectId: (await submit()).id } }));
  expect(await stallsOf(campaign)).toEqual([]);
  await ok(app.operator.updateUser({ input: { userId: leaver.id, disabled: true } }));
  const { nodes } = await app.operator.stalls({ campaign });
  expect(nodes).toMatchObject([
    { nodeId: "review", eligibility: { user_ids }, process: { subject: { title: "Mine" } } },
  ]);
});

test("an organization's members count, and so does everyone, unless their organization is barred", async () => {
  const { organization } = await ok(
    app.operator.createOrganization({ input: { slug: unique("org") } }),
  );
  const organizationId = organization.id;
  const members = { rule: "organization_members", organization_id: organizationId };
  const conflicts = { "/conflicts": { exclude_submitter_organization: true } };
  const inside = await newCampaign(app, { document: openTo(members, 1, conflicts) });
  await inside.start();
  expect(await stallsOf(inside.campaign)).toEqual([NOBODY]);
  await ok(app.operator.addOrganizationMember({ organizationId, userId: (await newUser(app)).id }));
  expect(await stallsOf(inside.campaign)).toEqual([]);

  const open = await newCampaign(app, {
    document: openTo({ rule: "any_participant" }, 2, conflicts),
  });
  for (const { submitter, start } of [inside, open]) {
    await ok(app.operator.addOrganizationMember({ organizationId, userId: submitter.id }));
    await start({ organizationId });
  }
  expect(await stallsOf(inside.campaign)).toEqual([NOBODY]);
  expect(await stallsOf(open.campaign)).toEqual([]);
});

test("open seats are stalled near their deadline, and held ones are not", async () => {
  const { campaign, start, reviewers } = await newCampaign(app);
  const { id, nodeResults } = await start();
  app.clock.set(Date.parse(nodeResults[0]!.deadline!) - 25 * HOUR);
  expect(await stallsOf(campaign)).toEqual([]);
  expect((await app.operator.stalls({ campaign, dueWithinHours: 25 })).nodes).toHaveLength(1);
  app.clock.advance(HOUR);
  expect(await stallsOf(campaign)).toEqual([expect.stringMatching(/^DUE_SOON/)]);
  await claim(reviewers[0], id);
  expect(await stallsOf(campaign)).toEqual([]);
});

test("a hosted node with no key is listed once, until it ends", async () => {
  const { campaign, id } = await startHosted(app, hosted(3));
  expect(await stallsOf(campaign)).toEqual(["HOSTED_WAITING: ANTHROPIC_API_KEY is not set."]);
  await ok(app.operator.cancelReview({ processId: id }));
  expect(await stallsOf(campaign)).toEqual([]);
});

test("a hosted node is stalled while it backs off, and not while it is called", async () => {
  const keyed = await deploy({ env: api.env });
  let fail = () => {};
  const called = new Promise<void>((resolve) => {
    api.respond = () =>
      new Promise((reply) => {
        fail = () => reply({ status: 529, type: "overloaded_error" });
        resolve();
      });
  });
  const { campaign, putOffBy } = await startHosted(keyed);
  await called;
  expect(await stallsOf(campaign, keyed)).toEqual([]);
  fail();
  const reason = await putOffBy(1000);
  expect(await stallsOf(campaign, keyed)).toEqual([`HOSTED_WAITING: ${reason}`]);
});

test("a backlog in one pool hides no other, and pages go gravest first", async () => {
  const busy = await newCampaign(app);
  expect((await app.operator.stalls({})).partial).toBe(false);
  await Promise.all(Array.from({ length: 101 }, () => busy.start()));
  app.clock.advance(HOUR);
  const { id } = await (await newCampaign(app, { reviewers: 0 })).start();

  const all = await app.operator.stalls({ dueWithinHours: 8760, first: 1000 });
  expect(all.partial).toBe(true);
  // It is due last of all, and still comes before the whole backlog.
  const firstDueSoon = all.nodes.findIndex(({ reason }) => reason === "DUE_SOON");
  expect(all.nodes[firstDueSoon - 1]).toMatchObject({ process: { id } });
  const first = await app.operator.stalls({ dueWithinHours: 8760, first: 60 });
  const rest = await app.operator.stalls({ dueWithinHours: 8760, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...rest.nodes]).toEqual(all.nodes);
});

test("only operators may ask", async () => {
  await expect((await newUser(app)).stalls({})).rejects.toMatchObject({ code: "FORBIDDEN" });
});
