/** Random protocols that keep the sixteen rules by construction. */
const OUTCOMES = ["accept", "reject", "unresolved"];
const HIDDEN = ["submitter_identity", "submitter_organization", "prior_scores", "attempt_notes"];
const MODELS = ["claude-opus-5-5", "claude-sonnet-5-5", "claude-haiku-4-5"];

export const VERDICTS = ["yes", "no", "maybe"];

const RESPONSE_SCHEMA = {
  type: "object",
  properties: { verdict: { enum: VERDICTS }, score: { type: "number", minimum: 0, maximum: 1 } },
  required: ["verdict", "score"],
};

/** `cast` has the ids that a document may name, and says whether it may have agent nodes. */
export function randomProtocol(random, cast) {
  const nodes = [];
  const reducers = [];
  const stages = random.pick([1, 1, 1, 2, 2, 2, 3, 3, 4, 6]);
  for (let stage = 0; stage < stages; stage++) {
    const review = reviewNode(random, cast, `review_${stage}`, nodes);
    const reducer = reduceNode(random, `reduce_${stage}`, review);
    if (stage > 0 && random.chance(0.5)) review.when = condition(random, reducers);
    if (stage > 0 && random.chance(0.1)) reducer.when = condition(random, reducers);
    nodes.push(review, reducer);
    reducers.push(reducer.id);
  }
  if (stages > 1 || random.chance(0.2)) {
    const last = { id: "decision", type: "reduce", op: "coalesce" };
    if (random.chance(0.15)) last.when = condition(random, reducers);
    nodes.push({ ...last, inputs: random.shuffle(reducers) });
  }
  const output = nodes.at(-1).id;
  if (random.chance(0.15)) {
    const when = condition(random, [output, ...reducers]);
    nodes.push({ ...reviewNode(random, cast, "afterword", nodes), when });
  }
  return {
    language: "tfp.review/v0.1",
    purpose: "acceptance",
    subject_kind: "submission",
    nodes: random.shuffle(nodes),
    output,
    policy: {
      assignment_timeout_hours: random.pick([2.5, 8, 72]),
      ...(random.chance(0.7) && { claim_hold_minutes: random.pick([15, 45, 149]) }),
    },
  };
}

const condition = (random, ids) => ({ node: random.pick(ids), outcome: random.pick(OUTCOMES) });

function reviewNode(random, cast, id, earlier) {
  const reviewers =
    cast.hosted && random.chance(0.25)
      ? {
          kind: "agent",
          allowed: MODELS.slice(random.int(0, 2)).map((model) => ({
            provider: "anthropic",
            model,
          })),
        }
      : { kind: "human", eligibility: eligibility(random, cast) };
  reviewers.count = random.pick([1, 1, 1, 2, 2, 3]);
  if (random.chance(0.4)) reviewers.independent = random.chance(0.3);
  const rubric = {
    instructions_md: "Judge it.",
    response_schema: RESPONSE_SCHEMA,
    rationale: random.pick(["required", "optional"]),
    citations: { min_items: 0 },
    confidence: random.pick(["required", "optional"]),
  };
  const node = { id, type: "review", reviewers, rubric };
  if (random.chance(0.7)) {
    const prior_nodes = random.some(earlier).map((prior) => prior.id);
    node.visibility = { prior_nodes, hidden: random.some(HIDDEN, 0.3) };
  }
  if (random.chance(0.5)) {
    node.conflicts = random.pick([
      null,
      { exclude_submitter: false },
      { exclude_submitter_organization: true },
      { exclude_submitter: false, exclude_submitter_organization: true },
    ]);
  }
  return node;
}

function eligibility(random, { userIds, organizationIds }) {
  return random.pick([
    { rule: "any_participant" },
    { rule: "campaign_reviewers" },
    { rule: "organization_members", organization_id: random.pick(organizationIds) },
    { rule: "named_users", user_ids: random.shuffle(userIds).slice(random.int(0, 3)) },
  ]);
}

function reduceNode(random, id, { id: input, reviewers: { count } }) {
  const node = { id, type: "reduce", inputs: [input] };
  if (random.chance(0.6)) {
    const k = random.int(1, count);
    const against = random.pick([{ eq: "no" }, { in: ["no", "maybe"] }]);
    const reject = { k: random.int(count - k + 1, count), ...against };
    return {
      ...node,
      op: "k_of_n",
      config: { field: "verdict", accept: { k, eq: "yes" }, reject },
    };
  }
  // Tenths, whose sums are inexact as doubles and often land on a bound.
  const bound = random.int(3, 7);
  const config = { field: "score", accept_gte: bound / 10, reject_lt: random.int(2, bound) / 10 };
  if (random.chance(0.6)) config.aggregate = random.pick(["mean", "median", "min", "max"]);
  return { ...node, op: "threshold", config };
}
