import Big from "big.js";
import { contentHash } from "./hash.js";
import { isJsonObject, type Json } from "./json.js";
import {
  type Aggregate,
  type CoalesceNode,
  type KOfNNode,
  type Outcome,
  type Predicate,
  type ReduceNode,
  type ThresholdNode,
  valuesOf,
} from "./language/document.js";
import type { Reduction } from "./process.js";

/** What a reducer may read: the completed responses of a review node, or a reducer's outcome. */
export interface ReducerSources {
  responsesOf: (nodeId: string) => { assignmentId: string; response: Json }[];
  /** Undefined for a skipped node. */
  outcomeOf: (nodeId: string) => Outcome | undefined;
}

type Decision = Pick<Reduction, "outcome" | "value">;

export function reduce(node: ReduceNode, sources: ReducerSources): Reduction {
  const head = { op: node.op, configHash: configHashOf(node) };
  if (node.op === "coalesce") return { ...head, inputs: node.inputs, ...coalesce(node, sources) };

  const responses = node.inputs.flatMap(sources.responsesOf);
  const values = responses.map(({ response }) =>
    isJsonObject(response) ? response[node.config.field] : undefined,
  );
  return {
    ...head,
    inputs: responses.map(({ assignmentId }) => assignmentId),
    ...(node.op === "k_of_n" ? kOfN(node, values) : threshold(node, values.map(Number))),
  };
}

const configHashes = new WeakMap<ReduceNode, string>();

function configHashOf(node: ReduceNode): string {
  const hash = configHashes.get(node) ?? contentHash(executedConfig(node));
  configHashes.set(node, hash);
  return hash;
}

const aggregateOf = (node: ThresholdNode): Aggregate => node.config.aggregate ?? "mean";

/** The configuration with its defaults filled in, which is what the record's hash covers. */
function executedConfig(node: ReduceNode): object {
  if (node.op === "coalesce") return {};
  return node.op === "threshold" ? { ...node.config, aggregate: aggregateOf(node) } : node.config;
}

const decide = (accepted: boolean, rejected: boolean): Outcome =>
  accepted ? "accept" : rejected ? "reject" : "unresolved";

function kOfN({ config }: KOfNNode, values: unknown[]): Decision {
  const matches = (predicate: Predicate) =>
    values.filter((value) => valuesOf(predicate).some((member) => member === value)).length;
  const accepts = matches(config.accept);
  const rejects = matches(config.reject);
  return {
    outcome: decide(accepts >= config.accept.k, rejects >= config.reject.k),
    value: { accept_count: accepts, reject_count: rejects, count: values.length },
  };
}

/** Every aggregate is the mean of some of the sorted scores. */
const AVERAGED: Record<Aggregate, (sorted: number[]) => number[]> = {
  mean: (sorted) => sorted,
  median: (sorted) => sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1),
  min: (sorted) => sorted.slice(0, 1),
  max: (sorted) => sorted.slice(-1),
};

// Enough places for a quotient to keep the precision of even the smallest double.
const Decimal = Big();
Decimal.DP = 350;

function threshold(node: ThresholdNode, scores: number[]): Decision {
  const aggregate = aggregateOf(node);
  const terms = AVERAGED[aggregate](scores.toSorted((a, b) => a - b));
  const sum = terms.reduce((total, term) => total.plus(term), Decimal(0));
  // The sum is compared with a multiple of the bound, so that no rounded quotient decides.
  const scaled = (bound: number) => Decimal(bound).times(terms.length);
  return {
    outcome: decide(sum.gte(scaled(node.config.accept_gte)), sum.lt(scaled(node.config.reject_lt))),
    value: { aggregate, value: sum.div(terms.length).toNumber() },
  };
}

function coalesce(node: CoalesceNode, { outcomeOf }: ReducerSources): Decision {
  for (const source of node.inputs) {
    const outcome = outcomeOf(source);
    if (outcome === "accept" || outcome === "reject") return { outcome, value: { source } };
  }
  return { outcome: "unresolved", value: { source: null } };
}
