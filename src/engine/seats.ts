import { type Admission, admissionOf } from "./eligibility.js";
import {
  DEFAULT_HOLD_MINUTES,
  type HumanNode,
  isHumanNode,
  type ReviewNode,
} from "./language/document.js";
import {
  assignmentsOn,
  findNode,
  isOpen,
  type Process,
  type Protocol,
  resultOf,
} from "./process.js";

/** The seats of one human node of one process. */
export interface Seat {
  id: string;
  processId: string;
  nodeId: string;
  protocolId: string;
  campaignId: string | null;
  problemId: string | null;
  subjectTitle: string;
  openCount: number;
  deadline: number;
  dueAt: number;
  priority: number;
}

export interface SeatOffer {
  seat: Seat;
  admission: Admission;
}

export const holdMinutesOf = (protocol: Protocol): number =>
  protocol.document.policy.claim_hold_minutes ?? DEFAULT_HOLD_MINUTES;

export const humanNodesOf = (protocol: Protocol): HumanNode[] =>
  protocol.document.nodes.filter(isHumanNode);

export function humanNode(protocol: Protocol, nodeId: string): HumanNode {
  const node = findNode(protocol, nodeId);
  if (!node || !isHumanNode(node)) throw new Error(`${nodeId} is no human node of ${protocol.id}.`);
  return node;
}

export function openCountOf(process: Process, node: ReviewNode): number {
  if (resultOf(process, node.id).status !== "running") return 0;
  const filled = assignmentsOn(process, node.id).filter(
    (assignment) => isOpen(assignment) || assignment.status === "completed",
  );
  return node.reviewers.count - filled.length;
}

export function deadlineOf(process: Process, nodeId: string): number {
  const { deadline } = resultOf(process, nodeId);
  if (deadline === undefined) throw new Error(`Node ${nodeId} of ${process.id} has not started.`);
  return deadline;
}

export const seatId = (processId: string, nodeId: string): string => `${processId}.${nodeId}`;

export function offerOf(process: Process, node: HumanNode): SeatOffer {
  const { subject } = process;
  const deadline = deadlineOf(process, node.id);
  const seat = {
    id: seatId(process.id, node.id),
    processId: process.id,
    nodeId: node.id,
    protocolId: process.protocol.id,
    campaignId: subject.campaignId,
    problemId: subject.problemId,
    subjectTitle: subject.title,
    openCount: openCountOf(process, node),
    deadline,
    dueAt: Math.min(deadline, process.dueAt ?? deadline),
    priority: subject.priority,
  };
  return { seat, admission: admissionOf(process, node) };
}

export const runningHumanNodes = (process: Process): HumanNode[] =>
  humanNodesOf(process.protocol).filter((node) => resultOf(process, node.id).status === "running");
