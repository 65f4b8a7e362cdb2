import type { RecordView } from "../rlhf/access.js";
import type { Checklist, RecordContent } from "../rlhf/document.js";
import { draftToMend, type Scores } from "../rlhf/submission.js";
import { optional, present } from "../services/loaders.js";
import type { Change, RecordNotice } from "../services/rlhf/changes.js";
import type { Received } from "../services/rlhf/intake.js";
import type { Withdrawal } from "../services/rlhf/withdrawal.js";
import { showProcess } from "../services/views.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf, payloadType } from "./common.js";
import { UserType } from "./people.js";
import { ProcessType } from "./processes.js";

export const RlhfStatus = enumOf("RlhfStatus", {
  in_review: null,
  accepted: null,
  rejected: "Waiting for its rework.",
  withdrawn: "Its text is erased.",
});
export const Preference = enumOf("Preference", {
  preferred_wins: null,
  tie: null,
  rejected_wins: null,
});
export const RecordAgreement = enumOf("RecordAgreement", {
  agreed: "The second annotator accepted it, and ordered the pair as the author did.",
  disagreed: null,
  not_reviewed: null,
});
export const SecondAnnotator = enumOf("SecondAnnotator", {
  sampled: "Drawn at random, or to keep the program's share above its rate.",
  required:
    "The author did not vouch for it, the redactor changed it, it is no clear win, or it is a revision.",
  skipped: null,
});
const RejectedBy = enumOf("RejectedBy", { pair_check: null, review: null, client: null });

const ChecklistType = builder.objectRef<Checklist>("RedactionChecklist").implement({
  description: "Ticked by a person: the author, or a reviewer.",
  fields: (t) => ({
    personalData: t.exposeBoolean("personal_data"),
    credentials: t.exposeBoolean("credentials"),
    apiKeys: t.exposeBoolean("api_keys"),
    secrets: t.exposeBoolean("secrets"),
    endUserData: t.exposeBoolean("end_user_data"),
    customerIdentifiers: t.exposeBoolean("customer_identifiers"),
  }),
});

const RecordRedaction = builder
  .objectRef<Partial<RecordContent["redaction"]>>("RecordRedaction")
  .implement({
    fields: (t) => ({
      complete: t.exposeBoolean("complete", { nullable: true }),
      spansRemoved: t.exposeInt("spans_removed", { nullable: true }),
      checklist: t.expose("checklist", { type: ChecklistType, nullable: true }),
      notes: t.exposeString("notes", { nullable: true }),
    }),
  });

const Consent = builder.objectRef<RecordContent["consent"]>("Consent").implement({
  fields: (t) => ({
    trainingUse: t.boolean({ resolve: (consent) => consent.training_use }),
    optOut: t.boolean({ resolve: (consent) => consent.opt_out }),
    lawfulBasis: t.string({ nullable: true, resolve: (consent) => consent.lawful_basis }),
  }),
});

const ScoresType = builder.objectRef<Scores>("Scores").implement({
  fields: (t) => ({ rejected: t.exposeInt("rejected"), preferred: t.exposeInt("preferred") }),
});

const nullable = true;

export const RecordType = builder.objectRef<RecordView>("RlhfRecord").implement({
  description:
    "A preference pair from one ticket. Its text is redacted, and null once it is withdrawn.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The record's `record_id`." }),
    program: t.string({
      description: "Its slug.",
      resolve: async (record, _, { load }) =>
        (await present(load.rlhfProgram(record.programId))).slug,
    }),
    status: t.expose("status", { type: RlhfStatus }),
    revision: t.exposeInt("revision"),
    blinded: t.exposeBoolean("blinded", {
      description:
        "The viewer could still review it, so its author, scores and preference are null.",
    }),
    sourceTicketId: t.exposeString("ticketToken", {
      description: "The token that stands for the ticket.",
    }),
    ticketId: t.string({
      nullable,
      description: "The helpdesk's own id. For the author and managers.",
      resolve: ({ sealedTicketId }, _, { tokenKey }) =>
        sealedTicketId && tokenKey.unseal(sealedTicketId),
    }),
    author: t.field({
      type: UserType,
      nullable,
      resolve: (record, _, { load }) => optional(record.authorId, load.user),
    }),

    prompt: t.string({ nullable, resolve: ({ content }) => content?.prompt }),
    statedObjective: t.string({ nullable, resolve: ({ content }) => content?.stated_objective }),
    platformOutputOrDiagnosis: t.string({
      nullable,
      resolve: ({ content }) => content?.platform_output_or_diagnosis,
    }),
    rejectedOutput: t.string({ nullable, resolve: ({ content }) => content?.rejected_output }),
    preferredOutput: t.string({ nullable, resolve: ({ content }) => content?.preferred_output }),
    engineerDiagnosis: t.string({
      nullable,
      resolve: ({ content }) => content?.engineer_diagnosis,
    }),
    engineerRemediation: t.stringList({
      nullable,
      resolve: ({ content }) => content?.engineer_remediation,
    }),
    labels: t.field({ type: "JSON", nullable, resolve: ({ content }) => content?.labels }),
    consent: t.field({ type: Consent, nullable, resolve: ({ content }) => content?.consent }),
    redaction: t.field({
      type: RecordRedaction,
      nullable,
      resolve: ({ content }) => content?.redaction,
    }),
    rubricScoreRejected: t.exposeInt("scoreRejected", { nullable }),
    rubricScorePreferred: t.exposeInt("scorePreferred", { nullable }),
    preference: t.expose("preference", { type: Preference, nullable }),

    secondAnnotator: t.expose("secondAnnotator", {
      type: SecondAnnotator,
      nullable,
      description: "Null if the pair check failed, or if it is blinded.",
    }),
    secondReviewer: t.field({
      type: UserType,
      nullable,
      resolve: (record, _, { load }) => optional(record.secondReviewerId, load.user),
    }),
    secondScores: t.field({
      type: ScoresType,
      nullable,
      description: "From its first review.",
      resolve: (record) => record.secondScores?.other,
    }),
    goldScores: t.field({
      type: ScoresType,
      nullable,
      resolve: (record) => record.goldScores?.other,
    }),
    agreement: t.expose("agreement", { type: RecordAgreement }),
    firstPass: t.exposeBoolean("firstPass", {
      nullable,
      description:
        "Whether its first revision was accepted, and stayed so. Null until that is known.",
    }),
    rejectedBy: t.expose("rejectedBy", { type: RejectedBy, nullable }),
    rejectionReason: t.exposeString("rejectionReason", { nullable }),
    stalled: t.exposeBoolean("stalled", {
      description: "Its review ended undecided, and a manager must restart it.",
    }),
    reviewProcess: t.field({
      type: ProcessType,
      nullable,
      description: "The latest one, if the viewer may see it.",
      resolve: async ({ processId }, _, context) =>
        processId ? showProcess(context, await context.load.process(processId)) : null,
    }),

    createdAt: t.expose("createdAt", { type: "DateTime" }),
    ticketClosedAt: t.expose("ticketClosedAt", { type: "DateTime", nullable }),
    deliveryDueAt: t.expose("deliveryDueAt", { type: "DateTime", nullable }),
    firstDeliveredAt: t.expose("firstDeliveredAt", {
      type: "DateTime",
      nullable,
      description: "Its first acceptance, which stops the delivery clock for good.",
    }),
    deliveredAt: t.expose("deliveredAt", { type: "DateTime", nullable }),
    reworkDueAt: t.expose("reworkDueAt", { type: "DateTime", nullable }),
    draft: t.field({
      type: "JSON",
      nullable,
      description:
        "For the author and managers: its text as a draft to mend for `reviseRlhfRecord`, with nothing ticked.",
      resolve: ({ sealedTicketId, content }, _, { tokenKey }) =>
        sealedTicketId && content && draftToMend(content, tokenKey.unseal(sealedTicketId)),
    }),
    document: t.expose("document", {
      type: "JSON",
      nullable,
      description: "As `rlhf-record.schema.json` describes it. Null unless it is accepted.",
    }),
  }),
});

export const RecordConnection = connectionOf<typeof RecordType, { count: () => Promise<number> }>(
  "RlhfRecord",
  RecordType,
);
builder.objectField(RecordConnection, "totalCount", (t) =>
  t.int({ resolve: (page) => page.count() }),
);

const DraftEffect = enumOf("DraftEffect", {
  created: null,
  reworked: "It is the record's new revision.",
  unchanged: "This draft was sent before.",
  withdrawn: "In an import, beside NO_CONSENT: it took consent back, which erased the record.",
});

export const RecordPayload = payloadType<Received>("RlhfRecordPayload");
builder.objectFields(RecordPayload, (t) => ({
  record: t.field({
    type: RecordType,
    nullable,
    description: "Null on a dry run.",
    resolve: ({ result }) => result?.record,
  }),
  effect: t.field({
    type: DraftEffect,
    nullable,
    description: "What a draft did, or would do.",
    resolve: ({ result }) => result?.effect,
  }),
  pairProblem: t.string({
    nullable,
    description: "Why the pair check has rejected the record, or would.",
    resolve: ({ result }) => result?.pairProblem,
  }),
}));

export const WithdrawConsentPayload = payloadType<Withdrawal>("WithdrawConsentPayload");
builder.objectFields(WithdrawConsentPayload, (t) => ({
  recordIds: t.idList({ resolve: ({ result }) => result?.recordIds ?? [] }),
  recordsWithoutCustomer: t.int({
    nullable,
    description:
      "On a withdrawal by customer: the records that have no `customer_ref`, which it could not reach.",
    resolve: ({ result }) => result?.recordsWithoutCustomer,
  }),
}));

export const RecordEvent = builder.objectRef<RecordNotice>("RlhfRecordEvent").implement({
  fields: (t) => ({
    cursor: t.exposeString("cursor"),
    recordId: t.exposeID("recordId"),
    status: t.expose("status", { type: RlhfStatus, description: "At the event." }),
    record: t.expose("record", {
      type: RecordType,
      nullable,
      description: "As it stands now. Null when the caller may no longer read it.",
    }),
  }),
});

const ChangeKind = enumOf("RlhfChangeKind", {
  upsert: "It entered the accepted set.",
  remove: "It left.",
});

const ChangeType = builder.objectRef<Change>("RlhfChange").implement({
  fields: (t) => ({
    kind: t.expose("kind", { type: ChangeKind }),
    recordId: t.exposeID("recordId"),
    document: t.expose("document", {
      type: "JSON",
      nullable,
      description: "Null on REMOVE, and on an UPSERT whose record has since left the set.",
    }),
  }),
});

export const ChangeConnection = connectionOf("RlhfChange", ChangeType);
