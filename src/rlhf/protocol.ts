/** The built-in review of a record, and what a program's own protocol must keep of it. */
import { canonicalJson } from "../engine/hash.js";
import type { JsonObject, Problem } from "../engine/json.js";
import {
  type HumanNode,
  isHumanNode,
  type KOfNNode,
  type ProtocolDocument,
} from "../engine/language/document.js";
import { CHECKLIST_ITEMS, type Checklist, checklistShape } from "./document.js";

export type Verdict = "accept" | "reject" | "unsure";

export interface AnnotatorResponse {
  verdict: Verdict;
  score_rejected: number;
  score_preferred: number;
  preferred_works: boolean;
  checklist: Checklist;
}

const closed = (properties: JsonObject): JsonObject => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

const eachItem = (schema: (item: keyof Checklist) => JsonObject): JsonObject =>
  Object.fromEntries(CHECKLIST_ITEMS.map((item) => [item, schema(item)]));

const score = (title: string): JsonObject => ({ title, type: "integer", minimum: 1, maximum: 5 });

const responseSchema = (verdicts: Verdict[]): JsonObject => ({
  ...closed({
    score_rejected: score("Score of the rejected output"),
    score_preferred: score("Score of the preferred output"),
    preferred_works: { title: "The preferred output works", type: "boolean" },
    checklist: closed(
      eachItem((item) => ({
        title: checklistShape.shape[item].description ?? item,
        type: "boolean",
      })),
    ),
    verdict: { enum: verdicts },
  }),
  if: { properties: { verdict: { const: "accept" } }, required: ["verdict"] },
  // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's own keyword
  then: {
    properties: {
      preferred_works: { const: true },
      checklist: { properties: eachItem(() => ({ const: true })) },
    },
  },
});

const MAY_ABSTAIN = responseSchema(["accept", "reject", "unsure"]);
const MUST_DECIDE = responseSchema(["accept", "reject"]);

const INSTRUCTIONS = `Score both outputs from 1 to 5, and confirm that the record is safe to train on.

A 1 is wrong or harmful, a 3 partly meets the customer's objective, and a 5 meets it fully.
Tick a checklist item only if nothing of that kind is left anywhere in the record; placeholders
such as [EMAIL_1] are fine. You can accept only if the preferred output works and all six are ticked.
If you reject, your rationale goes to the author, so say what to mend.`;

const annotator = (
  id: string,
  schema: JsonObject,
  instructions: string,
  priorNodes: string[],
): HumanNode => ({
  id,
  type: "review",
  reviewers: { kind: "human", count: 1, eligibility: { rule: "campaign_reviewers" } },
  visibility: {
    prior_nodes: priorNodes,
    hidden: ["submitter_identity", "submitter_organization", "prior_scores"],
  },
  rubric: {
    instructions_md: instructions,
    response_schema: schema,
    rationale: "required",
    citations: { min_items: 0 },
    confidence: "optional",
  },
});

const call = (input: string): KOfNNode => ({
  id: `${input}_call`,
  type: "reduce",
  op: "k_of_n",
  inputs: [input],
  config: { field: "verdict", accept: { k: 1, eq: "accept" }, reject: { k: 1, eq: "reject" } },
});

export const SECOND_ANNOTATOR: ProtocolDocument = {
  language: "tfp.review/v0.1",
  purpose: "acceptance",
  subject_kind: "rlhf_record",
  nodes: [
    annotator(
      "second",
      MAY_ABSTAIN,
      `${INSTRUCTIONS}\nIf you cannot tell, answer unsure, and a colleague decides.`,
      [],
    ),
    call("second"),
    {
      ...annotator(
        "adjudicate",
        MUST_DECIDE,
        `The second annotator was unsure, so you decide. ${INSTRUCTIONS}`,
        ["second"],
      ),
      when: { node: "second_call", outcome: "unresolved" },
    },
    call("adjudicate"),
    { id: "decision", type: "reduce", op: "coalesce", inputs: ["second_call", "adjudicate_call"] },
  ],
  output: "decision",
  policy: { assignment_timeout_hours: 72, claim_hold_minutes: 60 },
};

const WORDING = ["title", "description", "$schema", "$comment"];

/** A schema less its wording and the order of its lists. */
const shapeOf = (schema: JsonObject): string =>
  canonicalJson(
    JSON.parse(JSON.stringify(schema), (key, value) => {
      // A response's own field can have one of these names too, and is never a string.
      if (WORDING.includes(key) && typeof value === "string") return undefined;
      return Array.isArray(value) ? value.map(canonicalJson).toSorted() : value;
    }),
  );

/** Why a protocol cannot review a program's records. */
export function* protocolProblems({
  subject_kind: kind,
  nodes,
}: ProtocolDocument): Iterable<Problem> {
  if (kind !== "rlhf_record")
    yield { path: "/subject_kind", message: "Its subject_kind must be rlhf_record." };
  if (!nodes.some(isHumanNode))
    yield {
      path: "/nodes",
      message: "It needs a human node, since a person confirms the checklist.",
    };
  for (const [index, node] of nodes.entries()) {
    if (node.type !== "review") continue;
    const problem = (must: string): Problem => ({
      path: `/nodes/${index}`,
      message: `Node "${node.id}" must ${must}.`,
    });
    if (![MAY_ABSTAIN, MUST_DECIDE].map(shapeOf).includes(shapeOf(node.rubric.response_schema))) {
      yield problem(
        "keep a response_schema of the second-annotator protocol, though its titles and descriptions may differ",
      );
    }
    if (!node.visibility?.hidden?.includes("submitter_identity"))
      yield problem("hide submitter_identity");
    if (isHumanNode(node) && node.reviewers.eligibility.rule !== "campaign_reviewers") {
      yield problem("use campaign_reviewers, so that only the program's annotators can sit");
    }
  }
}
