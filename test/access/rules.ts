/** Who may use each root field, route and tool, and arguments with which it works for them. */
import { single } from "../engine/language/documents.js";
import { draft, unverified } from "../support/rlhf.js";
import { ACCEPT, newUser, ok, publish, unique } from "../support/scenes.js";
import { FILE, type World } from "./world.js";

export type Role = keyof World["people"];
export type Scope = "READ" | "CONTRIBUTE" | "OPERATE";

export interface Rule {
  /** Any one of them. With none, no token is needed. */
  scopes: Scope[];
  /** With none, the scope is enough. */
  roles: (Role | "operator")[];
}

const open: Rule = { scopes: [], roles: [] };
const needing =
  (...scopes: Scope[]) =>
  (...roles: Rule["roles"]): Rule => ({ scopes, roles });
/** It takes no token, but what is private is shown only to these. */
const shownTo = needing();
export const read = needing("READ");
const write = needing("CONTRIBUTE", "OPERATE");
const contribute = needing("CONTRIBUTE");
const operate = needing("OPERATE")();

type Entry = [rule: Rule, args?: (world: World) => object | Promise<object>];

const someone = async (w: World) => (await newUser(w.app)).id;
const inProgram = ({ program }: World) => ({ program });
const inCampaign = ({ campaign }: World) => ({ campaign });
const newSubject = async (w: World) => ({ subjectId: (await w.scene.submit()).id });

const INVOLVED = ["submitter", "reviewer", "operator"] as const;
const CLIENT = ["reader", "manager", "operator"] as const;
const STAFF = ["author", "manager", "operator"] as const;
const MANAGERS = ["manager", "operator"] as const;
const MEMBERS = ["annotator", "reader", ...STAFF] as const;

/** A null or an empty page counts as a refusal. */
export const QUERIES: Record<string, Entry> = {
  eventCursor: [open],
  now: [open],
  signInOptions: [open],
  me: [shownTo("outsider", "submitter", "reviewer", ...MEMBERS)],

  user: [operate, (w) => ({ user: w.people.outsider.id })],
  users: [operate],
  tokens: [read("submitter", "operator"), (w) => ({ userId: w.people.submitter.id })],
  organizations: [read("submitter", "operator")],
  operatorActions: [operate],
  hostedUsage: [operate],
  stalls: [operate, () => ({ dueWithinHours: 8760 })],
  webhookEndpoints: [operate],
  webhookDeliveries: [operate],

  campaign: [read("reviewer", "operator"), inCampaign],
  campaigns: [read("reviewer", "operator"), () => ({ search: "campaign" })],
  problem: [read(), ({ problem }) => ({ problem })],
  problems: [read("reviewer", "operator"), inCampaign],
  subject: [read("submitter", "operator"), (w) => ({ id: w.subjectId })],
  subjects: [read("submitter", "operator"), inCampaign],
  skillVersions: [read()],

  reviewProtocol: [read(), (w) => ({ protocol: w.contest })],
  reviewProtocols: [read()],
  protocolTemplates: [read()],
  expandTemplate: [read(), () => ({ template: "parallel_k_of_n" })],
  checkProtocol: [read(), () => ({ document: single })],
  simulateProtocol: [read(), () => ({ document: single })],

  reviewProcess: [shownTo(...INVOLVED), (w) => ({ id: w.processId })],
  reviewProcesses: [read(...INVOLVED), inCampaign],
  reviewAssignment: [shownTo(...INVOLVED), (w) => ({ id: w.assignmentId })],
  reviewAssignments: [operate],
  myAssignments: [read("reviewer"), inCampaign],
  openSeats: [read("reviewer"), inCampaign],
  ranking: [read("submitter", "operator"), (w) => ({ protocol: w.contest })],
  auditSample: [operate, (w) => ({ id: w.sampleId })],
  auditSamples: [operate],
  audits: [operate, ({ sampleId }) => ({ sampleId })],
  verifierContract: [read(), (w) => ({ id: w.contractId })],
  verifierContracts: [read()],
  verificationRun: [shownTo(...INVOLVED), (w) => ({ id: w.runId })],
  verificationRuns: [read(...INVOLVED), inCampaign],

  rlhfProgram: [read(...MEMBERS), inProgram],
  rlhfPrograms: [read(...MEMBERS)],
  programMembers: [read(...MANAGERS), inProgram],
  rlhfRecord: [read("reader", ...STAFF), (w) => ({ id: w.recordId })],
  rlhfRecords: [read("reader", ...STAFF), inProgram],
  rlhfChanges: [read(...CLIENT), inProgram],
  rlhfReport: [read(...CLIENT), inProgram],
  rlhfLabellingSample: [read(...CLIENT), ({ program }) => ({ program, size: 50 })],
  previewRlhfDraft: [read(...STAFF), ({ program }) => ({ program, draft: draft() })],
  previewRedaction: [read(...MEMBERS), ({ program }) => ({ program, text: "Hello" })],
};

/** With a cursor that is none, those who are let in hear so at once. */
export const SUBSCRIPTIONS: Record<string, Entry> = {
  seatEvents: [read()],
  holdExpired: [read()],
  processEvents: [shownTo(...INVOLVED), ({ processId }) => ({ processId })],
  rlhfRecordEvents: [read("reader", ...STAFF), inProgram],
};

async function newRun(w: World) {
  const { operator } = w.app;
  const input = { slug: unique("contract"), stages: [{ key: "ci", kind: "EXTERNAL" as const }] };
  const contractId = (await ok(operator.publishVerifierContract({ input }))).contract.id;
  return (await ok(operator.startVerification({ contractId, ...(await newSubject(w)) }))).run.id;
}

const membership = async (w: World) => ({
  organizationId: w.organizationId,
  userId: await someone(w),
});
const naming = async (w: World) => ({ campaign: w.campaign, userId: await someone(w) });
const role = async (w: World) => ({ program: w.program, userId: await someone(w), role: "READER" });
const newProtocol = async (w: World) => ({ protocol: await publish(w.app, single) });
const heldSeat = async (w: World) => ({ assignmentId: await w.held() });

/** The arguments name things that nothing else needs, and are made again for each caller let in. */
export const MUTATIONS: Record<string, Entry> = {
  createUser: [operate, () => ({ input: { handle: unique("user") } })],
  updateUser: [operate, async (w) => ({ input: { userId: await someone(w), disabled: true } })],
  createToken: [operate, async (w) => ({ input: { userId: await someone(w) } })],
  revokeToken: [
    write("submitter", "operator"),
    async ({ app, people }) => ({
      tokenId: (await ok(app.operator.createToken({ input: { userId: people.submitter.id } })))
        .token.id,
    }),
  ],
  createOrganization: [operate, () => ({ input: { slug: unique("organization") } })],
  updateOrganization: [operate, ({ organizationId }) => ({ input: { organizationId, name: "A" } })],
  addOrganizationMember: [operate, membership],
  removeOrganizationMember: [operate, membership],

  createCampaign: [operate, () => ({ input: { slug: unique("campaign") } })],
  updateCampaign: [operate, ({ campaign }) => ({ input: { campaign, title: "A" } })],
  nameCampaignReviewer: [operate, naming],
  removeCampaignReviewer: [operate, naming],
  createProblem: [
    operate,
    ({ campaign }) => ({ input: { campaign, slug: unique("problem"), title: "A" } }),
  ],
  updateProblem: [operate, ({ problem }) => ({ input: { problem, title: "A" } })],
  reviseProblem: [
    operate,
    ({ problem }) => ({ input: { problem, statementMd: "A", referenceInputs: [] } }),
  ],
  createSubject: [write(), () => ({ input: { title: "A" } })],
  updateSubject: [
    write("submitter", "operator"),
    async (w) => ({ input: { ...(await newSubject(w)), title: "B" } }),
  ],
  withdrawSubject: [write("submitter", "operator"), newSubject],
  withdrawMaterial: [
    operate,
    async (w) => ({ materialId: (await w.scene.submit({ artifacts: [FILE] })).artifacts![0]!.id }),
  ],
  publishSkillVersion: [
    operate,
    () => ({ input: { slug: unique("skill"), version: "1", skillMd: "A" } }),
  ],
  yankSkillVersion: [operate, ({ skillVersionId }) => ({ skillVersionId })],

  publishProtocol: [operate, () => ({ input: { slug: unique("protocol"), document: single } })],
  yankProtocol: [operate, newProtocol],
  restoreProtocol: [operate, newProtocol],
  startReview: [
    operate,
    async (w) => ({ input: { protocol: w.scene.protocol, ...(await newSubject(w)) } }),
  ],
  cancelReview: [operate, async (w) => ({ processId: (await w.scene.start()).id })],
  claimSeat: [
    contribute("reviewer"),
    async (w) => ({ processId: (await w.scene.start()).id, nodeId: "review" }),
  ],
  claimNextSeat: [contribute("reviewer"), inCampaign],
  respondToAssignment: [
    contribute("reviewer"),
    async (w) => ({ input: { ...(await heldSeat(w)), ...ACCEPT } }),
  ],
  declineAssignment: [contribute("reviewer"), heldSeat],
  releaseAssignment: [write("reviewer", "operator"), heldSeat],
  startAuditSample: [
    operate,
    async (w) => ({
      input: { protocol: await w.newAuditProtocol(), campaign: w.campaign, size: 1 },
    }),
  ],

  publishVerifierContract: [
    operate,
    () => ({ input: { slug: unique("contract"), stages: [{ key: "ci", kind: "EXTERNAL" }] } }),
  ],
  startVerification: [
    operate,
    async (w) => ({ contractId: w.contractId, ...(await newSubject(w)) }),
  ],
  reportStageResult: [
    operate,
    async (w) => ({ runId: await newRun(w), stageKey: "ci", result: "VERIFIED" }),
  ],
  cancelVerification: [operate, async (w) => ({ runId: await newRun(w) })],

  createWebhookEndpoint: [operate, (w) => ({ input: { url: w.hook, events: ["RECORD_REMOVED"] } })],
  updateWebhookEndpoint: [operate, ({ endpointId }) => ({ input: { endpointId, label: "A" } })],
  rotateWebhookSecret: [operate, ({ endpointId }) => ({ endpointId })],
  resendWebhookDeliveries: [operate, ({ endpointId }) => ({ endpointId })],
  deleteWebhookEndpoint: [operate, async (w) => ({ endpointId: await w.newEndpoint() })],

  createRlhfProgram: [operate, () => ({ input: { slug: unique("program") } })],
  updateRlhfProgram: [operate, ({ program }) => ({ input: { program, reworkDays: 4 } })],
  grantProgramRole: [write(...MANAGERS), role],
  revokeProgramRole: [write(...MANAGERS), role],
  importRlhfRecords: [write(...STAFF), ({ program }) => ({ program, drafts: [draft()] })],
  submitRlhfRecord: [
    write(...STAFF),
    ({ program }) => ({
      program,
      draft: {
        sourceTicketId: unique("ZD"),
        prompt: "Make the live site serve the latest build",
        statedObjective: "The latest build is live",
        rejectedOutput: "Clear your browser cache",
        preferredOutput: "Rebind the target and purge the edge cache",
        rubricScoreRejected: 2,
        rubricScorePreferred: 5,
        engineerRemediation: ["Rebind the target"],
        consent: { trainingUse: true, optOut: false },
      },
    }),
  ],
  reviseRlhfRecord: [
    write(...STAFF),
    async (w) => {
      const sent = unverified();
      return { recordId: (await w.rlhf.submit(sent)).id, draft: { ...sent, prompt: "Deploy it" } };
    },
  ],
  rejectRlhfRecord: [
    write(...CLIENT),
    async (w) => ({ recordId: (await w.rlhf.accept()).id, reason: "It is wrong." }),
  ],
  restartRlhfReview: [
    write(...MANAGERS),
    async (w) => {
      const { id, reviewProcess } = await w.rlhf.submit(unverified());
      await ok(w.app.operator.cancelReview({ processId: reviewProcess!.id }));
      return { recordId: id };
    },
  ],
  addGoldLabels: [
    write(...CLIENT),
    ({ program, recordId }) => ({
      program,
      labels: [{ recordId, scoreRejected: 2, scorePreferred: 5 }],
    }),
  ],
  withdrawConsent: [
    write(...MANAGERS),
    ({ program }) => ({ program, sourceTicketId: unique("ZD") }),
  ],
};

/** What REST and MCP offer: the rule of the GraphQL field, with its arguments in their words. */
const twin = ([rule, argsOf]: Entry, translate = (args: any): object => args): Entry => [
  rule,
  async (w) => translate(await argsOf?.(w)),
];
const byAssignment = (args: any) => ({ review_assignment_id: args.assignmentId ?? args.id });
const byProtocol = ({ protocol }: any) => ({ review_protocol_id: protocol });

const listSeats = twin(QUERIES.openSeats!);
const listMine = twin(QUERIES.myAssignments!);
const getAssignment = twin(QUERIES.reviewAssignment!, byAssignment);
const getProcess = twin(QUERIES.reviewProcess!, ({ id }) => ({ review_process_id: id }));
const getProtocol = twin(QUERIES.reviewProtocol!, byProtocol);
const decline = twin(MUTATIONS.declineAssignment!, byAssignment);
const claimSeat = twin(MUTATIONS.claimSeat!, ({ processId, nodeId }) => ({
  review_process_id: processId,
  node_id: nodeId,
}));
const respond = twin(MUTATIONS.respondToAssignment!, ({ input }) => ({
  ...byAssignment(input),
  response: ACCEPT.response,
  rationale_md: ACCEPT.rationaleMd,
}));
export const material: Entry = [read(...INVOLVED), (w) => ({ id: w.materialId })];

export const ROUTES: Record<string, Entry> = {
  "GET /healthz": [open],
  "GET /metrics": [operate],
  "GET /readyz": [open],
  "GET /api/openapi.json": [open],
  "POST /api/uploads": [write()],
  "GET /api/materials/:id": material,
  "GET /api/programs/:slug/export": twin(QUERIES.rlhfChanges!, ({ program }) => ({
    slug: program,
  })),
  "GET /api/review-seats": listSeats,
  "POST /api/review-seats/claim": claimSeat,
  "GET /api/me/review-assignments": listMine,
  "GET /api/review-assignments/:review_assignment_id": getAssignment,
  "POST /api/review-assignments/:review_assignment_id/respond": respond,
  "POST /api/review-assignments/:review_assignment_id/decline": decline,
  "POST /api/review-assignments/:review_assignment_id/release": twin(
    MUTATIONS.releaseAssignment!,
    byAssignment,
  ),
  "GET /api/review-processes/:review_process_id": getProcess,
  "GET /api/review-protocols": [QUERIES.reviewProtocols![0]],
  "GET /api/review-protocols/:review_protocol_id": getProtocol,
  "POST /api/review-protocols": twin(MUTATIONS.publishProtocol!, () => ({
    slug: unique("protocol"),
    document: single,
  })),
  "POST /api/review-protocols/:review_protocol_id/yank": twin(MUTATIONS.yankProtocol!, byProtocol),
  "POST /api/campaigns/:campaign/reviewers": twin(
    MUTATIONS.nameCampaignReviewer!,
    ({ campaign, userId }) => ({ campaign, user_id: userId }),
  ),
  "POST /mcp": [read(), () => ({ jsonrpc: "2.0", id: 1, method: "ping" })],
  "GET /mcp": [read()],
  "DELETE /mcp": [read()],
};

export const TOOLS: Record<string, Entry> = {
  pick_review: listSeats,
  claim_review: claimSeat,
  submit_review_response: respond,
  decline_review_assignment: decline,
  list_my_review_assignments: listMine,
  get_review_assignment: getAssignment,
  get_review_process: getProcess,
  get_review_protocol: getProtocol,
};
