/** What must hold of a process after every step. Nothing here comes from the engine. */
import { isDeepStrictEqual } from "node:util";
import { hasConflict, isDone, isEligible, isLive, isUnfinished } from "./model.js";

export function broken(invariant, detail) {
  throw new Error(`${invariant}: ${detail}.`);
}

export const same = (a, b) => a === b || isDeepStrictEqual(a, b);

const fillsSeat = (assignment) => isLive(assignment) || isDone(assignment);

/** The invariants come before the model, so that a failure names the promise that it breaks. */
export function checkProcess(review, before, after, users) {
  if (before !== after) {
    checkSeats(review, before, after, users);
    if (before) checkSettled(before, after);
    if (after.status === "finished") checkEnded(after);
  }
  checkAgainstModel(review, after);
}

function checkSeats(review, before, { assignments }, users) {
  for (const { id, spec, kind } of review.nodes) {
    if (kind === "reduce") continue;
    const filled = assignments.filter((a) => a.nodeId === id && fillsSeat(a)).length;
    if (filled > spec.reviewers.count) broken("Over-filled", `${id} seats ${filled}`);
  }
  for (const taken of assignments.slice(before?.assignments.length ?? 0)) {
    const node = review.node(taken.nodeId);
    if (node.kind !== "human") continue;
    const user = users.find(({ id }) => id === taken.reviewerId);
    const bars = (other) =>
      other.nodeId === node.id
        ? other.status !== "expired"
        : review.distinctReviewers && fillsSeat(other);
    if (assignments.some((a) => a !== taken && a.reviewerId === user.id && bars(a))) {
      broken("Sat twice", `${user.id} on ${node.id}`);
    }
    if (!isEligible(user, node, review.subject) || hasConflict(user, node, review.subject)) {
      broken("Sat against a conflict or a rule", `${user.id} on ${node.id}`);
    }
  }
}

function checkSettled(before, after) {
  const changed = (what) => broken("A settled thing changed", what);
  if (before.status === "finished" && !same(before, after)) changed("the finished process");
  before.assignments.forEach((was, index) => {
    if (!isLive(was) && !same(was, after.assignments[index])) changed(was.id);
  });
  before.nodes.forEach((was, index) => {
    if (!isUnfinished(was) && !same(was, after.nodes[index])) changed(was.nodeId);
  });
}

function checkEnded({ nodes, assignments, outcome, inconclusiveReason }) {
  if (nodes.some(isUnfinished) || assignments.some(isLive)) {
    broken("Did not end", "the process finished with something open");
  }
  if ((outcome === null) === (inconclusiveReason === null)) {
    broken("Did not end", "it needs either an outcome or a reason");
  }
}

export function agree(what, whose, found, expected) {
  if (same(found ?? null, expected)) return;
  const [was, is] = [JSON.stringify(found), JSON.stringify(expected)];
  broken("Differs from the model", `the ${what} of ${whose} is ${was}, not ${is}`);
}

/** Also teaches the model each new claim's id. */
function checkAgainstModel(review, process) {
  if (review.finished && process.status !== "finished")
    broken("Did not end", "it is still running");
  agree("status", "the process", process.status, review.finished ? "finished" : "running");
  review.nodes.forEach((node, index) => {
    const { status, deadline, reduction } = process.nodes[index];
    agree("status", node.id, status, node.status);
    agree("deadline", node.id, deadline, node.deadline);
    agree("outcome", node.id, reduction?.outcome, node.reduction?.outcome ?? null);
    for (const key in node.reduction?.value) {
      agree(key, node.id, reduction.value[key], node.reduction.value[key]);
    }
    if (node.kind === "reduce") return;
    const found = process.assignments.filter(({ nodeId }) => nodeId === node.id);
    agree("number of assignments", node.id, found.length, node.claims.length);
    node.claims.forEach((claim, number) => checkClaim(claim, found[number]));
  });
  agree("outcome", "the process", process.outcome, review.outcome);
  agree("reason", "the process", process.inconclusiveReason, review.reason);
}

function checkClaim(claim, { id, status, reviewerId, holdUntil, agent }) {
  claim.id ??= id;
  agree("id", claim.id, id, claim.id);
  agree("status", id, status, claim.status);
  agree("reviewer", id, reviewerId, claim.user?.id ?? null);
  agree("hold", id, holdUntil, claim.holdUntil);
  agree("model", id, agent?.model, claim.model);
}
