/** A hosted assignment's life: issued, called, then completed, or invalid and issued again. */
import { assign, isIndependent } from "./assignments.js";
import type { Draft } from "./draft.js";
import { HOUR } from "./durations.js";
import { isJsonObject } from "./json.js";
import { type AgentNode, isAgentNode } from "./language/document.js";
import { resolveSpec, whyUnsupported } from "./language/models.js";
import {
  type Assignment,
  assignmentsOn,
  findNode,
  type Omission,
  type Process,
  type Protocol,
  resultOf,
  type Tokens,
  type Usage,
} from "./process.js";
import { refuse } from "./refusal.js";
import { type Answer, judgmentOf, rubricProblems } from "./rubric.js";

export const MAX_CALLS_A_SEAT = 100;

const UNUSED: Usage = {
  calls: 0,
  input_tokens: 0,
  output_tokens: 0,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
};

export function agentNode(protocol: Protocol, nodeId: string): AgentNode {
  const node = findNode(protocol, nodeId);
  if (!node || !isAgentNode(node)) throw new Error(`${nodeId} is no agent node of ${protocol.id}.`);
  return node;
}

type Place = Pick<Assignment, "nodeId" | "seat">;

/** The assignments that have been issued for one seat, oldest first. */
const issuedFor = (process: Process, { nodeId, seat }: Place): Assignment[] =>
  assignmentsOn(process, nodeId).filter((assignment) => assignment.seat === seat);

/** A reply was paid for even if nobody announced its call. */
const callsOf = ({ usage, status }: Assignment): number =>
  Math.max(usage?.calls ?? 0, status === "invalid" ? 1 : 0);

const callsFor = (process: Process, place: Place): number =>
  issuedFor(process, place).reduce((calls, assignment) => calls + callsOf(assignment), 0);

/** Issues what the running agent nodes lack. False if one of them can never be filled. */
export const issueAssignments = (draft: Draft): boolean =>
  draft.process.protocol.document.nodes
    .filter(isAgentNode)
    .filter((node) => resultOf(draft.process, node.id).status === "running")
    .every((node) => fill(draft, node));

function fill(draft: Draft, node: AgentNode): boolean {
  const { process } = draft;
  for (let seat = 0; seat < node.reviewers.count; seat++) {
    const place = { nodeId: node.id, seat };
    const latest = issuedFor(process, place).at(-1);
    if (latest?.status === "completed") continue;
    if (latest?.status !== "pending") {
      const agent = nextAgent(draft, node);
      if (!agent || callsFor(process, place) >= MAX_CALLS_A_SEAT) return false;
      assign(draft, node, { status: "pending", seat, agent });
    }
    // Reviewers who are not independent go in turn, or none would have a response to read.
    if (!isIndependent(node)) break;
  }
  return true;
}

function nextAgent({ process, moment: { models } }: Draft, node: AgentNode): Assignment["agent"] {
  const supported = node.reviewers.allowed.filter(
    (spec) => !models || !whyUnsupported(spec, models),
  );
  const spec = supported[assignmentsOn(process, node.id).length % supported.length];
  return spec ? resolveSpec(spec, models) : null;
}

/** Counts a call before it is made, so that one which a crash cuts short counts too. */
export function countCall(
  draft: Draft,
  issued: Assignment,
  omitted: Omission[] = [],
): Assignment | undefined {
  checkPending(issued);
  if (callsFor(draft.process, issued) >= MAX_CALLS_A_SEAT) return undefined;
  const usage = issued.usage ?? UNUSED;
  return draft.put({
    ...issued,
    context: { ...issued.context, omitted_materials: omitted },
    usage: { ...usage, calls: usage.calls + 1 },
  });
}

export function passOver(draft: Draft, issued: Assignment): Assignment | undefined {
  checkPending(issued);
  const { models } = draft.moment;
  if (!issued.agent || !models || !whyUnsupported(issued.agent, models)) return undefined;
  return draft.settle(issued, { status: "expired", expiryCause: "ineligible" });
}

/** Adds the tokens of a call that brought no reply. */
export function spend(draft: Draft, issued: Assignment, tokens: Tokens): Assignment {
  checkPending(issued);
  return draft.put({ ...issued, usage: withTokens(issued, tokens) });
}

export function reply(
  draft: Draft,
  issued: Assignment,
  answer: Answer,
  tokens: Tokens | undefined,
): Assignment {
  checkPending(issued);
  const node = agentNode(draft.process.protocol, issued.nodeId);
  const valid =
    isJsonObject(answer.response) &&
    rubricProblems(node, issued.context.material_uris, answer).length === 0;
  return draft.settle(issued, {
    status: valid ? "completed" : "invalid",
    judgment: judgmentOf(answer),
    usage: tokens ? withTokens(issued, tokens) : issued.usage,
  });
}

function withTokens({ usage }: Assignment, tokens: Tokens): Usage {
  const before = usage ?? UNUSED;
  const sum = (kind: keyof Tokens) => before[kind] + tokens[kind];
  return {
    calls: Math.max(before.calls, 1),
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    cache_creation_input_tokens: sum("cache_creation_input_tokens"),
    cache_read_input_tokens: sum("cache_read_input_tokens"),
  };
}

function checkPending({ status }: Assignment): void {
  if (status === "pending") return;
  refuse("ALREADY_SETTLED", `This assignment is ${status}, and awaits no hosted reply.`);
}

const SECOND = 1000;

/**
 * How long a pending assignment waits for its next call. A seat's first call and first re-issue
 * are immediate. Then the wait doubles up to a 64th of the timeout, so that retries go on until
 * the deadline and still stay under the limit on calls.
 */
export function waitBeforeCall(process: Process, issued: Assignment): number {
  if (!issued.usage && issuedFor(process, issued).length <= 2) return 0;
  const timeout = process.protocol.document.policy.assignment_timeout_hours * HOUR;
  const doubled = SECOND * 2 ** (callsFor(process, issued) - 1);
  return Math.max(SECOND, Math.min(doubled, Math.ceil(timeout / 64)));
}
