/** The shape of a protocol document. `schemas/review-protocol.schema.json` is printed from it. */
import { z } from "zod";
import { isJsonObject } from "../json.js";
import { DEFAULT_HOLD_MINUTES } from "./document.js";
import { mustBe } from "./shape-problems.js";

export const MAX_NODES = 16;
export const MAX_DOCUMENT_KIB = 2048;
export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;

const wanted = (what: string) => ({
  error: (issue: { input?: unknown }) => mustBe(what, issue.input),
});

const name = z.string().min(1).max(256);
const reference = z.string();

const nodeId = z
  .string()
  .regex(
    /^[a-z][a-z0-9_]{0,39}$/,
    wanted("a lowercase letter followed by up to 39 lowercase letters, digits or underscores"),
  )
  .describe("Names the node. Unique within the document.");

const when = z
  .strictObject({ node: reference, outcome: z.enum(["accept", "reject", "unresolved"]) })
  .optional()
  .describe("Run only if that reduce node ends with that outcome. Otherwise the node is skipped.");

const eligibility = z
  .discriminatedUnion(
    "rule",
    [
      z.strictObject({ rule: z.literal("any_participant") }),
      z.strictObject({ rule: z.literal("campaign_reviewers") }),
      z.strictObject({ rule: z.literal("organization_members"), organization_id: name }),
      z.strictObject({ rule: z.literal("named_users"), user_ids: z.array(name).min(1).max(1000) }),
    ],
    {
      error: ({ input }) =>
        isJsonObject(input)
          ? undefined
          : mustBe('an object like {"rule": "any_participant"}', input),
    },
  )
  .describe("Who may claim a seat.");

const assistance = z
  .strictObject({
    required: z.boolean().describe("Whether a response must declare the model that helped."),
    allowed: z
      .array(z.strictObject({ provider: name, model: name }))
      .max(200)
      .describe("The models that may be declared. An empty list allows any."),
  })
  .optional();

export const agentSpecShape = z.strictObject({
  provider: z.literal("anthropic"),
  model: name,
  config: z
    .strictObject({
      effort: z.enum(EFFORTS).optional(),
      max_tokens: z.int().min(256).max(64_000).optional(),
    })
    .optional(),
});

export const countShape = z.int().min(1).max(25).describe("How many judgments the node needs.");

const independent = z
  .boolean()
  .optional()
  .meta({ default: true, description: "Whether reviewers are kept from each other's responses." });

const reviewers = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("human"),
    count: countShape,
    independent,
    eligibility,
    allowed: z.null(wanted("null or left out on a human node")).optional(),
    assistance,
  }),
  z.strictObject({
    kind: z.literal("agent"),
    count: countShape,
    independent,
    eligibility: z.null(wanted("null or left out on an agent node")).optional(),
    allowed: z
      .array(agentSpecShape, wanted('a list of {"provider", "model"} on an agent node'))
      .min(1, "cannot be empty on an agent node. Name at least one model.")
      .max(100, "can name at most 100 models.")
      .describe("The model configurations that may judge."),
    assistance: z
      .never({ error: "applies only to human reviewers. Remove it from this agent node." })
      .optional(),
  }),
]);

const requirement = z.enum(["required", "optional"]);

const rubric = z.strictObject({
  instructions_md: z.string().min(1).max(200_000).describe("What to judge and how, in Markdown."),
  response_schema: z
    .looseObject({}, wanted('a JSON Schema with "type": "object"'))
    .describe("A draft 2020-12 JSON Schema for the response, which is an object."),
  rationale: requirement.describe("Whether a judgment must carry rationale_md."),
  citations: z
    .strictObject({ min_items: z.int().min(0).max(100) })
    .describe("How many citations a judgment must carry."),
  confidence: requirement.describe("Whether a judgment must carry a confidence from 0 to 1."),
});

const visibility = z.strictObject({
  prior_nodes: z
    .array(reference)
    .max(20)
    .optional()
    .describe("Nodes whose results the reviewers see. This node waits for them."),
  stage_evidence: z
    .boolean()
    .optional()
    .meta({ default: false, description: "Whether earlier verification stages are shown." }),
  hidden: z
    .array(
      z.enum(["submitter_identity", "submitter_organization", "prior_scores", "attempt_notes"]),
    )
    .max(20)
    .optional()
    .describe("What is withheld from the reviewers."),
});

const conflicts = z.strictObject({
  exclude_submitter: z.boolean().optional().meta({ default: true }),
  exclude_submitter_organization: z.boolean().optional().meta({ default: false }),
});

const reviewNode = z
  .strictObject({
    id: nodeId,
    type: z.literal("review"),
    when,
    reviewers,
    rubric,
    visibility: visibility.optional(),
    conflicts: conflicts.nullish().describe("Who is barred from a seat. Null means the defaults."),
    skills: z
      .array(z.strictObject({ skill_version_id: name }))
      .max(100)
      .optional()
      .describe("Skill versions that join the reviewers' materials."),
  })
  .describe("Asks reviewers for judgments under a rubric.");

const scalar = z.union(
  [z.string(), z.number(), z.boolean(), z.null()],
  wanted("a string, a number, a boolean or null"),
);

export const kShape = z.int().min(1).describe("How many responses must match.");

export const matchShape = z
  .object({ eq: scalar.optional(), in: z.array(scalar).min(1).max(1000).optional() })
  .refine((match) => "eq" in match !== "in" in match, {
    error: 'needs either "eq" (one value) or "in" (a list of values), and not both.',
  });

const predicate = matchShape
  .safeExtend({ k: kShape })
  .strict()
  .meta({
    description: "Holds when at least k responses have a value equal to eq, or listed under in.",
    oneOf: [
      { properties: { eq: true }, required: ["eq"] },
      { properties: { in: true }, required: ["in"] },
    ],
  });

const field = z.string().describe("A required property of the input node's response.");

const reducer = <Op extends string>(op: Op) =>
  z.strictObject({
    id: nodeId,
    type: z.literal("reduce"),
    when,
    op: z.literal(op),
    inputs: z.array(reference).min(1).max(20).describe("The nodes that this one reads."),
  });

const reduceNode = z.discriminatedUnion("op", [
  reducer("k_of_n")
    .extend({ config: z.strictObject({ field, accept: predicate, reject: predicate }) })
    .describe("Counts the responses of one review node that match each side."),
  reducer("threshold")
    .extend({
      config: z.strictObject({
        field,
        aggregate: z.enum(["mean", "median", "min", "max"]).optional().meta({ default: "mean" }),
        accept_gte: z.number().describe("Accept at or above this."),
        reject_lt: z.number().describe("Reject below this."),
      }),
    })
    .describe("Compares an aggregate of one review node's scores with two bounds."),
  reducer("coalesce").describe("Takes the first of its reduce inputs that accepted or rejected."),
]);

export const nodeShape = z.discriminatedUnion("type", [reviewNode, reduceNode]);

export const policyShape = z.strictObject({
  assignment_timeout_hours: z
    .number()
    .positive()
    .max(8760)
    .describe("How long a review node has, from its start, to complete every seat."),
  claim_hold_minutes: z.number().min(15).optional().meta({
    default: DEFAULT_HOLD_MINUTES,
    description: "How long a claim keeps its seat. Shorter than the timeout.",
  }),
  max_replacements_per_node: z.int().min(0).optional().describe("Accepted and ignored."),
});

export const protocolShape = z
  .strictObject({
    language: z.literal("tfp.review/v0.1"),
    purpose: z
      .enum(["acceptance", "adjudication", "triage", "ranking", "audit"])
      .describe("What the outcome means. It does not change how the protocol runs."),
    subject_kind: z
      .enum(["submission", "problem_proposal", "campaign_proposal", "rlhf_record"])
      .describe("The kind of subject that the protocol can review."),
    nodes: z.array(nodeShape).min(1).max(MAX_NODES).describe("An acyclic graph, in any order."),
    output: reference.describe("The reduce node whose outcome is the result."),
    policy: policyShape,
  })
  .meta({
    title: "Review protocol document",
    description:
      "Who reviews a subject, what they see and answer, and how the answers become an outcome. " +
      "Rules that relate one field to another are checked at publication: see docs/protocols.md.",
  });
