import type { LockedSubject, Workspace } from "../db/workspace.js";
import { materialUrisOf } from "../engine/assignments.js";
import type { Process, ProcessTerms, Protocol } from "../engine/process.js";
import { refuse } from "../engine/refusal.js";
import { humanNodesOf } from "../engine/seats.js";

/** Starts a process on a subject that the workspace has locked. */
export function start(
  workspace: Workspace,
  protocol: Protocol,
  subjectId: string,
  terms: Partial<ProcessTerms>,
): Process {
  const subject =
    workspace.subject(subjectId) ?? refuse("NOT_FOUND", "There is no such subject.", "/subjectId");
  if (
    subject.facts.kind === "rlhf_record" &&
    !(terms.invokedBy && "rlhf_record_id" in terms.invokedBy)
  ) {
    refuse("INVALID_INPUT", "Only its program starts the review of an RLHF record.", "/subjectId");
  }
  const mismatch = whyUnfit(protocol, subject);
  if (mismatch) refuse("INVALID_INPUT", mismatch, "/subjectId");
  const materialUris = subject.materials.map(({ uri }) => uri);
  return workspace.start({ protocol, subject: subject.facts, materialUris, ...terms });
}

function whyUnfit(
  protocol: Protocol,
  { facts, withdrawn, materials }: LockedSubject,
): string | undefined {
  const { subject_kind: kind, nodes } = protocol.document;
  if (withdrawn) return "The subject was withdrawn.";
  if (facts.kind !== kind)
    return `The protocol reviews a ${kind}, and the subject is a ${facts.kind}.`;

  const pooled = humanNodesOf(protocol).find(
    (node) => node.reviewers.eligibility.rule === "campaign_reviewers",
  );
  if (pooled && !facts.campaignId) {
    return `Node "${pooled.id}" is for campaign reviewers, and the subject has no campaign.`;
  }
  const readable = materials.filter((material) => !material.withdrawn).map(({ uri }) => uri);
  const citing = nodes.find(
    (node) =>
      node.type === "review" &&
      node.rubric.citations.min_items > 0 &&
      materialUrisOf(readable, node).length === 0,
  );
  return (
    citing && `Node "${citing.id}" requires citations, and there would be no materials to cite.`
  );
}
