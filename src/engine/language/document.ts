/** The `tfp.review/v0.1` protocol document, as `schemas/review-protocol.schema.json` admits it. */
import type { JsonObject } from "../json.js";

export type Outcome = "accept" | "reject" | "unresolved";
export type Purpose = "acceptance" | "adjudication" | "triage" | "ranking" | "audit";
export type SubjectKind = "submission" | "problem_proposal" | "campaign_proposal" | "rlhf_record";
export type Hidden =
  | "submitter_identity"
  | "submitter_organization"
  | "prior_scores"
  | "attempt_notes";

export interface ProtocolDocument {
  language: "tfp.review/v0.1";
  purpose: Purpose;
  subject_kind: SubjectKind;
  nodes: ProtocolNode[];
  output: string;
  policy: Policy;
}

export interface Policy {
  assignment_timeout_hours: number;
  claim_hold_minutes?: number;
  max_replacements_per_node?: number;
}

export type ProtocolNode = ReviewNode | ReduceNode;

interface NodeBase {
  id: string;
  when?: { node: string; outcome: Outcome };
}

export interface ReviewNode<R extends Reviewers = Reviewers> extends NodeBase {
  type: "review";
  reviewers: R;
  rubric: Rubric;
  visibility?: { prior_nodes?: string[]; stage_evidence?: boolean; hidden?: Hidden[] };
  conflicts?: { exclude_submitter?: boolean; exclude_submitter_organization?: boolean } | null;
  skills?: { skill_version_id: string }[];
}

export type HumanNode = ReviewNode<HumanReviewers>;
export type AgentNode = ReviewNode<AgentReviewers>;
export type Reviewers = HumanReviewers | AgentReviewers;

export interface HumanReviewers {
  kind: "human";
  count: number;
  independent?: boolean;
  eligibility: Eligibility;
  allowed?: null;
  assistance?: AssistancePolicy;
}

export interface AgentReviewers {
  kind: "agent";
  count: number;
  independent?: boolean;
  eligibility?: null;
  allowed: AgentSpec[];
}

export type Eligibility =
  | { rule: "any_participant" }
  | { rule: "campaign_reviewers" }
  | { rule: "organization_members"; organization_id: string }
  | { rule: "named_users"; user_ids: string[] };

export interface AssistancePolicy {
  required: boolean;
  allowed: { provider: string; model: string }[];
}

export type Effort = "low" | "medium" | "high" | "xhigh" | "max";

export interface AgentSpec {
  provider: string;
  model: string;
  config?: { effort?: Effort; max_tokens?: number };
}

export interface Rubric {
  instructions_md: string;
  response_schema: JsonObject;
  rationale: "required" | "optional";
  citations: { min_items: number };
  confidence: "required" | "optional";
}

export type ReduceNode = KOfNNode | ThresholdNode | CoalesceNode;

interface ReduceBase extends NodeBase {
  type: "reduce";
  inputs: string[];
}

export type Scalar = string | number | boolean | null;
export type Predicate = { k: number; eq: Scalar } | { k: number; in: Scalar[] };

export interface KOfNNode extends ReduceBase {
  op: "k_of_n";
  config: { field: string; accept: Predicate; reject: Predicate };
}

export type Aggregate = "mean" | "median" | "min" | "max";

export interface ThresholdNode extends ReduceBase {
  op: "threshold";
  config: { field: string; aggregate?: Aggregate; accept_gte: number; reject_lt: number };
}

export interface CoalesceNode extends ReduceBase {
  op: "coalesce";
}

export const DEFAULT_HOLD_MINUTES = 120;

export const isHumanNode = (node: ProtocolNode): node is HumanNode =>
  node.type === "review" && node.reviewers.kind === "human";

export const isAgentNode = (node: ProtocolNode): node is AgentNode =>
  node.type === "review" && node.reviewers.kind === "agent";

/** The values that a `k_of_n` predicate matches. */
export const valuesOf = (predicate: Predicate): Scalar[] =>
  "in" in predicate ? predicate.in : [predicate.eq];

/** The nodes that must be completed or skipped before this one can run. */
export function dependenciesOf(node: ProtocolNode): string[] {
  const read = node.type === "reduce" ? node.inputs : (node.visibility?.prior_nodes ?? []);
  return node.when ? [...read, node.when.node] : read;
}
