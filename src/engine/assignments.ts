import type { Draft } from "./draft.js";
import type { ReviewNode } from "./language/document.js";
import { skillUri } from "./materials.js";
import { type Assignment, type AssignmentContext, completedOn, type Process } from "./process.js";

export const isIndependent = (node: ReviewNode): boolean => node.reviewers.independent ?? true;

/** What a node's reviewers are given: the subject's materials, and the node's Skills. */
export function materialUrisOf(subjectUris: string[], node: ReviewNode): string[] {
  const skills = (node.skills ?? []).map((skill) => skillUri(skill.skill_version_id));
  return [...new Set([...subjectUris, ...skills])];
}

function contextOf(process: Process, node: ReviewNode): AssignmentContext {
  const peers = isIndependent(node) ? [] : completedOn(process, node.id);
  return {
    material_uris: materialUrisOf(process.materialUris, node),
    prior_nodes: node.visibility?.prior_nodes ?? [],
    peer_assignment_ids: peers.map(({ id }) => id),
    hidden: node.visibility?.hidden ?? [],
  };
}

/** Adds an assignment to a node, with its context frozen as of now. */
export function assign(
  draft: Draft,
  node: ReviewNode,
  holder: Pick<Assignment, "status"> & Partial<Assignment>,
): Assignment {
  const { process } = draft;
  const id = draft.moment.newAssignmentId();
  return draft.put({
    id,
    processId: process.id,
    number: process.assignments.length,
    nodeId: node.id,
    reviewerId: null,
    agent: null,
    seat: null,
    usage: null,
    independenceGroup: isIndependent(node) ? id : `${process.id}.${node.id}`,
    context: contextOf(process, node),
    judgment: null,
    assistance: null,
    declineReason: null,
    expiryCause: null,
    holdUntil: null,
    createdAt: draft.now,
    settledAt: null,
    ...holder,
  });
}
