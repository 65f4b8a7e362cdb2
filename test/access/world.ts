/** A private campaign and a program with someone in every role, and one of everything in them. */
import { edit, single } from "../engine/language/documents.js";
import type { Deployment } from "../support/deployment.js";
import { serveOnLoopback } from "../support/loopback.js";
import { draft, newProgram } from "../support/rlhf.js";
import {
  claim,
  newCampaign,
  newReviewer,
  newUser,
  ok,
  publish,
  review,
  unique,
} from "../support/scenes.js";

export const FILE = { filename: "notes.txt", mediaType: "text/plain", text: "Notes" };

export type World = Awaited<ReturnType<typeof newWorld>>;

export async function newWorld(app: Deployment) {
  const { operator } = app;
  const scene = await newCampaign(app);
  // Every record is sampled, or chance would decide which of them have a review.
  const rlhf = await newProgram(app, { secondAnnotatorRate: 1 });
  const { campaign, submitter } = scene;
  const [reviewer] = scene.reviewers;
  const outsider = await newUser(app, "outsider");

  // It refuses every delivery, so that they stay listed.
  const { server, url: hook } = await serveOnLoopback((_, response) =>
    response.writeHead(503).end(),
  );
  server.unref();
  const newEndpoint = async (event: "RECORD_ACCEPTED" | "RECORD_REMOVED" = "RECORD_REMOVED") =>
    (await ok(operator.createWebhookEndpoint({ input: { url: hook, events: [event] } }))).endpoint
      .id;
  const endpointId = await newEndpoint("RECORD_ACCEPTED");

  const parameters = { reviewers: 1, pass_score: 3, purpose: "ranking" };
  const expanded = await ok(operator.expandTemplate({ template: "parallel_k_of_n", parameters }));
  const score = { "/nodes/0/rubric/response_schema/properties/score": { type: "number" } };
  const contest = await publish(app, edit(expanded.document as object, score));

  const start = async (protocol: string, subjectId: string) =>
    (await ok(operator.startReview({ input: { protocol, subjectId } }))).process.id;
  const held = async () => (await claim(reviewer, (await scene.start()).id)).id;
  const newAuditProtocol = () => publish(app, { ...single, purpose: "audit" });

  async function audit(amount: { rate: number } | { size: number }) {
    const input = {
      protocol: await newAuditProtocol(),
      campaign,
      reviewedUnder: scene.protocol,
      ...amount,
    };
    return (await ok(operator.startAuditSample({ input }))).sample.id;
  }

  /** Adds an item to every list, with rows of its own behind its fields. */
  async function furnish() {
    const problem = unique("problem");
    const { organization } = await ok(
      operator.createOrganization({ input: { slug: unique("organization") } }),
    );
    await ok(
      operator.addOrganizationMember({ organizationId: organization.id, userId: submitter.id }),
    );
    await ok(operator.createCampaign({ input: { slug: unique("campaign") } }));
    await ok(operator.createRlhfProgram({ input: { slug: unique("program") } }));
    await ok(operator.createProblem({ input: { campaign, slug: problem, title: "A problem" } }));
    await ok(
      operator.reviseProblem({ input: { problem, referenceInputs: [{ key: "input", ...FILE }] } }),
    );
    const { skillVersion } = await ok(
      operator.publishSkillVersion({
        input: { slug: unique("skill"), version: "1", skillMd: "Read it." },
      }),
    );
    await newEndpoint();

    const submitting = { problem, organizationId: organization.id, artifacts: [FILE] };
    const subject = await scene.submit(submitting);
    const protocol = await publish(app, single);
    const processId = await start(protocol, subject.id);
    const assignment = await review(reviewer, processId);
    const scored = { response: { score: 4 }, rationaleMd: "So." };
    await review(
      await newReviewer(app, campaign),
      await start(contest, (await scene.submit(submitting)).id),
      scored,
      "panel",
    );
    // One for the audits to draw, and one that stays open.
    await review(await newReviewer(app, campaign), (await scene.start(submitting)).id);
    await scene.start();

    const stages = [
      { key: "peer", kind: "REVIEW" as const, protocol },
      { key: "ci", kind: "EXTERNAL" as const },
    ];
    const { contract } = await ok(
      operator.publishVerifierContract({ input: { slug: unique("contract"), stages } }),
    );
    const verified = await scene.submit(submitting);
    const { run } = await ok(
      operator.startVerification({ contractId: contract.id, subjectId: verified.id }),
    );
    await review(reviewer, run.stages[0]!.process!.id);

    await rlhf.annotate((await rlhf.submit(draft(), await rlhf.join("AUTHOR"))).id);
    return {
      problem,
      organizationId: organization.id,
      skillVersionId: skillVersion.id,
      subjectId: subject.id,
      materialId: subject.artifacts![0]!.id,
      materialUri: subject.artifacts![0]!.resourceUri,
      processId,
      assignmentId: assignment.id,
      contractId: contract.id,
      runId: run.id,
      recordId: (await rlhf.accept()).id,
      sampleId: await audit({ size: 1 }),
    };
  }

  const { author, annotator, reader, manager, program } = rlhf;
  return {
    ...(await furnish()),
    app,
    people: { outsider, submitter, reviewer, author, annotator, reader, manager },
    scene,
    rlhf,
    campaign,
    program,
    contest,
    hook,
    endpointId,
    newEndpoint,
    newAuditProtocol,
    held,
    audit,
    furnish,
  };
}
