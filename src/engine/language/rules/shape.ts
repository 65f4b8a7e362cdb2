/** Shape faults, each filed under the rule that speaks of it. */
import { shapeProblems, type ShapeProblem } from "../shape-problems.js";
import { MAX_NODES, nodeShape, protocolShape } from "../shape.js";
import type { Fault } from "./fault.js";
import { listAt } from "./outline.js";

type Kind = ShapeProblem["kind"];

const KNOWN_FIELD: Kind[] = ["missing", "bound", "invalid"];
const ANY: Kind[] = [...KNOWN_FIELD, "unknown"];

const inNode = (rest: string) => new RegExp(`^/nodes/\\d+/${rest}`);

/** The first match wins. What matches nothing is rule 15. */
const RULES: [rule: number, path: RegExp, kinds: Kind[]][] = [
  [1, inNode("id$"), KNOWN_FIELD],
  [4, /^\/nodes$/, ["bound"]],
  [4, inNode("(inputs|visibility/prior_nodes|reviewers/count)$"), ["bound"]],
  [9, inNode("when/outcome$"), KNOWN_FIELD],
  [11, inNode("rubric/response_schema$"), KNOWN_FIELD],
  [12, inNode("reviewers/(eligibility|allowed)$"), KNOWN_FIELD],
  [12, inNode("reviewers/eligibility/(organization_id|user_ids)(/|$)"), ANY],
  [13, inNode("reviewers/allowed/\\d+/(provider|model|config)(/|$)"), ANY],
  [14, /^\/policy(\/|$)/, KNOWN_FIELD],
  [16, inNode("reviewers/assistance(/|$)"), KNOWN_FIELD],
];

/** Zod does not look inside a list that is too long, so its nodes are checked one by one. */
function problemsInTooManyNodes(document: unknown): ShapeProblem[] {
  const nodes = listAt(document, "nodes");
  if (nodes.length <= MAX_NODES) return [];
  return nodes.flatMap((node, index) =>
    shapeProblems(nodeShape, node, `nodes[${index}]`).map((problem) => ({
      ...problem,
      path: `/nodes/${index}${problem.path}`,
    })),
  );
}

function asFault({ kind, path, message }: ShapeProblem): Fault {
  const match = RULES.find(([, where, kinds]) => kinds.includes(kind) && where.test(path));
  return { rule: match?.[0] ?? 15, path, message };
}

export const shapeFaults = (document: unknown): Fault[] =>
  [
    ...shapeProblems(protocolShape, document, "The document"),
    ...problemsInTooManyNodes(document),
  ].map(asFault);
