import type { NodeResult } from "../engine/process.js";
import { processRecord } from "../engine/record.js";
import type { AssignmentView, ProcessView } from "../engine/visibility.js";
import { present } from "../services/loaders.js";
import type { ProcessNotice } from "../services/subscriptions.js";
import { showSubject } from "../services/views.js";
import { AssignmentType } from "./assignments.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf, payloadOf } from "./common.js";
import { Outcome, ReductionType } from "./judgments.js";
import { ProtocolType } from "./protocols.js";
import { SubjectType } from "./subjects.js";

export const ProcessStatus = enumOf("ProcessStatus", {
  queued: null,
  running: null,
  finished: null,
});

const InconclusiveReason = enumOf("InconclusiveReason", {
  reviewers_unavailable: "A node's seats were not all completed by its deadline.",
  cancelled: null,
  subject_withdrawn: null,
});

export const NodeStatus = enumOf("NodeStatus", {
  waiting: null,
  running: null,
  completed: null,
  skipped: null,
  failed: null,
});

const NodeResultType = builder
  .objectRef<NodeResult & { assignments: AssignmentView[] }>("NodeResult")
  .implement({
    fields: (t) => ({
      nodeId: t.exposeString("nodeId"),
      status: t.expose("status", { type: NodeStatus }),
      deadline: t.expose("deadline", { type: "DateTime", nullable: true }),
      assignments: t.expose("assignments", {
        type: [AssignmentType],
        description: "Expired and declined ones too.",
      }),
      reduction: t.expose("reduction", {
        type: ReductionType,
        nullable: true,
        description: "Null until the reducer has run, and while it is withheld from the viewer.",
      }),
    }),
  });

export const ProcessType = builder.objectRef<ProcessView>("ReviewProcess").implement({
  description: "One run of a protocol on a subject.",
  fields: (t) => ({
    id: t.exposeID("id"),
    status: t.expose("status", { type: ProcessStatus }),
    outcome: t.expose("outcome", { type: Outcome, nullable: true }),
    inconclusiveReason: t.expose("inconclusiveReason", {
      type: InconclusiveReason,
      nullable: true,
    }),
    blinded: t.exposeBoolean("blinded", {
      description:
        "The viewer may yet review this subject, so they see only what that node grants.",
    }),
    distinctReviewers: t.exposeBoolean("distinctReviewers"),
    invokedBy: t.expose("invokedBy", {
      type: "JSON",
      nullable: true,
      description:
        "What is waiting on it: `{verification_run_id, stage_key}` or `{rlhf_record_id}`.",
    }),
    protocol: t.field({
      type: ProtocolType,
      resolve: (process, _, { load }) => present(load.protocol(process.protocol.id)),
    }),
    protocolHash: t.string({ resolve: (process) => process.protocol.contentHash }),
    subject: t.field({
      type: SubjectType,
      resolve: async (process, _, context) =>
        showSubject(context, await present(context.load.subject(process.subjectId))),
    }),
    nodeResults: t.field({
      type: [NodeResultType],
      description: "One for each node of the document, in its order.",
      resolve: ({ nodes, assignments }) =>
        nodes.map((node) => ({
          ...node,
          assignments: assignments.filter(({ nodeId }) => nodeId === node.nodeId),
        })),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
    record: t.field({
      type: "JSON",
      description: "As `review-process.schema.json` describes it.",
      resolve: processRecord,
    }),
  }),
});

const ProcessEventKind = enumOf("ProcessEventKind", {
  started: null,
  advanced: "An assignment or a node changed.",
  finished: null,
});

export const ProcessEvent = builder.objectRef<ProcessNotice>("ProcessEvent").implement({
  fields: (t) => ({
    cursor: t.exposeString("cursor"),
    kind: t.expose("kind", { type: ProcessEventKind }),
    process: t.expose("process", {
      type: ProcessType,
      description: "As it stands now, which may be later than the event.",
    }),
  }),
});

export const ProcessConnection = connectionOf("Process", ProcessType);
export const ProcessPayload = payloadOf("ProcessPayload", "process", ProcessType);

export const StartReviewInput = builder.inputType("StartReviewInput", {
  fields: (t) => ({
    protocol: t.string({ required: true, description: "An id or a slug." }),
    subjectId: t.id({ required: true }),
    distinctReviewers: t.boolean({
      defaultValue: false,
      description: "Bars anyone from sitting on two nodes.",
    }),
    idempotencyKey: t.string(),
  }),
});
