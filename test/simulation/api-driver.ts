/** Drives a real deployment through GraphQL. Hosted nodes are left to the engine's run. */
import { audit } from "../../src/engine/audit.js";
import type { Actor, Deployment } from "../support/deployment.js";
import { newUser, ok, publish, unique } from "../support/scenes.js";

const instant = (text: string | null) => text && Date.parse(text);

const judgmentOf = ({ response, rationaleMd, confidence }: any) => ({
  response,
  rationale_md: rationaleMd,
  confidence,
});

const attributionOf = ({ submitter, organization, notes }: any) => ({
  submitterId: submitter?.id,
  organizationId: organization?.id,
  notes,
});

const processOf = (record: any) => ({
  status: record.status,
  outcome: record.outcome,
  inconclusiveReason: record.inconclusive_reason,
  nodes: record.node_results.map(({ node_id, status, deadline, reduction }: any) => ({
    nodeId: node_id,
    status,
    deadline: instant(deadline),
    reduction,
  })),
  assignments: record.assignments.map((assignment: any) => ({
    id: assignment.id,
    nodeId: assignment.node_id,
    status: assignment.status,
    reviewerId: assignment.reviewer_id,
    holdUntil: instant(assignment.hold_until),
    judgment: assignment,
  })),
});

const VIEW = `query ($id: ID!) {
  reviewProcess(id: $id) { record subject { notes submitter { id } organization { id } } }
}`;

export class ApiDriver {
  private readonly actors = new Map<string | null, Actor>();
  private campaign = { id: "", slug: "" };
  private subjectId = "";
  private processIds: string[] = [];
  private requests = 0;

  constructor(private readonly app: Deployment) {}

  replayCommand = (seed: number) => `npx vitest run test/simulation/api -t "seed ${seed}$"`;

  /** Requests go to each instance in turn. */
  private as({ id }: { id: string | null }) {
    return this.app.on(this.requests++, this.actors.get(id)!);
  }

  async cast() {
    const { app } = this;
    const { operator } = app;
    const users = await Promise.all(Array.from({ length: 6 }, () => newUser(app)));
    const organizations = await Promise.all(
      [0, 1].map(() => ok(operator.createOrganization({ input: { slug: unique("org") } }))),
    );
    const slug = unique("campaign");
    this.campaign = (await ok(operator.createCampaign({ input: { slug } }))).campaign;
    const firstPartyId = (await operator.graphql("{ me { id } }")).data.me.id;
    for (const user of users) this.actors.set(user.id, user);
    this.actors.set(firstPartyId, operator).set(null, app.anonymous);
    return {
      userIds: users.map(({ id }) => id),
      organizationIds: organizations.map(({ organization }) => organization.id),
      campaignId: this.campaign.id,
      firstPartyId,
      hosted: false,
      now: app.clock.now(),
    };
  }

  async start({ users, subject, document, reviews }: any) {
    const { operator } = this.app;
    const campaign = this.campaign.slug;
    for (const user of users) {
      for (const group of user.groups) await ok(this.membership(user.id, group, true));
    }
    await ok(operator.updateCampaign({ input: { campaign, public: subject.public } }));
    const { submitterId, organizationId } = subject;
    const input = { title: "Subject", notes: "Notes", campaign, submitterId, organizationId };
    this.subjectId = (await ok(operator.createSubject({ input }))).subject.id;
    const terms = { protocol: await publish(this.app, document), subjectId: this.subjectId };
    for (const { index, distinctReviewers } of reviews) {
      const started = await ok(operator.startReview({ input: { ...terms, distinctReviewers } }));
      this.processIds[index] = started.process.id;
    }
  }

  private membership(userId: string, group: string, joins: boolean): Promise<any> {
    const { operator } = this.app;
    if (group === this.campaign.id) {
      const change = joins ? operator.nameCampaignReviewer : operator.removeCampaignReviewer;
      return change({ campaign: this.campaign.slug, userId });
    }
    const change = joins ? operator.addOrganizationMember : operator.removeOrganizationMember;
    return change({ organizationId: group, userId });
  }

  /** Half of the time the timers are late, and otherwise they race the request. */
  async perform(action: any, now: number) {
    this.app.clock[now % 2 ? "set" : "setSilently"](now);
    return (await this.send(action))?.userErrors[0]?.code;
  }

  private async send({ type, review, node, claim, user, group, to, answer }: any) {
    const { operator } = this.app;
    const [processId, assignmentId] = [this.processIds[review?.index]!, claim?.id];
    const requests = {
      wait: () => undefined,
      claim: () => this.as(user).claimSeat({ processId, nodeId: node.id }),
      respond: () =>
        this.as(claim.user).respondToAssignment({ input: { assignmentId, ...answer } }),
      decline: () => this.as(claim.user).declineAssignment({ assignmentId }),
      release: () => this.as(claim.user).releaseAssignment({ assignmentId }),
      cancel: () => operator.cancelReview({ processId }),
      withdraw: () => operator.withdrawSubject({ subjectId: this.subjectId }),
      membership: () => this.membership(user.id, group, to),
      disable: () => operator.updateUser({ input: { userId: user.id, disabled: to } }),
    };
    return requests[type]();
  }

  private async read(actor: Actor, index: number) {
    return (await actor.request<any>(VIEW, { id: this.processIds[index] })).reviewProcess;
  }

  /** Without judgments, which even an operator is shown only in time. `view` covers them. */
  async observe({ index }: any) {
    const process = processOf((await this.read(this.app.operator, index)).record);
    for (const assignment of process.assignments) delete assignment.judgment;
    return { process };
  }

  async view({ index }: any, viewer: any) {
    const found = await this.read(this.as(viewer), index);
    return found && { process: processOf(found.record), subject: attributionOf(found.subject) };
  }

  async bundle(_: unknown, { id, user }: any) {
    const { bundle } = (await this.as(user).reviewAssignment({ id }))!;
    if (!bundle) return null;
    const priorReviews = bundle.priorReviews.map(({ nodeId, judgment }) => ({
      nodeId,
      judgment: judgmentOf(judgment),
    }));
    return { ...bundle, subject: attributionOf(bundle.subject), priorReviews };
  }

  async replay({ index }: any) {
    const { record } = await this.read(this.app.operator, index);
    const result = audit(record);
    if (result.verdict !== "confirmed") return JSON.stringify(result);
    return record.outcome ?? record.inconclusive_reason;
  }
}
