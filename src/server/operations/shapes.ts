/** What REST and MCP reply with. These describe replies and type the presenter; they parse nothing. */
import { readFileSync } from "node:fs";
import { z } from "zod";

export const jsonSchemaOf = (shape: z.ZodType, io: "input" | "output") => {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape, { io, unrepresentable: "any" });
  return schema;
};

/** The fields of a document in `schemas/`, so that it is described in one place. */
function fieldsOf(name: string): Record<string, z.ZodUnknown> {
  const file = new URL(`../../../schemas/${name}.schema.json`, import.meta.url);
  const { properties, required } = JSON.parse(readFileSync(file, "utf8")) as {
    properties: Record<string, z.GlobalMeta>;
    required: string[];
  };
  return Object.fromEntries(required.map((key) => [key, z.unknown().meta(properties[key] ?? {})]));
}

const instant = z.string().meta({ format: "date-time" });
const object = (description: string) => z.unknown().meta({ type: "object", description });
const protocolDocument = object("As `review-protocol.schema.json` describes it.");

const assistancePolicy = object(
  "`required`: whether you must declare assistance. `allowed`: the only models that may help, if any are listed.",
).nullable();

export const protocol = z.object({
  id: z.string(),
  slug: z.string(),
  title: z.string(),
  content_hash: z.string(),
  document: protocolDocument,
  yanked: z.boolean().describe("No new process can start on it."),
  created_at: instant,
});

export const seat = z.object({
  review_process_id: z.string(),
  node_id: z.string(),
  protocol_title: z.string(),
  subject_title: z.string(),
  campaign: z.string().nullable(),
  problem: z.string().nullable(),
  rubric_summary: z.string().describe("The opening sentences of the instructions."),
  required_fields: z.array(z.string()).describe("What `response` must carry."),
  assistance_policy: assistancePolicy,
  open_count: z.int(),
  hold_minutes: z.number().describe("How long a claim lasts, unless the deadline comes first."),
  deadline: instant,
  due_at: instant.describe("When the work is wanted. It is never after the deadline."),
  priority: z.int(),
});

export const material = z.object({
  kind: z.string().describe("`artifact`, `reference_input` or `skill`."),
  key: z.string(),
  filename: z.string(),
  media_type: z.string(),
  size_bytes: z.int(),
  content_hash: z.string(),
  resource_uri: z.string().describe("An MCP resource, and what a citation names."),
  url: z.string().describe("A path on this server that serves the bytes to the same token."),
  text: z.string().nullable().describe("The whole of a text file of 16 KiB or less."),
  preview: z.string().nullable().describe("The first 400 characters of a larger text file."),
  truncated: z.boolean(),
  omitted_reason: z.string().nullable().describe("Why `text` is null."),
});

export const bundle = z.object({
  rubric: z.object({
    instructions_md: z.string(),
    response_schema: object("The JSON Schema that `response` must fit."),
    rationale: z.enum(["required", "optional"]),
    citations: z.object({ min_items: z.int() }),
    confidence: z.enum(["required", "optional"]),
  }),
  assistance_policy: assistancePolicy,
  subject: z
    .object({
      kind: z.string(),
      title: z.string(),
      summary: z.string().nullable(),
      notes: z.string().nullable(),
      submitter: z.object({ id: z.string(), handle: z.string() }).nullable(),
      organization: z.object({ id: z.string(), slug: z.string() }).nullable(),
      campaign: z.string().nullable(),
      problem: z
        .object({ slug: z.string(), title: z.string(), statement_md: z.string().nullable() })
        .nullable(),
    })
    .describe("Blinded fields are null."),
  materials: z.array(material),
  stage_evidence: z
    .array(object("`{key, kind, result, evidence}`"))
    .nullable()
    .describe("The earlier stages of the verification run, if the node grants them."),
  prior_reviews: z.array(object("`{node_id, response, rationale_md, citations, confidence}`")),
  prior_reductions: z.array(object("`{node_id, op, config_hash, inputs, outcome, value}`")),
});

export const assignment = z.object(fieldsOf("review-assignment"));

export const assignmentWithBundle = assignment.extend({
  bundle: bundle
    .nullable()
    .describe("For its reviewer only, while the claim is live or completed and they are eligible."),
});

export const reviewProcess = z.object({
  ...fieldsOf("review-process"),
  protocol_document: protocolDocument,
  assignments: z.array(assignment),
});

export const nextCursor = z
  .string()
  .nullable()
  .describe("Send it as `cursor` for the next page. Null on the last.");
