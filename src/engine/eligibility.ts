/**
 * Who may sit, in terms of pools. A pool is `everyone`, or the id of a user, an organization or a
 * campaign. A node admits some pools and bars others, so the claim, the seat list and the
 * subscription all ask one question: is the caller in an admitted pool and in no barred one?
 */
import type { HumanNode } from "./language/document.js";
import type { Assignment, Process, SubjectFacts } from "./process.js";

export const EVERYONE = "everyone";

export interface Reviewer {
  id: string;
  /** Empty for the first-party account and for a disabled user. */
  pools: string[];
}

export interface Admission {
  pools: string[];
  barredPools: string[];
}

export function admittedPools(node: HumanNode, subject: SubjectFacts): string[] {
  const { eligibility } = node.reviewers;
  switch (eligibility.rule) {
    case "any_participant":
      return [EVERYONE];
    case "campaign_reviewers":
      return subject.campaignId ? [subject.campaignId] : [];
    case "organization_members":
      return [eligibility.organization_id];
    case "named_users":
      return [...new Set(eligibility.user_ids)];
  }
}

export function conflictedPools(node: HumanNode, { subject, barredUserIds }: Process): string[] {
  const pools = [...barredUserIds];
  if (node.conflicts?.exclude_submitter ?? true) pools.push(subject.submitterId);
  if (node.conflicts?.exclude_submitter_organization && subject.organizationId) {
    pools.push(subject.organizationId);
  }
  return pools;
}

/** The claims that keep their reviewers off a node: on it, or with `distinctReviewers`, on another. */
export function barringClaims(process: Process, nodeId: string): Assignment[] {
  return process.assignments.filter((claim) => {
    const fillsSeat = claim.status === "accepted" || claim.status === "completed";
    return claim.nodeId === nodeId
      ? fillsSeat || claim.status === "declined"
      : fillsSeat && process.distinctReviewers;
  });
}

export function admissionOf(process: Process, node: HumanNode): Admission {
  const seated = barringClaims(process, node.id).flatMap((claim) => claim.reviewerId ?? []);
  return {
    pools: admittedPools(node, process.subject),
    barredPools: [...conflictedPools(node, process), ...seated],
  };
}

export const inAny = (reviewer: Pick<Reviewer, "pools">, pools: string[]): boolean =>
  reviewer.pools.some((pool) => pools.includes(pool));

export const admits = (admission: Admission, reviewer: Reviewer): boolean =>
  inAny(reviewer, admission.pools) && !inAny(reviewer, admission.barredPools);

export const isEligible = (
  reviewer: Pick<Reviewer, "pools">,
  node: HumanNode,
  subject: SubjectFacts,
): boolean => inAny(reviewer, admittedPools(node, subject));
