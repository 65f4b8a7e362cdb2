/** Rules 6 and 8: what a reducer reads, and that it cannot both accept and reject. */
import type { Scalar } from "../document.js";
import { countShape, kShape, matchShape } from "../shape.js";
import { allOf, show } from "../wording.js";
import type { Fault } from "./fault.js";
import { fieldFaults, type Match } from "./field.js";
import { dig, inputsOf, type NodeOutline, type Outline } from "./outline.js";

export const reducerFaults = ({ nodes }: Outline): Fault[] =>
  nodes.filter(({ type }) => type === "reduce").flatMap(faultsOf);

function faultsOf(node: NodeOutline): Fault[] {
  const op = dig(node.source, "op");
  if (op === "coalesce") return coalesceInputs(node);
  if (op !== "k_of_n" && op !== "threshold") return [];

  const inputs = inputsOf(node);
  const only = inputs.length === 1 ? inputs[0]?.target : undefined;
  const review = only?.type === "review" ? only : undefined;
  const [accept, reject] = [matchesOf(node, "accept"), matchesOf(node, "reject")];
  return [
    ...singleReviewInput(node, op),
    ...(review ? fieldFaults(node, op, review, [...accept, ...reject]) : []),
    ...(op === "threshold"
      ? crossedBounds(node)
      : [...sharedValues(accept, reject), ...bothSidesReachable(node, review)]),
  ];
}

const coalesceInputs = (node: NodeOutline): Fault[] =>
  inputsOf(node)
    .filter(({ target }) => target?.type === "review")
    .map(({ path, id }) => ({
      rule: 6,
      path,
      message: `coalesce reads reduce nodes, and ${show(id)} is a review node. Reduce it with k_of_n or threshold first.`,
    }));

function singleReviewInput(node: NodeOutline, op: string): Fault[] {
  const inputs = inputsOf(node);
  const [input] = inputs;
  if (inputs.length > 1) {
    const message = `${op} reads exactly one review node, not ${inputs.length}. Give each its own reducer, and join those with coalesce.`;
    return [{ rule: 6, path: `${node.path}/inputs`, message }];
  }
  if (input?.target?.type !== "reduce") return [];
  const message = `${op} reads a review node, and ${show(input.id)} is a reduce node. Name a review node, or use coalesce.`;
  return [{ rule: 6, path: input.path, message }];
}

function matchesOf(node: NodeOutline, side: "accept" | "reject"): Match[] {
  const path = `${node.path}/config/${side}`;
  const match = matchShape.safeParse(dig(node.source, "config", side)).data;
  if (match?.eq !== undefined) return [{ path: `${path}/eq`, value: match.eq }];
  return match?.in?.map((value, index) => ({ path: `${path}/in/${index}`, value })) ?? [];
}

function sharedValues(accept: Match[], reject: Match[]): Fault[] {
  const accepted = new Set<Scalar>(accept.map(({ value }) => value));
  const shared = reject.filter(({ value }) => accepted.has(value));
  if (!shared[0]) return [];
  const message = `${allOf(shared.map(({ value }) => value))} would count toward both accept and reject. Keep each value on one side.`;
  return [{ rule: 8, path: shared[0].path, message }];
}

function bothSidesReachable(node: NodeOutline, review: NodeOutline | undefined): Fault[] {
  const count = countShape.safeParse(dig(review?.source, "reviewers", "count")).data;
  const [accept, reject] = ["accept", "reject"].map(
    (side) => kShape.safeParse(dig(node.source, "config", side, "k")).data,
  );
  if (!count || !accept || !reject || accept + reject > count) return [];
  const message = `With ${count} reviewers, ${accept} could accept while ${reject} reject. Raise accept.k or reject.k until they add up to at least ${count + 1}.`;
  return [{ rule: 8, path: `${node.path}/config`, message }];
}

function crossedBounds(node: NodeOutline): Fault[] {
  const accept = dig(node.source, "config", "accept_gte");
  const reject = dig(node.source, "config", "reject_lt");
  if (typeof accept !== "number" || typeof reject !== "number" || reject <= accept) return [];
  const message = `reject_lt (${reject}) is above accept_gte (${accept}), so a score between them would both accept and reject. Make reject_lt at most ${accept}.`;
  return [{ rule: 8, path: `${node.path}/config/reject_lt`, message }];
}
