/** Runs a recorded process again, from its protocol and its completed responses. */
import { abandon, advance } from "./advance.js";
import { assign } from "./assignments.js";
import { Draft } from "./draft.js";
import type { ProtocolDocument } from "./language/document.js";
import { findNode, type Process } from "./process.js";
import type { ProcessRecord } from "./record-shape.js";
import { judgmentOf } from "./rubric.js";
import { standIn } from "./stand-in.js";
import { queue } from "./step.js";

/** Notes the order in which nodes move, so that a cause is named before its consequences. */
class Replay extends Draft {
  readonly moved = new Set<string>();

  override setNode(...[nodeId, change]: Parameters<Draft["setNode"]>): void {
    this.moved.add(nodeId);
    super.setNode(nodeId, change);
  }
}

/** Gives the engine the completed assignments and nothing else, and lets it go as far as it can. */
export function replay(record: ProcessRecord, document: ProtocolDocument) {
  const process: Process = { ...queue(standIn(document), 0), status: "running" };
  const draft = new Replay(process, { now: 0, newAssignmentId: () => "" });
  for (const { id, node_id: nodeId, status, response } of record.assignments) {
    const node = findNode(process.protocol, nodeId);
    if (status !== "completed" || node?.type !== "review") continue;
    assign(draft, node, { id, status, judgment: judgmentOf({ response }) });
  }
  advance(draft);
  const reason = record.inconclusive_reason;
  if (reason && draft.process.status !== "finished") abandon(draft, reason);

  const ids = new Set([...draft.moved, ...document.nodes.map(({ id }) => id)]);
  const order = [...ids].flatMap((id) => document.nodes.filter((node) => node.id === id));
  return { process: draft.process, order };
}
