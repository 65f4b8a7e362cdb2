/** Every query and mutation, through the typed client and so with all the fields that it asks for. */
import { parse } from "graphql";
import { createClient } from "../../dist/client/client.js";
import * as generated from "../../dist/client/generated/graphql.js";
import { ANSWER, ok } from "../support/empanel.js";
import { ticket } from "../support/tickets.js";
import { example } from "./world.js";

const documents = new Map(Object.entries(generated));

let tickets = 1_000_000;

/** The root field that a method of the client calls, and the method if its name is another. */
function nameOf(method) {
  const document = documents.get(`${method[0].toUpperCase()}${method.slice(1)}Document`);
  const operation = parse(String(document)).definitions.find((part) => part.operation);
  const field = operation.selectionSet.selections[0].name.value;
  return field === method ? field : `${field} (${method})`;
}

function timedClient({ server }, token, time) {
  const client = createClient({ url: server.url, token });
  return new Proxy(client, {
    get: (_, name) => async (variables) => {
      const result = await time(`GraphQL ${nameOf(name)}`, () => client[name](variables));
      return result?.userErrors ? ok(result) : result;
    },
  });
}

async function people(api, { campaign }, slug) {
  const { id: userId } = (await api.createUser({ input: { handle: slug } })).user;
  await api.updateUser({ input: { userId, email: `${slug}@example.com` } });
  await api.revokeToken({ tokenId: (await api.createToken({ input: { userId } })).token.id });
  const { id: organizationId } = (await api.createOrganization({ input: { slug } })).organization;
  await api.updateOrganization({ input: { organizationId, name: slug } });
  await api.addOrganizationMember({ organizationId, userId });
  await api.removeOrganizationMember({ organizationId, userId });
  await api.nameCampaignReviewer({ campaign, userId });
  await api.removeCampaignReviewer({ campaign, userId });
  await api.getUser({ user: slug });
  await api.users({ search: "ab" });
}

async function authoring(api, { campaign, document }, slug) {
  await api.createCampaign({ input: { slug } });
  await api.updateCampaign({ input: { campaign: slug, title: slug } });
  await api.getCampaign({ campaign });
  await api.createProblem({ input: { campaign, slug, title: slug } });
  await api.updateProblem({ input: { problem: slug, priority: 1 } });
  const referenceInputs = [
    { key: "input", filename: "input.txt", mediaType: "text/plain", text: slug },
  ];
  const { revision } = await api.reviseProblem({ input: { problem: slug, referenceInputs } });
  await api.getProblem({ problem: slug });
  await api.withdrawMaterial({ materialId: revision.referenceInputs[0].id });
  const { skillVersion } = await api.publishSkillVersion({
    input: { slug, version: "1", skillMd: slug },
  });
  await api.yankSkillVersion({ skillVersionId: skillVersion.id });

  await api.checkProtocol({ document });
  await api.publishProtocol({ input: { slug, document } });
  await api.reviewProtocol({ protocol: slug });
  await api.yankProtocol({ protocol: slug });
  await api.restoreProtocol({ protocol: slug });
  await api.expandTemplate({ template: (await api.protocolTemplates())[0].name });
  const responses = document.nodes.flatMap(({ id, reviewers }) =>
    Array(reviewers?.count ?? 0).fill({ nodeId: id, response: ANSWER.response }),
  );
  await api.simulateProtocol({ document, responses, campaign });
}

async function reviewing(api, reviewer, { campaign, seat, spareSeat, subject }, slug) {
  const { id: subjectId } = (await api.createSubject({ input: { campaign, title: slug } })).subject;
  await api.updateSubject({ input: { subjectId, summary: slug } });
  await api.getSubject({ id: subject.id });
  await api.cancelReview({
    processId: (await api.startReview({ input: { protocol: "chain", subjectId } })).process.id,
  });

  await reviewer.openSeats();
  await reviewer.releaseAssignment({
    assignmentId: (await reviewer.claimNextSeat()).assignment.id,
  });
  await reviewer.declineAssignment({
    assignmentId: (await reviewer.claimSeat(await spareSeat())).assignment.id,
  });
  await reviewer.respondToAssignment({
    input: { assignmentId: (await reviewer.claimSeat(await spareSeat())).assignment.id, ...ANSWER },
  });
  const { id } = (await reviewer.claimSeat(seat)).assignment;
  await reviewer.reviewAssignment({ id });
  await reviewer.myAssignments();
  await reviewer.reviewProcess({ id: seat.processId });
  await reviewer.releaseAssignment({ assignmentId: id });

  const stages = [
    { key: "build", kind: "EXTERNAL", timeoutHours: 1 },
    { key: "review", kind: "REVIEW", protocol: "chain" },
  ];
  const { id: contractId } = (await api.publishVerifierContract({ input: { slug, stages } }))
    .contract;
  const { id: runId } = (await api.startVerification({ contractId, subjectId })).run;
  await api.reportStageResult({ runId, stageKey: "build", result: "VERIFIED" });
  await api.verifierContract({ id: contractId });
  await api.verificationRun({ id: runId });
  await api.cancelVerification({ runId });
  await api.withdrawSubject({ subjectId });

  await api.publishProtocol({ input: { slug: "scored", document: example("escalate") } });
  await api.ranking({ protocol: "scored" });
  await api.publishProtocol({
    input: { slug, document: { ...example("campaign-reviewer"), purpose: "audit" } },
  });
  const { id: sampleId } = (
    await api.startAuditSample({
      input: { protocol: slug, size: 1, reviewedUnder: "campaign-reviewer" },
    })
  ).sample;
  await api.auditSample({ id: sampleId });
  await api.audits({ sampleId });
}

async function records(api, { program, operator, size }, slug) {
  await api.createRlhfProgram({ input: { slug: `${slug}-program` } });
  await api.updateRlhfProgram({ input: { program, keepTerms: [slug] } });
  await api.grantProgramRole({ program, userId: slug, role: "READER" });
  await api.revokeProgramRole({ program, userId: slug, role: "READER" });
  const draft = ticket(tickets++);
  await api.previewRedaction({ text: draft.prompt.repeat(size.records / 20) });
  await api.previewRlhfDraft({ program, draft });
  const [{ record }] = await api.importRlhfRecords({ program, drafts: [draft] });
  const { reviewProcess } = (
    await api.reviseRlhfRecord({ recordId: record.id, draft: { ...draft, prompt: "Revised" } })
  ).record;
  await operator.cancelReview({ processId: reviewProcess.id });
  await api.restartRlhfReview({ recordId: record.id });
  await api.rlhfRecord({ id: record.id });
  await api.withdrawConsent({ program, sourceTicketId: draft.source_ticket_id });
  await api.submitRlhfRecord({
    program,
    draft: {
      sourceTicketId: slug,
      prompt: draft.prompt,
      statedObjective: draft.stated_objective,
      rejectedOutput: draft.rejected_output,
      preferredOutput: draft.preferred_output,
      rubricScoreRejected: 2,
      rubricScorePreferred: 5,
      engineerRemediation: [],
      consent: { trainingUse: true, optOut: false },
    },
  });
  const [{ id: recordId }] = (await api.rlhfRecords({ program })).nodes;
  await api.addGoldLabels({ program, labels: [{ recordId, scoreRejected: 1, scorePreferred: 5 }] });
  await api.rejectRlhfRecord({ recordId, reason: "It did not work." });
  await api.rlhfLabellingSample({ program, size: 50 });
  for (const query of [
    "rlhfProgram",
    "programMembers",
    "rlhfChanges",
    "rlhfReport",
    "rlhfReportParts",
  ])
    await api[query]({ program });
}

/** Nothing finishes while the endpoint exists, so nothing is ever sent to it. */
async function webhooks(api) {
  const { id: endpointId } = (
    await api.createWebhookEndpoint({ input: { url: "http://127.0.0.1:9/" } })
  ).endpoint;
  await api.updateWebhookEndpoint({ input: { endpointId, label: "tour" } });
  await api.rotateWebhookSecret({ endpointId });
  await api.resendWebhookDeliveries({ endpointId });
  await api.deleteWebhookEndpoint({ endpointId });
}

const WITHOUT_ARGUMENTS = `me eventCursor signInOptions tokens organizations campaigns problems skillVersions reviewProtocols subjects
  reviewProcesses reviewAssignments verifierContracts verificationRuns auditSamples rlhfPrograms webhookEndpoints webhookDeliveries hostedUsage
  stalls operatorActions`;

export async function tourGraphQL(world, { time }, slug) {
  const api = timedClient(world, world.operatorToken, time);
  await people(api, world, slug);
  await authoring(api, world, slug);
  await reviewing(api, timedClient(world, world.reviewerToken, time), world, slug);
  await records(api, world, slug);
  await webhooks(api);
  await time("GraphQL now", () => world.operator.request("{ now }"));
  for (const query of WITHOUT_ARGUMENTS.split(/\s+/)) await api[query]();
}
