/** Protocol documents for tests, built from the default one. */
import { edit, single } from "../engine/language/documents.js";

/** A human review node. `changes` are JSON Pointers into it. */
export const reviewNode = (id: string, count = 1, changes: Record<string, unknown> = {}) =>
  edit(single.nodes[0]!, { "/id": id, "/reviewers/count": count, ...changes });

/** It decides when `k` verdicts agree. */
export const vote = (id: string, input: string, k = 1) =>
  edit(single.nodes[1]!, {
    "/id": id,
    "/inputs": [input],
    "/config/accept/k": k,
    "/config/reject/k": k,
  });

/** The last node is the output. */
export const documentOf = (...nodes: any[]) => ({
  ...single,
  nodes,
  output: nodes.at(-1)!.id,
});

/** Nodes: review, and decision, which needs all of its seats to agree. */
export const panel = (count: number, changes: Record<string, unknown> = {}) =>
  documentOf(reviewNode("review", count, changes), vote("decision", "review", count));

/** Nodes: review (two seats), vote, and if they split, expert and call; then decision. */
export const escalation = (expertChanges: Record<string, unknown> = {}) =>
  documentOf(
    reviewNode("review", 2),
    vote("vote", "review", 2),
    reviewNode("expert", 1, { "/when": { node: "vote", outcome: "unresolved" }, ...expertChanges }),
    vote("call", "expert"),
    { id: "decision", type: "reduce", op: "coalesce", inputs: ["vote", "call"] },
  );
