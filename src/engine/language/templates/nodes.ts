/** The pieces that templates are built from. */
import type { JsonObject } from "../../json.js";
import type { Eligibility, Hidden, ReduceNode, Reviewers, ReviewNode } from "../document.js";
import type { Common } from "./parameters.js";

/** The one field of a response, and how to tell reviewers about it. */
interface Question {
  field: string;
  schema: JsonObject;
  prompt: string;
}

const verdict = (prompt: string, ...more: string[]): Question => ({
  field: "verdict",
  schema: { type: "string", enum: ["accept", "reject", ...more] },
  prompt,
});

export const VERDICT = verdict("Answer `accept` or `reject`.");

export const VERDICT_OR_UNSURE = verdict(
  "Answer `accept` or `reject`, or `unsure` to leave it to the next reviewers.",
  "unsure",
);

export const SCREENING = verdict(
  "This is a first look. Answer `reject` only if it plainly falls short, and otherwise `accept`, which sends it to a panel.",
);

export const META_VERDICT = verdict(
  "Weigh the panel's reviews by their reasons, not by their number. Your `accept` or `reject` is final.",
);

const SCORE: Question = {
  field: "score",
  schema: { type: "integer", minimum: 1, maximum: 5 },
  prompt: "Give a score from 1 (worst) to 5 (best).",
};

export interface Review extends Pick<ReviewNode, "id" | "when"> {
  count: number;
  question: Question;
  /** The first review is the one that hosted models take, if any are named. */
  first?: boolean;
  /** Takes the place of the common eligibility. */
  userIds?: string[];
  priorNodes?: string[];
  hidden?: Hidden[];
}

const BLIND: Hidden[] = ["submitter_identity", "submitter_organization", "attempt_notes"];

export function review(common: Common, plan: Review): ReviewNode {
  const { field, schema, prompt } = plan.question;
  return {
    id: plan.id,
    type: "review",
    ...(plan.when && { when: plan.when }),
    reviewers: reviewersOf(common, plan),
    visibility: {
      ...(plan.priorNodes && { prior_nodes: plan.priorNodes }),
      hidden: [...(common.blind ? BLIND : []), ...(plan.hidden ?? [])],
    },
    rubric: {
      instructions_md: `${common.instructions_md}\n\n${prompt}`,
      response_schema: {
        type: "object",
        properties: { [field]: structuredClone(schema) },
        required: [field],
        additionalProperties: false,
      },
      rationale: "required",
      citations: { min_items: common.min_citations },
      confidence: "optional",
    },
  };
}

function reviewersOf(common: Common, { count, first, userIds }: Review): Reviewers {
  if (first && common.models.length > 0) {
    const allowed = common.models.map((model) => ({ provider: "anthropic", model }));
    return { kind: "agent", count, allowed };
  }
  const eligibility: Eligibility = userIds
    ? { rule: "named_users", user_ids: userIds }
    : eligibilityOf(common);
  return { kind: "human", count, eligibility };
}

function eligibilityOf({ eligibility: rule, organization_id = "", user_ids = [] }: Common) {
  if (rule === "organization_members") return { rule, organization_id };
  return rule === "named_users" ? { rule, user_ids } : { rule };
}

export const vote = (id: string, input: string, accept: number, reject: number): ReduceNode => ({
  id,
  type: "reduce",
  op: "k_of_n",
  inputs: [input],
  config: {
    field: "verdict",
    accept: { k: accept, eq: "accept" },
    reject: { k: reject, eq: "reject" },
  },
});

export const coalesce = (id: string, inputs: string[]): ReduceNode => ({
  id,
  type: "reduce",
  op: "coalesce",
  inputs,
});

/** A review and a reducer that always accepts or rejects: by `k` votes, or by the mean score. */
export function decidingReview(
  common: Common & { k?: number; pass_score?: number },
  plan: Omit<Review, "question"> & Partial<Review>,
  reducerId: string,
): [ReviewNode, ReduceNode] {
  const { k = Math.floor(plan.count / 2) + 1, pass_score: bound } = common;
  if (bound === undefined) {
    const reducer = vote(reducerId, plan.id, k, plan.count - k + 1);
    return [review(common, { question: VERDICT, ...plan }), reducer];
  }
  const config = { field: SCORE.field, accept_gte: bound, reject_lt: bound };
  return [
    review(common, { ...plan, question: SCORE }),
    { id: reducerId, type: "reduce", op: "threshold", inputs: [plan.id], config },
  ];
}
