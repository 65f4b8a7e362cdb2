/** Checks a process record against itself, by running the engine again on its responses. */
import { canonicalJson, contentHash } from "./hash.js";
import { pointer } from "./json.js";
import type { ProtocolDocument, ProtocolNode, ReviewNode } from "./language/document.js";
import { compileSchema } from "./language/json-schema.js";
import { inRunningOrder } from "./language/order.js";
import { validateProtocol } from "./language/validate.js";
import { counted, show } from "./language/wording.js";
import { type Process, resultOf } from "./process.js";
import type { ProcessRecord, RecordedAssignment } from "./record-shape.js";
import { reductionRecord } from "./record.js";
import { replay } from "./replay.js";

export type Check =
  | "protocol_hash"
  | "protocol"
  | "seats"
  | "response"
  | "config_hash"
  | "reduction"
  | "node_status"
  | "outcome";

export interface Mismatch {
  check: Check;
  /** A JSON Pointer into the record. */
  path: string;
  message: string;
}

export type Audit =
  | { verdict: "confirmed" | "unfinished" | "blinded" }
  | ({ verdict: "mismatch" } & Mismatch);

export function audit(record: ProcessRecord): Audit {
  const [first] = mismatches(record);
  if (first) return { verdict: "mismatch", ...first };
  if (record.blinded) return { verdict: "blinded" };
  return { verdict: record.status === "finished" ? "confirmed" : "unfinished" };
}

/** Lazy, so each check may rely on all those before it having passed. */
function* mismatches(record: ProcessRecord): Iterable<Mismatch> {
  yield* protocolMismatches(record);
  const document = record.protocol_document as unknown as ProtocolDocument;
  yield* listMismatches(record, document);
  for (const node of document.nodes) {
    if (node.type === "review") yield* seatMismatches(record, node);
  }
  if (record.blinded) return;
  yield* responseMismatches(record, document);

  const process = replay(record, document);
  // In this order, a cause is named before its consequences.
  for (const node of inRunningOrder(document)) yield* nodeMismatches(record, process, node);
  yield* endMismatches(record, process);
}

function* differs(
  check: Check,
  path: string,
  what: string,
  recorded: unknown,
  recomputed: unknown,
): Iterable<Mismatch> {
  const [was, is] = [canonicalJson(recorded), canonicalJson(recomputed)];
  if (was === is) return;
  yield { check, path, message: `${what} is recorded as ${was}, but should be ${is}.` };
}

function* protocolMismatches(record: ProcessRecord): Iterable<Mismatch> {
  const { protocol_document: document, protocol_hash: hash } = record;
  const recomputed = contentHash(document);
  yield* differs("protocol_hash", "/protocol_hash", "The protocol's hash", hash, recomputed);
  for (const fault of validateProtocol(document, { skillExists: () => true, models: {} })) {
    // Which Skills and models there were is for the server to know.
    if (fault.rule === 13) continue;
    const message = `The protocol breaks rule ${fault.rule}, so it cannot have run: ${fault.message}`;
    yield { check: "protocol", path: `/protocol_document${fault.path}`, message };
  }
}

/** The record has the document's nodes, and each assignment once, under its review node. */
function* listMismatches(record: ProcessRecord, { nodes }: ProtocolDocument): Iterable<Mismatch> {
  const listed = record.node_results.map((result) => result.node_id);
  const nodeIds = nodes.map(({ id }) => id);
  yield* differs("node_status", "/node_results", "The list of nodes", listed, nodeIds);

  const seen = new Set<string>();
  for (const [index, assignment] of record.assignments.entries()) {
    const wrong = (fault: string): Mismatch => ({
      check: "seats",
      path: `/assignments/${index}`,
      message: `Assignment ${show(assignment.id)} ${fault}.`,
    });
    if (seen.has(assignment.id)) yield wrong("appears twice");
    seen.add(assignment.id);
    if (assignment.review_process_id !== record.id) yield wrong("belongs to another process");
    if (nodes.find(({ id }) => id === assignment.node_id)?.type !== "review") {
      yield wrong(`is on ${show(assignment.node_id)}, which is no review node`);
    }
    if (record.status === "finished" && isOpen(assignment)) {
      yield wrong("is still open in a finished process");
    }
  }
  for (const [index, { node_id: id, assignment_ids: recorded }] of record.node_results.entries()) {
    const path = `/node_results/${index}/assignment_ids`;
    const ids = on(record, id).map((assignment) => assignment.id);
    yield* differs("seats", path, `The list of assignments on "${id}"`, recorded, ids);
  }
}

const on = (record: ProcessRecord, nodeId: string): RecordedAssignment[] =>
  record.assignments.filter((assignment) => assignment.node_id === nodeId);

const isOpen = ({ status }: RecordedAssignment) => status === "accepted" || status === "pending";
const isCompleted = ({ status }: RecordedAssignment) => status === "completed";
const fillsSeat = (assignment: RecordedAssignment) => isOpen(assignment) || isCompleted(assignment);

function* seatMismatches(record: ProcessRecord, node: ReviewNode): Iterable<Mismatch> {
  const index = record.node_results.findIndex((result) => result.node_id === node.id);
  const status = record.node_results[index]?.status;
  const assignments = on(record, node.id);
  const seated = assignments.filter(fillsSeat);
  const completed = assignments.filter(isCompleted).length;
  const seats = counted(node.reviewers.count, "seat");
  const wrong = (fault: string): Mismatch => ({
    check: "seats",
    path: `/node_results/${index}`,
    message: `Node "${node.id}" ${fault}.`,
  });

  if (seated.length > node.reviewers.count) yield wrong(`has ${seats}, but fills ${seated.length}`);
  if (status === "completed" && completed < node.reviewers.count) {
    yield wrong(`is recorded as completed, with ${completed} of its ${seats} completed`);
  }
  if ((status === "waiting" || status === "skipped") && assignments.length > 0) {
    yield wrong(`is recorded as ${status}, but has assignments`);
  }
  if (node.reviewers.kind === "agent") return;

  const rivals = record.distinct_reviewers ? record.assignments.filter(fillsSeat) : seated;
  for (const { id, reviewer_id: reviewer } of seated) {
    if (reviewer === null) yield wrong(`is for people, but ${show(id)} has no reviewer`);
    if (rivals.some((other) => other.id !== id && other.reviewer_id === reviewer)) {
      yield wrong(`seats ${show(reviewer)}, who fills another seat too`);
    }
  }
}

/** Rationales and citations are left alone: no reducer reads them, and withdrawal erases them. */
function* responseMismatches(
  record: ProcessRecord,
  { nodes }: ProtocolDocument,
): Iterable<Mismatch> {
  for (const node of nodes) {
    if (node.type !== "review") continue;
    const completed = on(record, node.id).filter(isCompleted);
    const mayBeWithheld = completed.length < node.reviewers.count;
    for (const assignment of completed) {
      if (assignment.response === null && mayBeWithheld) continue;
      const at = pointer(["assignments", record.assignments.indexOf(assignment), "response"]);
      for (const problem of compileSchema(node.rubric.response_schema)(assignment.response)) {
        const message = `The response of ${show(assignment.id)} fails its rubric: ${problem.message}`;
        yield { check: "response", path: at + problem.path, message };
      }
    }
  }
}

function* nodeMismatches(
  record: ProcessRecord,
  process: Process,
  { id }: ProtocolNode,
): Iterable<Mismatch> {
  const index = record.node_results.findIndex((result) => result.node_id === id);
  const at = `/node_results/${index}`;
  const recorded = record.node_results[index];
  const { status, reduction } = resultOf(process, id);
  yield* differs("node_status", `${at}/status`, `The status of "${id}"`, recorded?.status, status);

  const [was, is] = [recorded?.reduction, reduction && reductionRecord(reduction)];
  if (!was || !is) {
    return yield* differs("reduction", `${at}/reduction`, `The reduction of "${id}"`, was, is);
  }
  for (const key of ["config_hash", "op", "inputs", "value", "outcome"] as const) {
    const check = key === "config_hash" ? key : "reduction";
    const what = `The ${key === "inputs" ? "list of inputs" : key.replace("_", " ")} of "${id}"`;
    yield* differs(check, `${at}/reduction/${key}`, what, was[key], is[key]);
  }
}

function* endMismatches(record: ProcessRecord, process: Process): Iterable<Mismatch> {
  const { status, outcome, inconclusive_reason: reason } = record;
  yield* differs("outcome", "/outcome", "The outcome", outcome, process.outcome);
  const what = "The reason for having no outcome";
  yield* differs("outcome", "/inconclusive_reason", what, reason, process.inconclusiveReason);
  yield* differs("outcome", "/status", "The status of the process", status, process.status);
}
