import { abandon } from "./advance.js";
import { reopen } from "./claims.js";
import type { Draft } from "./draft.js";

/** Applies the holds and the deadline that have passed. At its very instant, each has. */
export function expire(draft: Draft): void {
  const { process, now } = draft;
  const running = process.nodes.filter((node) => node.status === "running");
  const deadline = Math.min(...running.map((node) => node.deadline ?? Infinity));
  const overdue = deadline <= now;

  for (const held of process.assignments) {
    const { id: assignmentId, processId, nodeId, reviewerId, holdUntil } = held;
    // However late this step is, a hold that outlived the deadline ended with the process.
    if (held.status !== "accepted" || !holdUntil || holdUntil > Math.min(now, deadline)) continue;
    const lapsed = draft.settle(held, {
      status: "expired",
      expiryCause: "lapsed",
      settledAt: holdUntil,
    });
    draft.events.push({
      type: "hold_expired",
      assignmentId,
      processId,
      nodeId,
      reviewerId,
      expiredAt: holdUntil,
    });
    if (!overdue) reopen(draft, lapsed);
  }
  if (overdue) abandon(draft, "reviewers_unavailable");
}
