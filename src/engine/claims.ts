/** A claim's life: taken, then completed, declined or expired. */
import { assign } from "./assignments.js";
import type { Draft } from "./draft.js";
import { MINUTE } from "./durations.js";
import { admissionOf, admits, isEligible, type Reviewer } from "./eligibility.js";
import { canonicalJson } from "./hash.js";
import type { HumanNode } from "./language/document.js";
import {
  type Assignment,
  assignmentsOn,
  type ExpiryCause,
  type Process,
  resultOf,
} from "./process.js";
import { Refusal, refuse } from "./refusal.js";
import { type Answer, judgmentOf, rubricProblems } from "./rubric.js";
import {
  deadlineOf,
  holdMinutesOf,
  humanNode,
  humanNodesOf,
  openCountOf,
  runningHumanNodes,
} from "./seats.js";

export interface Claimant extends Reviewer {
  /** Across all processes. */
  liveClaims: number;
  maxLiveClaims: number;
}

const NEVER_SITS =
  "This account takes no seats: it is disabled, or is the operator's that the first start made. Review as another user.";

export function claim(draft: Draft, nodeId: string, claimant: Claimant): Assignment {
  const { process } = draft;
  const node =
    humanNodesOf(process.protocol).find(({ id }) => id === nodeId) ??
    refuse("NOT_FOUND", "This process has no node with that id for people to review.", "/nodeId");
  const own = assignmentsOn(process, nodeId).findLast((a) => a.reviewerId === claimant.id);
  if (own?.status === "accepted") return own;
  if (own && own.status !== "expired") {
    refuse("ALREADY_REVIEWED", `You have already ${own.status} this node.`);
  }
  if (claimant.pools.length === 0) refuse("NOT_ELIGIBLE", NEVER_SITS);
  if (!isEligible(claimant, node, process.subject)) {
    refuse(
      "NOT_ELIGIBLE",
      `This node's eligibility rule, ${node.reviewers.eligibility.rule}, does not include you.`,
    );
  }
  if (!admits(admissionOf(process, node), claimant)) {
    // Which conflict it is could tell a blinded caller who the submitter is.
    refuse(
      "CONFLICT_OF_INTEREST",
      "A conflict of interest, or your seat on another node, bars you from this one.",
    );
  }
  if (openCountOf(process, node) === 0) refuse("NO_SEAT_OPEN", whyNoSeat(process, node));
  checkClaimLimit(claimant);

  const hold = Math.round(holdMinutesOf(process.protocol) * MINUTE);
  const holdUntil = Math.min(draft.now + hold, deadlineOf(process, nodeId));
  const taken = assign(draft, node, { status: "accepted", reviewerId: claimant.id, holdUntil });
  draft.announce("taken", node, claimant.id);
  resyncOtherNodes(draft, taken);
  return taken;
}

export function checkClaimLimit({ liveClaims, maxLiveClaims }: Claimant): void {
  if (liveClaims < maxLiveClaims) return;
  refuse(
    "TOO_MANY_CLAIMS",
    `You hold ${liveClaims} live claims, and the limit is ${maxLiveClaims}. Respond to one, or release it.`,
  );
}

function whyNoSeat(process: Process, node: HumanNode): string {
  const { status } = resultOf(process, node.id);
  if (status === "running")
    return "Every open seat is held by another reviewer. One reopens if a hold ends.";
  if (status === "waiting") return "This node has not started, so it has no seats yet.";
  return `This node has no seats: its status is ${status}.`;
}

export function respond(draft: Draft, held: Assignment, answer: Answer): Assignment {
  const sent = { judgment: judgmentOf(answer), assistance: answer.assistance ?? null };
  if (held.status === "completed") {
    const { judgment, assistance } = held;
    if (canonicalJson({ judgment, assistance }) === canonicalJson(sent)) return held;
  }
  checkLive(held);
  const node = humanNode(draft.process.protocol, held.nodeId);
  const problems = rubricProblems(node, held.context.material_uris, answer);
  if (problems.length > 0) {
    throw new Refusal(problems.map((problem) => ({ code: "INVALID_RESPONSE", ...problem })));
  }
  return draft.settle(held, { status: "completed", ...sent });
}

export function decline(draft: Draft, held: Assignment, reason: string | null): Assignment {
  if (held.status === "declined") return held;
  checkLive(held);
  return reopen(draft, draft.settle(held, { status: "declined", declineReason: reason }));
}

export function release(draft: Draft, held: Assignment): Assignment {
  if (held.expiryCause === "released") return held;
  checkLive(held);
  return reopen(draft, draft.settle(held, { status: "expired", expiryCause: "released" }));
}

/** Ends a reviewer's holds on the nodes for which they are no longer eligible. */
export function recheck(draft: Draft, reviewer: Reviewer): void {
  const { protocol, subject, assignments } = draft.process;
  for (const held of assignments) {
    if (held.reviewerId !== reviewer.id || held.status !== "accepted") continue;
    if (isEligible(reviewer, humanNode(protocol, held.nodeId), subject)) continue;
    reopen(draft, draft.settle(held, { status: "expired", expiryCause: "ineligible" }));
  }
}

export function reopen(draft: Draft, ended: Assignment): Assignment {
  draft.announce("reopened", humanNode(draft.process.protocol, ended.nodeId));
  resyncOtherNodes(draft, ended);
  return ended;
}

/** With `distinctReviewers`, a claim on one node also bars its holder from the others. */
function resyncOtherNodes({ process, events }: Draft, { nodeId, reviewerId }: Assignment): void {
  if (!process.distinctReviewers || !reviewerId) return;
  if (runningHumanNodes(process).every((node) => node.id === nodeId)) return;
  events.push({ type: "eligibility", userId: reviewerId });
}

const WHY_EXPIRED: Record<ExpiryCause, string> = {
  lapsed: "The hold has lapsed. Claim the seat again if it is still open.",
  released: "The hold was released. Claim the seat again if it is still open.",
  ineligible: "The hold ended when you stopped being eligible for this node.",
  process_finished: "The hold ended when the process finished.",
};

function checkLive({ status, expiryCause }: Assignment): void {
  if (expiryCause) refuse("HOLD_EXPIRED", WHY_EXPIRED[expiryCause]);
  if (status !== "accepted") {
    refuse("ALREADY_SETTLED", `This assignment is already ${status}, and cannot be changed.`);
  }
}
