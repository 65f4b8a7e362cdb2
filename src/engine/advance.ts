/** Moves a process through its graph: starts, skips, completes and reduces nodes, and finishes. */
import type { Draft } from "./draft.js";
import { HOUR } from "./durations.js";
import { issueAssignments } from "./hosted.js";
import {
  dependenciesOf,
  isHumanNode,
  type ProtocolNode,
  type ReviewNode,
} from "./language/document.js";
import {
  completedOn,
  type InconclusiveReason,
  isOpen,
  isUnfinished,
  type Process,
  resultOf,
} from "./process.js";
import { reduce, type ReducerSources } from "./reducers.js";
import { runningHumanNodes } from "./seats.js";

export function advance(draft: Draft): void {
  const { process } = draft;
  if (process.status === "finished") return;
  const { nodes, output } = process.protocol.document;
  // The document may list nodes in any order, so go round until none can move.
  while (nodes.some((node) => move(draft, node)));
  if (!issueAssignments(draft)) return abandon(draft, "reviewers_unavailable");
  if (process.nodes.some(isUnfinished)) return;
  process.outcome = resultOf(process, output).reduction?.outcome ?? "unresolved";
  finish(draft);
}

/** Ends a process with no outcome. */
export function abandon(draft: Draft, reason: InconclusiveReason): void {
  const { process } = draft;
  const closing = runningHumanNodes(process);
  for (const assignment of process.assignments.filter(isOpen)) {
    draft.settle(assignment, { status: "expired", expiryCause: "process_finished" });
  }
  for (const { nodeId, status } of process.nodes.filter(isUnfinished)) {
    draft.setNode(nodeId, { status: status === "running" ? "failed" : "skipped" });
  }
  for (const node of closing) draft.announce("closed", node);
  process.inconclusiveReason = reason;
  finish(draft);
}

function finish({ process, now }: Draft): void {
  process.status = "finished";
  process.finishedAt = now;
}

/** Takes a node one status further, if it can go. */
function move(draft: Draft, node: ProtocolNode): boolean {
  const { process } = draft;
  const { status } = resultOf(process, node.id);
  if (status === "running" && node.type === "review") {
    if (completedOn(process, node.id).length < node.reviewers.count) return false;
    draft.setNode(node.id, { status: "completed" });
    return true;
  }
  if (status !== "waiting") return false;
  if (dependenciesOf(node).some((id) => isUnfinished(resultOf(process, id)))) return false;

  const sources = sourcesOf(process);
  if (isSkipped(process, node)) draft.setNode(node.id, { status: "skipped" });
  else if (node.type === "review") open(draft, node);
  else draft.setNode(node.id, { status: "completed", reduction: reduce(node, sources) });
  return true;
}

function isSkipped(process: Process, node: ProtocolNode): boolean {
  const { when } = node;
  if (when && resultOf(process, when.node).reduction?.outcome !== when.outcome) return true;
  const readsResponses = node.type === "reduce" && node.op !== "coalesce";
  return readsResponses && node.inputs.some((id) => resultOf(process, id).status === "skipped");
}

function open(draft: Draft, node: ReviewNode): void {
  const timeout = draft.process.protocol.document.policy.assignment_timeout_hours * HOUR;
  draft.setNode(node.id, { status: "running", deadline: draft.now + Math.round(timeout) });
  if (isHumanNode(node)) draft.announce("opened", node);
}

const sourcesOf = (process: Process): ReducerSources => ({
  responsesOf: (nodeId) =>
    completedOn(process, nodeId).map(({ id, judgment }) => ({
      assignmentId: id,
      response: judgment?.response ?? null,
    })),
  outcomeOf: (nodeId) => resultOf(process, nodeId).reduction?.outcome,
});
