/** A delivered record. `schemas/rlhf-record.schema.json` is printed from this shape. */
import { z } from "zod";

export const checklistShape = z.object({
  personal_data: z.boolean().describe("No names, emails, phone numbers or addresses"),
  credentials: z.boolean().describe("No passwords, session tokens or cookies"),
  api_keys: z.boolean().describe("No API keys"),
  secrets: z.boolean().describe("No connection strings, private keys or webhook secrets"),
  end_user_data: z.boolean().describe("No data about the customer's own users"),
  customer_identifiers: z.boolean().describe("No project ids, domains or workspace names"),
});

export const CHECKLIST_ITEMS = checklistShape.keyof().options;

export const filled = z.string().regex(/\S/, "it cannot be blank");
const score = z
  .int("give a whole number from 1 to 5")
  .min(1, "give a score from 1 to 5")
  .max(5, "give a score from 1 to 5");

/** The fields that are the same in a draft and in a record. */
export const writtenFields = {
  prompt: filled.describe("What the customer asked the platform for."),
  stated_objective: filled.describe("What they were trying to achieve."),
  platform_output_or_diagnosis: z
    .string()
    .optional()
    .describe("What the platform answered or diagnosed."),
  rejected_output: filled.describe("The output that failed."),
  preferred_output: filled.describe("The engineer's working output."),
  rubric_score_rejected: score.describe("The author's score for the rejected output."),
  rubric_score_preferred: score.describe("The author's score for the preferred output."),
  engineer_diagnosis: z.string().optional().describe("The cause that the engineer found."),
  engineer_remediation: z.array(z.string()).max(1000).describe("The steps that the engineer took."),
  labels: z
    .record(z.string(), z.json())
    .optional()
    .describe("The program's own labels. A tie or a loss is explained in preference_explanation."),
};

export const preferenceShape = z.enum(["preferred_wins", "tie", "rejected_wins"]);
export const secondAnnotatorShape = z.enum(["sampled", "required", "skipped"]);
export const agreementShape = z.enum(["agreed", "disagreed", "not_reviewed"]);

export const consentShape = z
  .object({
    training_use: z.boolean().describe("The customer agreed to its use in training."),
    opt_out: z.boolean().describe("The customer has opted out."),
    lawful_basis: z.string().optional(),
  })
  .catchall(z.json());

export const recordShape = z
  .object({
    record_id: z.string(),
    source_ticket_id: z
      .string()
      .regex(/^ticket_tok_[0-9a-f]{32}$/)
      .describe("A keyed hash of the helpdesk's id."),
    delivered_at: z.iso.datetime().describe("When this revision was accepted."),
    ...writtenFields,
    preference: preferenceShape.describe("The order of the two scores."),
    consent: consentShape,
    redaction: z.object({
      complete: z.boolean().describe("A person has ticked the whole checklist."),
      spans_removed: z.int().min(0).describe("The placeholders in the record, such as [EMAIL_1]."),
      checklist: checklistShape,
      notes: z.string().optional(),
    }),
    review: z.object({
      second_annotator: secondAnnotatorShape,
      second_reviewer_id: z.string().optional(),
      agreement: agreementShape.describe(
        "Agreed, if the second annotator accepted it and ordered the pair as the author did.",
      ),
      acceptance: z.enum(["first_pass_accepted", "accepted_after_rework"]),
    }),
  })
  .meta({
    title: "RLHF record",
    description:
      "An accepted preference pair from one support ticket. All of its text is redacted.",
  });

export type RecordDocument = z.output<typeof recordShape>;
export type Checklist = z.output<typeof checklistShape>;
export type Preference = z.output<typeof preferenceShape>;
export type SecondAnnotator = z.output<typeof secondAnnotatorShape>;
export type Agreement = z.output<typeof agreementShape>;

/** The part of a record that its author writes. */
export type RecordContent = Omit<
  RecordDocument,
  "record_id" | "source_ticket_id" | "delivered_at" | "review"
>;
