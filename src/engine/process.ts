/** The state of one review process. Every instant is in milliseconds since the epoch. */
import type { Json, JsonObject } from "./json.js";
import type {
  Hidden,
  Outcome,
  ProtocolDocument,
  ProtocolNode,
  ReduceNode,
  SubjectKind,
} from "./language/document.js";
import type { Agent } from "./language/models.js";

export interface Protocol {
  id: string;
  title: string;
  contentHash: string;
  document: ProtocolDocument;
}

/** What the engine needs to know of a subject. Its text stays where it is stored. */
export interface SubjectFacts {
  id: string;
  kind: SubjectKind;
  title: string;
  submitterId: string;
  organizationId: string | null;
  campaignId: string | null;
  problemId: string | null;
  priority: number;
  /** Whether its campaign is public. */
  public: boolean;
}

export type ProcessStatus = "queued" | "running" | "finished";
export type InconclusiveReason = "reviewers_unavailable" | "cancelled" | "subject_withdrawn";

/** What is waiting on a process, and goes on when it finishes. */
export type Invoker =
  | { rlhf_record_id: string }
  | { verification_run_id: string; stage_key: string };

/** The terms on which a process was started. */
export interface ProcessTerms {
  distinctReviewers: boolean;
  invokedBy: Invoker | null;
  /** They have a conflict on every node, whatever its `conflicts` say. */
  barredUserIds: string[];
  /** When the outcome is wanted. It makes seats more urgent, and ends nothing. */
  dueAt: number | null;
}

export interface Process extends ProcessTerms {
  id: string;
  protocol: Protocol;
  subject: SubjectFacts;
  materialUris: string[];
  status: ProcessStatus;
  outcome: Outcome | null;
  inconclusiveReason: InconclusiveReason | null;
  /** One for each node of the document, in its order. */
  nodes: NodeResult[];
  assignments: Assignment[];
  createdAt: number;
  finishedAt: number | null;
}

export type NodeStatus = "waiting" | "running" | "completed" | "skipped" | "failed";

export interface NodeResult {
  nodeId: string;
  status: NodeStatus;
  deadline?: number;
  reduction?: Reduction;
}

export interface Reduction {
  op: ReduceNode["op"];
  configHash: string;
  /** The assignment ids or node ids that were read. */
  inputs: string[];
  outcome: Outcome;
  value: JsonObject;
}

export type AssignmentStatus =
  | "pending"
  | "accepted"
  | "completed"
  | "declined"
  | "expired"
  | "invalid";

export type ExpiryCause = "lapsed" | "released" | "ineligible" | "process_finished";

export interface Assignment {
  id: string;
  processId: string;
  /** Its index in `Process.assignments`. */
  number: number;
  nodeId: string;
  status: AssignmentStatus;
  reviewerId: string | null;
  /** On an agent node: what runs, with every default resolved. */
  agent: Agent | null;
  /** On an agent node: which seat it was issued for, from 0. */
  seat: number | null;
  usage: Usage | null;
  independenceGroup: string;
  context: AssignmentContext;
  judgment: Judgment | null;
  assistance: Assistance | null;
  declineReason: string | null;
  expiryCause: ExpiryCause | null;
  holdUntil: number | null;
  createdAt: number;
  settledAt: number | null;
}

/** What a reviewer was given, frozen at the claim. It refers to text and never copies it. */
export interface AssignmentContext {
  material_uris: string[];
  /** They had finished before the claim, so naming them freezes their judgments too. */
  prior_nodes: string[];
  /** On a node that is not independent, those completed before the claim. */
  peer_assignment_ids: string[];
  hidden: Hidden[];
  /** On an agent node, once it has been called: those materials that its last prompt lacked. */
  omitted_materials?: Omission[];
}

export interface Omission {
  resource_uri: string;
  reason: string;
}

export interface Citation {
  resource_uri: string;
  locator: string | null;
  quote: string | null;
  artifact_id: string | null;
}

export interface Judgment {
  response: Json;
  rationale_md: string | null;
  citations: Citation[];
  confidence: number | null;
}

export interface Tokens {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
}

/** What a hosted assignment has cost, over all its calls. */
export interface Usage extends Tokens {
  calls: number;
}

export interface Assistance {
  provider: string;
  model: string;
  config?: Json;
}

export const isOpen = (assignment: Assignment): boolean =>
  assignment.status === "accepted" || assignment.status === "pending";

export const isUnfinished = (result: NodeResult): boolean =>
  result.status === "waiting" || result.status === "running";

export const assignmentsOn = (process: Process, nodeId: string): Assignment[] =>
  process.assignments.filter((assignment) => assignment.nodeId === nodeId);

export const completedOn = (process: Process, nodeId: string): Assignment[] =>
  assignmentsOn(process, nodeId).filter((assignment) => assignment.status === "completed");

export const findNode = (protocol: Protocol, nodeId: string): ProtocolNode | undefined =>
  protocol.document.nodes.find((node) => node.id === nodeId);

export function resultOf(process: Process, nodeId: string): NodeResult {
  const result = process.nodes.find((candidate) => candidate.nodeId === nodeId);
  if (!result) throw new Error(`Process ${process.id} has no node ${nodeId}.`);
  return result;
}

/** When the process next needs a step although no command has come. */
export function wakeAt(process: Process): number | null {
  const instants = [
    ...process.nodes.filter((node) => node.status === "running").map((node) => node.deadline),
    ...process.assignments.filter(isOpen).map((assignment) => assignment.holdUntil),
  ].filter((instant) => instant != null);
  return instants.length > 0 ? Math.min(...instants) : null;
}
