import { runRecord, stageMechanism } from "../engine/record.js";
import type { Stage, StageResult } from "../engine/run.js";
import type { RunView } from "../engine/visibility.js";
import { DEFAULT_TIMEOUT_HOURS } from "../services/contracts.js";
import { optional, present } from "../services/loaders.js";
import { showProcess, showSubject } from "../services/views.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf, payloadOf } from "./common.js";
import { UserType } from "./people.js";
import { ProcessStatus, ProcessType } from "./processes.js";
import { ProtocolType } from "./protocols.js";
import { SubjectType } from "./subjects.js";

const StageKind = enumOf("StageKind", {
  review: "Decided by a review process.",
  external: "Waits for an outside checker to report.",
});

export const VerificationResult = enumOf("VerificationResult", {
  verified: null,
  refuted: null,
  inconclusive: null,
});

const StageReason = enumOf(
  "StageReason",
  {
    unresolved: "The review finished with neither accept nor reject.",
    reviewers_unavailable: "A node's seats were not all completed by its deadline.",
    timed_out: "No checker reported in time.",
    protocol_unusable: "It was yanked, or is not an acceptance protocol for submissions.",
    subject_unfit: "The protocol cannot run on this subject.",
    cancelled: null,
    subject_withdrawn: null,
  },
  "Why a stage is inconclusive.",
);

const StageType = builder.objectRef<Stage>("Stage").implement({
  fields: (t) => ({
    key: t.exposeString("key"),
    kind: t.expose("kind", { type: StageKind }),
    protocol: t.field({
      type: ProtocolType,
      nullable: true,
      resolve: (stage, _, { load }) =>
        stage.kind === "review" ? load.protocol(stage.review_protocol_id) : null,
    }),
    timeoutHours: t.float({
      nullable: true,
      resolve: (stage) => (stage.kind === "external" ? stage.timeout_hours : null),
    }),
  }),
});

export const ContractType = builder.prismaObject("VerifierContract", {
  description: "The stages that a submission must pass, in order. It never changes.",
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    current: t.boolean({
      description: "Whether its slug names it now.",
      select: { namedBy: true },
      resolve: (contract) => contract.namedBy !== null,
    }),
    stages: t.field({ type: [StageType], resolve: ({ stages }) => stages as Stage[] }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const StageResultType = builder.objectRef<StageResult>("StageResult").implement({
  description: "Its result, reason and evidence are null while they are withheld from the viewer.",
  fields: (t) => ({
    key: t.exposeString("key"),
    kind: t.expose("kind", { type: StageKind }),
    status: t.field({
      type: ProcessStatus,
      resolve: ({ finishedAt }) => (finishedAt === null ? "running" : "finished"),
    }),
    result: t.expose("result", { type: VerificationResult, nullable: true }),
    reason: t.expose("reason", { type: StageReason, nullable: true }),
    detail: t.exposeString("detail", {
      nullable: true,
      description: "What kept the review from starting.",
    }),
    evidence: t.expose("evidence", { type: "JSON", nullable: true }),
    reporter: t.field({
      type: UserType,
      nullable: true,
      resolve: (stage, _, { load }) => optional(stage.reporterId, load.user),
    }),
    mechanism: t.field({
      type: "JSON",
      nullable: true,
      description: "`{review: {review_process_id, review_protocol_id, protocol_hash}}`.",
      resolve: stageMechanism,
    }),
    process: t.field({
      type: ProcessType,
      nullable: true,
      description: "Null if the stage has none, or the viewer may not see it.",
      resolve: async ({ review }, _, context) =>
        review && showProcess(context, await context.load.process(review.processId)),
    }),
    deadline: t.expose("deadline", {
      type: "DateTime",
      nullable: true,
      description: "For an external stage. A report at or after this instant is refused.",
    }),
    startedAt: t.expose("startedAt", { type: "DateTime" }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
  }),
});

export const RunType = builder.objectRef<RunView>("VerificationRun").implement({
  description: "One run of a contract. It stops at the first stage that is not verified.",
  fields: (t) => ({
    id: t.exposeID("id"),
    status: t.expose("status", { type: ProcessStatus }),
    result: t.expose("result", { type: VerificationResult, nullable: true }),
    blinded: t.exposeBoolean("blinded", {
      description:
        "The viewer may yet review this subject, so they see only what that node grants.",
    }),
    stages: t.expose("stages", { type: [StageResultType], description: "Those reached so far." }),
    contract: t.field({
      type: ContractType,
      resolve: (run, _, { load }) => present(load.contract(run.contract.id)),
    }),
    subject: t.field({
      type: SubjectType,
      resolve: async (run, _, context) =>
        showSubject(context, await present(context.load.subject(run.subjectId))),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
    record: t.field({
      type: "JSON",
      description: "As `verification-run.schema.json` describes it.",
      resolve: runRecord,
    }),
  }),
});

export const ContractConnection = connectionOf("VerifierContract", ContractType);
export const ContractPayload = payloadOf("VerifierContractPayload", "contract", ContractType);
export const RunConnection = connectionOf("VerificationRun", RunType);
export const RunPayload = payloadOf("VerificationRunPayload", "run", RunType);

const StageInput = builder.inputType("StageInput", {
  fields: (t) => ({
    key: t.string({ required: true }),
    kind: t.field({ type: StageKind, required: true }),
    protocol: t.string({
      description: "For a review stage: an id, or a slug to pin as it is now.",
    }),
    timeoutHours: t.float({
      description: `For an external stage. ${DEFAULT_TIMEOUT_HOURS} by default.`,
    }),
  }),
});

export const PublishContractInput = builder.inputType("PublishVerifierContractInput", {
  fields: (t) => ({
    slug: t.string({ required: true }),
    stages: t.field({ type: [StageInput], required: true }),
  }),
});
