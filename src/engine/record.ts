/** A process, an assignment and a run as the JSON documents that `schemas/` describes. */
import type { NodeResult, Reduction } from "./process.js";
import type { StageResult } from "./run.js";
import type { AssignmentView, ProcessView, RunView } from "./visibility.js";

const instant = (at: number | null | undefined): string | null =>
  at == null ? null : new Date(at).toISOString();

export function assignmentRecord(assignment: AssignmentView) {
  const { judgment } = assignment;
  return {
    id: assignment.id,
    review_process_id: assignment.processId,
    node_id: assignment.nodeId,
    status: assignment.status,
    reviewer_id: assignment.reviewerId,
    agent: assignment.agent,
    independence_group: assignment.independenceGroup,
    context: assignment.context,
    response: judgment?.response ?? null,
    rationale_md: judgment?.rationale_md ?? null,
    citations: judgment?.citations ?? [],
    confidence: judgment?.confidence ?? null,
    assistance: assignment.assistance,
    decline_reason: assignment.declineReason,
    expiry_cause: assignment.expiryCause,
    hold_until: instant(assignment.holdUntil),
    created_at: instant(assignment.createdAt),
    settled_at: instant(assignment.settledAt),
  };
}

export const reductionRecord = ({ op, configHash, inputs, outcome, value }: Reduction) => ({
  op,
  config_hash: configHash,
  inputs,
  outcome,
  value,
});

function nodeRecord(process: ProcessView, { nodeId, status, deadline, reduction }: NodeResult) {
  return {
    node_id: nodeId,
    status,
    deadline: instant(deadline),
    assignment_ids: process.assignments.filter((a) => a.nodeId === nodeId).map(({ id }) => id),
    reduction: reduction ? reductionRecord(reduction) : null,
  };
}

export function processRecord(process: ProcessView) {
  const { protocol } = process;
  return {
    id: process.id,
    review_protocol_id: protocol.id,
    protocol_hash: protocol.contentHash,
    protocol_document: protocol.document,
    subject: { kind: protocol.document.subject_kind, id: process.subjectId },
    invoked_by: process.invokedBy,
    distinct_reviewers: process.distinctReviewers,
    status: process.status,
    outcome: process.outcome,
    inconclusive_reason: process.inconclusiveReason,
    blinded: process.blinded,
    node_results: process.nodes.map((result) => nodeRecord(process, result)),
    assignments: process.assignments.map(assignmentRecord),
    created_at: instant(process.createdAt),
    finished_at: instant(process.finishedAt),
  };
}

export const stageMechanism = ({ review }: StageResult) =>
  review && {
    review: {
      review_process_id: review.processId,
      review_protocol_id: review.protocolId,
      protocol_hash: review.protocolHash,
    },
  };

export function runRecord(run: RunView) {
  return {
    id: run.id,
    verifier_contract_id: run.contract.id,
    contract_stages: run.contract.stages,
    subject: { kind: "submission", id: run.subjectId },
    status: run.status,
    result: run.result,
    blinded: run.blinded,
    stage_results: run.stages.map((stage) => ({
      key: stage.key,
      kind: stage.kind,
      status: stage.finishedAt === null ? "running" : "finished",
      result: stage.result,
      reason: stage.reason,
      detail: stage.detail,
      evidence: stage.evidence,
      reporter_id: stage.reporterId,
      mechanism: stageMechanism(stage),
      deadline: instant(stage.deadline),
      started_at: instant(stage.startedAt),
      finished_at: instant(stage.finishedAt),
    })),
    created_at: instant(run.createdAt),
    finished_at: instant(run.finishedAt),
  };
}
