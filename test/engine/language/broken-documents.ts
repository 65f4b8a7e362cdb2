import { edit, escalate, single } from "./documents.js";

export interface BrokenDocument {
  rule: number;
  name: string;
  /** Where the fault under `rule` is reported. */
  path: string;
  document: object;
  /** Other rules that the same mistake breaks. */
  also: number[];
}

const SCHEMA = "/nodes/0/rubric/response_schema";
const REVIEWERS = "/nodes/0/reviewers";
const [review, decision] = single.nodes;

/** Sets one value. The fault is expected there, unless `at` says otherwise. */
function broken(
  rule: number,
  name: string,
  [base, path, value]: [object, string, unknown],
  { at = path, also = [] as number[] } = {},
): BrokenDocument {
  return { rule, name, path: at, document: edit(base, { [path]: value }), also };
}

const sideNodes = Array.from({ length: 15 }, (_, index) => ({
  ...review,
  id: `side_${index}`,
  when: { node: "decision", outcome: "accept" },
}));
const capitalised = edit(single, { "/output": "Decision" });
const organization = edit(single, { [`${REVIEWERS}/eligibility/rule`]: "organization_members" });
const defaultHold = edit(single, { "/policy/assignment_timeout_hours": 2 });
const haiku = edit(escalate, { [`${REVIEWERS}/allowed/1/model`]: "claude-haiku-4-5" });

/** Documents with one mistake each. None needs anything to exist on the server. */
// prettier-ignore
export const brokenDocuments: BrokenDocument[] = [
  broken(1, "an id with a capital", [capitalised, "/nodes/1/id", "Decision"]),
  broken(1, "a repeated id", [single, "/nodes/2", review], { at: "/nodes/2/id" }),
  broken(1, "no id", [single, "/nodes/0/id", undefined]),
  broken(2, "an unknown input", [single, "/nodes/1/inputs/0", "reveiw"]),
  broken(2, "an unknown output", [single, "/output", "verdict"]),
  broken(2, "an unknown prior node", [escalate, "/nodes/2/visibility/prior_nodes/0", "jury"]),
  broken(2, "an unknown condition", [escalate, "/nodes/2/when/node", "jury"]),
  broken(3, "a coalesce that reads itself", [escalate, "/nodes/4/inputs/2", "decision"]),
  broken(4, "17 nodes", [single, "/nodes", [review, decision, ...sideNodes]]),
  broken(4, "26 reviewers", [single, `${REVIEWERS}/count`, 26]),
  broken(4, "21 inputs", [escalate, "/nodes/4/inputs", Array(21).fill("expert_call")]),
  broken(4, "21 prior nodes", [escalate, "/nodes/2/visibility/prior_nodes", Array(21).fill("panel")]),
  broken(5, "a review node as output", [single, "/output", "review"]),
  broken(5, "a node that nothing reads", [single, "/nodes/2", { ...review, id: "spare" }]),
  broken(6, "coalesce of a review node", [escalate, "/nodes/4/inputs/0", "panel"]),
  broken(6, "threshold of two nodes", [escalate, "/nodes/3/inputs", ["expert", "panel"]]),
  broken(6, "threshold of a reduce node", [escalate, "/nodes/3/inputs/0", "panel_vote"]),
  broken(7, "an unknown field", [single, "/nodes/1/config/field", "verdit"]),
  broken(7, "an optional field", [single, `${SCHEMA}/required`, []], { at: "/nodes/1/config/field" }),
  broken(7, "a value outside the enum", [single, "/nodes/1/config/accept/eq", "acept"]),
  broken(7, "k_of_n over a number", [single, `${SCHEMA}/properties/verdict`, { type: "number" }], { at: "/nodes/1/config/field" }),
  broken(7, "threshold over a string", [escalate, "/nodes/2/rubric/response_schema/properties/score", { type: "string" }], { at: "/nodes/3/config/field" }),
  broken(8, "a value on both sides", [single, "/nodes/1/config/reject/eq", "accept"]),
  broken(8, "both sides reachable at once", [single, `${REVIEWERS}/count`, 2], { at: "/nodes/1/config" }),
  broken(8, "crossed bounds", [escalate, "/nodes/3/config/reject_lt", 4.5]),
  broken(9, "a condition on a review node", [escalate, "/nodes/2/when/node", "panel"]),
  broken(9, "an unknown outcome", [escalate, "/nodes/2/when/outcome", "tie"]),
  broken(9, "a condition on a descendant", [escalate, "/nodes/2/when/node", "expert_call"], { also: [3] }),
  broken(10, "a node prior to itself", [escalate, "/nodes/2/visibility/prior_nodes/0", "expert"], { also: [3] }),
  broken(10, "a descendant as a prior node", [escalate, "/nodes/0/visibility/prior_nodes", ["expert"]], { at: "/nodes/0/visibility/prior_nodes/0", also: [3] }),
  broken(11, "a response that is not an object", [single, `${SCHEMA}/type`, "array"]),
  broken(11, "a schema that is not an object", [single, SCHEMA, true]),
  broken(11, "a misspelt type", [single, `${SCHEMA}/type`, "objct"]),
  broken(11, "a malformed required", [single, `${SCHEMA}/required`, "verdict"]),
  broken(11, "a malformed enum", [single, `${SCHEMA}/properties/verdict/enum`, "accept"]),
  broken(11, "a universal field", [single, `${SCHEMA}/properties/confidence`, { type: "number" }]),
  broken(11, "an unknown keyword", [single, `${SCHEMA}/properties/verdict/maxLenght`, 9]),
  broken(11, "an unknown format", [single, `${SCHEMA}/properties/verdict/format`, "phone"]),
  broken(11, "lookahead", [single, `${SCHEMA}/properties/verdict/pattern`, "(?=a)"]),
  broken(11, "a reference outside", [single, `${SCHEMA}/$ref`, "https://example.com/schema"]),
  broken(12, "humans with no eligibility", [single, `${REVIEWERS}/eligibility`, null]),
  broken(12, "humans with models", [single, `${REVIEWERS}/allowed`, [{ provider: "a", model: "b" }]]),
  broken(12, "agents with no models", [escalate, `${REVIEWERS}/allowed`, []]),
  broken(12, "agents with eligibility", [escalate, `${REVIEWERS}/eligibility`, { rule: "any_participant" }]),
  broken(12, "members of no organization", [organization, `${REVIEWERS}/eligibility/organization_id`, undefined]),
  broken(12, "no named users", [single, `${REVIEWERS}/eligibility/rule`, "named_users"], { at: `${REVIEWERS}/eligibility/user_ids` }),
  broken(12, "users that the rule would ignore", [single, `${REVIEWERS}/eligibility/user_ids`, ["usr_a"]]),
  broken(13, "an unknown Skill", [single, "/nodes/0/skills", [{ skill_version_id: "skv_gone" }]], { at: "/nodes/0/skills/0/skill_version_id" }),
  broken(13, "an unknown provider", [escalate, `${REVIEWERS}/allowed/0/provider`, "acme"]),
  broken(13, "an unknown model", [escalate, `${REVIEWERS}/allowed/0/model`, "constructor"]),
  broken(13, "an unknown setting", [escalate, `${REVIEWERS}/allowed/0/config/temperature`, 0]),
  broken(13, "too few tokens", [escalate, `${REVIEWERS}/allowed/1/config/max_tokens`, 255]),
  broken(13, "an effort that the model lacks", [haiku, `${REVIEWERS}/allowed/1/config/effort`, "low"]),
  broken(14, "no policy", [single, "/policy", undefined]),
  broken(14, "a hold as long as the timeout", [single, "/policy/claim_hold_minutes", 72 * 60]),
  broken(14, "a default hold as long as the timeout", [defaultHold, "/policy/claim_hold_minutes", undefined]),
  broken(14, "a hold under 15 minutes", [single, "/policy/claim_hold_minutes", 14]),
  broken(15, "an unknown field at the top", [single, "/title", "Review"]),
  broken(15, "an unknown field in the policy", [single, "/policy/retries", 1]),
  broken(15, "an unknown purpose", [single, "/purpose", "acceptence"]),
  broken(15, "an unknown node type", [single, "/nodes/0/type", "vote"]),
  broken(15, "an unknown op", [single, "/nodes/1/op", "majority"]),
  broken(15, "inputs that are not a list", [single, "/nodes/1/inputs", "review"]),
  broken(15, "both eq and in", [single, "/nodes/1/config/accept/in", ["accept"]], { at: "/nodes/1/config/accept" }),
  broken(16, "assistance on an agent node", [escalate, `${REVIEWERS}/assistance`, { required: true, allowed: [] }]),
  broken(16, "assistance with an empty model", [single, `${REVIEWERS}/assistance/allowed/0`, { provider: "acme", model: "" }], { at: `${REVIEWERS}/assistance/allowed/0/model` }),
];
