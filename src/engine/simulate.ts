/** Runs a valid document on made-up responses, through the step that runs real reviews. */
import { admittedPools } from "./eligibility.js";
import type { Json } from "./json.js";
import { isHumanNode, type ProtocolDocument, type ReviewNode } from "./language/document.js";
import { inRunningOrder } from "./language/order.js";
import { counted, didYouMean, show } from "./language/wording.js";
import { completedOn, isOpen, type NodeResult, type Process, resultOf } from "./process.js";
import { Refusal, type UserError } from "./refusal.js";
import { type Answer, rubricProblems } from "./rubric.js";
import { MATERIAL_URI, standIn } from "./stand-in.js";
import { type Command, queue, step } from "./step.js";

export interface MadeUpResponse {
  nodeId: string;
  response: Json;
}

export interface Warning {
  code: "unused_responses" | "pool_too_small" | "conflicts_may_empty_pool";
  nodeId: string;
  message: string;
}

export interface Simulation extends Pick<Process, "status" | "outcome"> {
  /** In running order. */
  nodes: NodeResult[];
  waitingOn: { nodeId: string; missingCount: number }[];
  warnings: Warning[];
}

export function simulate(document: ProtocolDocument, responses: MadeUpResponse[]): Simulation {
  const order = inRunningOrder(document);
  const reviews = order.filter((node) => node.type === "review");
  const errors = responses.flatMap((madeUp, index) => errorsOf(reviews, madeUp, index));
  if (errors.length > 0) throw new Refusal(errors.slice(0, 100));

  let process = apply(queue(standIn(document), 0), { type: "tick" });
  const warnings: Warning[] = [];
  for (const node of reviews) {
    const unused = responses.filter(({ nodeId }) => nodeId === node.id);
    for (let next; resultOf(process, node.id).status === "running" && (next = unused.shift());) {
      process = fillSeat(process, node, answerOf(node, next.response));
    }
    if (unused.length > 0) warnings.push(leftOver(process, node, unused.length));
  }

  const waitingOn = reviews
    .filter(({ id }) => resultOf(process, id).status === "running")
    .map(({ id, reviewers }) => ({
      nodeId: id,
      missingCount: reviewers.count - completedOn(process, id).length,
    }));
  const nodes = order.map(({ id }) => resultOf(process, id));
  return { status: process.status, outcome: process.outcome, nodes, waitingOn, warnings };
}

/** Every response is checked, so that one on a branch not taken is still found out. */
function errorsOf(reviews: ReviewNode[], madeUp: MadeUpResponse, index: number): UserError[] {
  const { nodeId, response } = madeUp;
  const node = reviews.find(({ id }) => id === nodeId);
  if (!node) {
    const ids = reviews.map(({ id }) => id);
    const message = `There is no review node ${show(nodeId)}.${didYouMean(nodeId, ids)}`;
    return [{ code: "INVALID_INPUT", path: `/responses/${index}/nodeId`, message }];
  }
  return rubricProblems(node, [MATERIAL_URI], answerOf(node, response)).map((problem) => ({
    code: "INVALID_RESPONSE",
    path: `/responses/${index}${problem.path}`,
    message: `Response ${index + 1} fails the rubric of "${nodeId}": ${problem.message}`,
  }));
}

/** Supplies all that a rubric can require besides the response, none of which a reducer reads. */
function answerOf(node: ReviewNode, response: Json): Answer {
  const citation = { resourceUri: MATERIAL_URI, locator: "simulated" };
  const allowed = isHumanNode(node) ? node.reviewers.assistance?.allowed : undefined;
  return {
    response,
    rationaleMd: "Simulated.",
    citations: Array.from({ length: node.rubric.citations.min_items }, () => citation),
    confidence: 1,
    assistance: allowed?.[0] ?? { provider: "simulated", model: "simulated" },
  };
}

function fillSeat(before: Process, node: ReviewNode, answer: Answer): Process {
  const process = isHumanNode(node)
    ? apply(before, {
        type: "claim",
        nodeId: node.id,
        claimant: {
          id: `reviewer_${before.assignments.length}`,
          pools: admittedPools(node, before.subject),
          liveClaims: 0,
          maxLiveClaims: 1,
        },
      })
    : before;
  const open = process.assignments.find((held) => held.nodeId === node.id && isOpen(held));
  if (!open) throw new Error(`Node ${node.id} is running, and has no open assignment.`);
  const type = isHumanNode(node) ? "respond" : "reply";
  return apply(process, { type, assignmentId: open.id, answer });
}

/** No time passes, so nothing expires. */
function apply(before: Process, command: Command): Process {
  let count = before.assignments.length;
  const moment = { now: 0, newAssignmentId: () => `simulated_${++count}` };
  const { process, refusal } = step(before, command, moment);
  if (refusal) throw refusal;
  return process;
}

function leftOver(process: Process, node: ReviewNode, count: number): Warning {
  const { status } = resultOf(process, node.id);
  const why =
    status === "completed" ? `has ${counted(node.reviewers.count, "seat")}` : `is ${status}`;
  const message = `Node "${node.id}" ${why}, which left ${counted(count, "response")} unused.`;
  return { code: "unused_responses", nodeId: node.id, message };
}
