import { assignmentRecord } from "../engine/record.js";
import type { AssignmentView, PriorWork } from "../engine/visibility.js";
import { type Bundle, showBundle } from "../services/bundles.js";
import { showWait } from "../services/hosted/status.js";
import { optional, present } from "../services/loaders.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf, payloadOf } from "./common.js";
import { OmissionType, UsageType, WaitType } from "./hosted.js";
import { JudgmentType, ReductionType } from "./judgments.js";
import { MaterialType } from "./materials.js";
import { UserType } from "./people.js";
import { BundleSubjectType } from "./subjects.js";

export const AssignmentStatus = enumOf("AssignmentStatus", {
  pending: "Issued to a hosted reviewer.",
  accepted: "Claimed, with the hold running.",
  completed: null,
  declined: null,
  expired: "See `expiryCause`.",
  invalid: "A hosted reply that failed the rubric.",
});

const ExpiryCause = enumOf("ExpiryCause", {
  lapsed: "The hold ran out.",
  released: "The holder or an operator gave the seat back.",
  ineligible: "The holder stopped being eligible, or its model is no longer supported.",
  process_finished: "The process ended first.",
});

const PriorReview = builder.objectRef<PriorWork["priorReviews"][number]>("PriorReview").implement({
  fields: (t) => ({
    nodeId: t.exposeString("nodeId"),
    judgment: t.expose("judgment", { type: JudgmentType }),
  }),
});

const PriorReduction = builder
  .objectRef<PriorWork["priorReductions"][number]>("PriorReduction")
  .implement({
    fields: (t) => ({
      nodeId: t.exposeString("nodeId"),
      reduction: t.expose("reduction", { type: ReductionType }),
    }),
  });

const BundleType = builder.objectRef<Bundle>("ReviewBundle").implement({
  description: "What the reviewer may see, frozen at the claim.",
  fields: (t) => ({
    instructionsMd: t.string({ resolve: ({ rubric }) => rubric.instructions_md }),
    responseSchema: t.field({ type: "JSON", resolve: ({ rubric }) => rubric.response_schema }),
    rationaleRequired: t.boolean({ resolve: ({ rubric }) => rubric.rationale === "required" }),
    confidenceRequired: t.boolean({ resolve: ({ rubric }) => rubric.confidence === "required" }),
    minCitations: t.int({ resolve: ({ rubric }) => rubric.citations.min_items }),
    assistancePolicy: t.expose("assistance", {
      type: "JSON",
      nullable: true,
      description: "The node's `{required, allowed}`.",
    }),
    subject: t.expose("subject", { type: BundleSubjectType }),
    materials: t.expose("materials", { type: [MaterialType] }),
    stageEvidence: t.expose("stageEvidence", {
      type: "JSON",
      nullable: true,
      description:
        "`[{key, kind, result, evidence}]` for the earlier stages of the verification run, if the node grants them.",
    }),
    priorReviews: t.expose("priorReviews", { type: [PriorReview] }),
    priorReductions: t.expose("priorReductions", { type: [PriorReduction] }),
  }),
});

export const AssignmentType = builder.objectRef<AssignmentView>("ReviewAssignment").implement({
  description: "One claim of one seat, or one issuance to a hosted reviewer, and what came back.",
  fields: (t) => ({
    id: t.exposeID("id"),
    processId: t.exposeID("processId"),
    nodeId: t.exposeString("nodeId"),
    subjectTitle: t.string({
      resolve: async ({ processId }, _, { load }) =>
        (await present(load.process(processId))).subject.title,
    }),
    protocolTitle: t.string({
      resolve: async ({ processId }, _, { load }) =>
        (await present(load.process(processId))).protocol.title,
    }),
    status: t.expose("status", { type: AssignmentStatus }),
    reviewer: t.field({
      type: UserType,
      nullable: true,
      resolve: (assignment, _, { load }) => optional(assignment.reviewerId, load.user),
    }),
    agent: t.expose("agent", {
      type: "JSON",
      nullable: true,
      description: "On a hosted node, the provider, model and effective config that ran.",
    }),
    usage: t.expose("usage", {
      type: UsageType,
      nullable: true,
      description: "For operators, once a hosted assignment has made a call.",
    }),
    omittedMaterials: t.field({
      type: [OmissionType],
      description: "What a hosted reviewer was told of, but could not be sent.",
      resolve: ({ context }) => context.omitted_materials ?? [],
    }),
    waiting: t.field({
      type: WaitType,
      nullable: true,
      description: "For operators: why a hosted assignment is still pending.",
      resolve: (assignment, _, context) => showWait(context, assignment),
    }),
    holdUntil: t.expose("holdUntil", {
      type: "DateTime",
      nullable: true,
      description: "A response at or after this instant is refused.",
    }),
    independenceGroup: t.exposeString("independenceGroup"),
    judgment: t.expose("judgment", {
      type: JudgmentType,
      nullable: true,
      description: "Null while it is withheld from the viewer.",
    }),
    assistance: t.expose("assistance", {
      type: "JSON",
      nullable: true,
      description: "Withheld as the judgment is.",
    }),
    declineReason: t.exposeString("declineReason", {
      nullable: true,
      description: "For its reviewer and operators.",
    }),
    expiryCause: t.expose("expiryCause", { type: ExpiryCause, nullable: true }),
    bundle: t.field({
      type: BundleType,
      nullable: true,
      description:
        "For its reviewer only, while the claim is live or completed and they are eligible.",
      resolve: (assignment, _, context) => showBundle(context, assignment),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    settledAt: t.expose("settledAt", { type: "DateTime", nullable: true }),
    record: t.field({
      type: "JSON",
      description: "As `review-assignment.schema.json` describes it.",
      resolve: assignmentRecord,
    }),
  }),
});

export const AssignmentConnection = connectionOf("Assignment", AssignmentType);
export const AssignmentPayload = payloadOf("AssignmentPayload", "assignment", AssignmentType);
