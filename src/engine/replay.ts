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

/** Gives the engine the completed assignments and nothing else, and lets it go as far as it can. */
export function replay(record: ProcessRecord, document: ProtocolDocument): Process {
  const process: Process = { ...queue(standIn(document), 0), status: "running" };
  const draft = new Draft(process, { now: 0, newAssignmentId: () => "" });
  for (const { id, node_id: nodeId, status, response } of record.assignments) {
    const node = findNode(process.protocol, nodeId);
    if (status !== "completed" || node?.type !== "review") continue;
    assign(draft, node, { id, status, judgment: judgmentOf({ response }) });
  }
  advance(draft);
  const reason = record.inconclusive_reason;
  if (reason && draft.process.status !== "finished") abandon(draft, reason);
  return draft.process;
}
