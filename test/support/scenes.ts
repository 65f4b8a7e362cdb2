/** The set-up that most tests share, all of it through the API. */
import type { CreateSubjectInput, RespondInput } from "../../src/client/generated/graphql.js";
import { single } from "../engine/language/documents.js";
import type { Actor, Deployment } from "./deployment.js";

let made = 0;
export const unique = (name: string): string => `${name}-${++made}`;

type Accepted<Payload> = { [Key in keyof Payload]: NonNullable<Payload[Key]> };

/** The payload of a mutation that must not be refused. */
export async function ok<Payload extends { userErrors: unknown[] }>(
  sending: Promise<Payload> | Payload,
): Promise<Accepted<Payload>> {
  const payload = await sending;
  if (payload.userErrors.length > 0)
    throw new Error(`Refused: ${JSON.stringify(payload.userErrors)}`);
  return payload as Accepted<Payload>;
}

export const codesOf = async (
  sending: Promise<{ userErrors: { code: string }[] }>,
): Promise<string[]> => (await sending).userErrors.map(({ code }) => code);

export async function newUser(app: Deployment, name = "user"): Promise<Actor> {
  const { user, token } = await ok(app.operator.createUser({ input: { handle: unique(name) } }));
  return app.actor(token, user.id, user.handle);
}

export async function newReviewer(app: Deployment, campaign: string): Promise<Actor> {
  const reviewer = await newUser(app, "reviewer");
  await ok(app.operator.nameCampaignReviewer({ campaign, userId: reviewer.id }));
  return reviewer;
}

export async function publish(app: Deployment, document: unknown): Promise<string> {
  return (await ok(app.operator.publishProtocol({ input: { slug: unique("protocol"), document } })))
    .protocol.id;
}

/** A campaign with its own protocol, submitter and reviewers. */
export async function newCampaign(
  app: Deployment,
  { document = single as unknown, reviewers = 1, isPublic = false } = {},
) {
  const campaign = unique("campaign");
  await ok(app.operator.createCampaign({ input: { slug: campaign, public: isPublic } }));
  const protocol = await publish(app, document);
  const submitter = await newUser(app, "submitter");

  async function submit(input: Partial<CreateSubjectInput> = {}) {
    return (
      await ok(submitter.createSubject({ input: { title: unique("subject"), campaign, ...input } }))
    ).subject;
  }

  /** Submits a subject and starts its review. */
  async function start(input: Partial<CreateSubjectInput> = {}, distinctReviewers = false) {
    const subjectId = (await submit(input)).id;
    return (
      await ok(app.operator.startReview({ input: { protocol, subjectId, distinctReviewers } }))
    ).process;
  }

  const pool = await Promise.all(
    Array.from({ length: reviewers }, () => newReviewer(app, campaign)),
  );
  return {
    campaign,
    protocol,
    submitter,
    submit,
    start,
    reviewers: pool as [Actor, Actor, Actor, ...Actor[]],
  };
}

export const claim = async (reviewer: Actor, processId: string, nodeId = "review") =>
  (await ok(reviewer.claimSeat({ processId, nodeId }))).assignment;

export const ACCEPT = { response: { verdict: "accept" }, rationaleMd: "It holds." };
export const REJECT = { response: { verdict: "reject" }, rationaleMd: "It does not hold." };

/** Claims a seat and responds. */
export async function review(
  reviewer: Actor,
  processId: string,
  answer: Omit<RespondInput, "assignmentId"> = ACCEPT,
  nodeId = "review",
) {
  const { id: assignmentId } = await claim(reviewer, processId, nodeId);
  return (await ok(reviewer.respondToAssignment({ input: { assignmentId, ...answer } })))
    .assignment;
}
