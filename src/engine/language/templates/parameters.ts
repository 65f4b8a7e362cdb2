/** What templates ask for. Each is flat and has a title, so that a form can be built from it. */
import { z } from "zod";
import type { ModelTable } from "../models.js";
import { countShape, protocolShape } from "../shape.js";

const id = z.string().min(1).max(256);
const userIds = z.array(id).min(1).max(1000).optional();

const about = (title: string, description: string) => ({ title, description });

export const commonParameters = (models: ModelTable) => ({
  instructions_md: z
    .string()
    .min(1)
    .max(100_000)
    .default("Judge whether the materials bear out what the summary claims.")
    .meta(about("Instructions", "What to judge, in Markdown. The template adds how to answer.")),
  purpose: protocolShape.shape.purpose
    .default("acceptance")
    .meta(about("Purpose", "What the outcome means.")),
  subject_kind: protocolShape.shape.subject_kind
    .default("submission")
    .meta(about("Subject kind", "What the protocol can review.")),
  eligibility: z
    .enum(["campaign_reviewers", "any_participant", "organization_members", "named_users"])
    .default("campaign_reviewers")
    .meta(about("Eligibility", "Who may claim a seat.")),
  organization_id: id
    .optional()
    .meta(about("Organization", "Its id, when eligibility is organization_members.")),
  user_ids: userIds.meta(about("Users", "Their ids, when eligibility is named_users.")),
  models: z
    .array(z.enum(Object.keys(models)))
    .max(25)
    .default([])
    .meta(about("Hosted models", "If any are named, they fill the first review in turn.")),
  blind: z
    .boolean()
    .default(true)
    .meta(about("Blind", "Hide the submitter, their organization and their notes.")),
  min_citations: z
    .int()
    .min(0)
    .max(100)
    .default(0)
    .meta(about("Citations", "How many each judgment needs.")),
  timeout_hours: z
    .number()
    .min(1)
    .max(8760)
    .default(72)
    .meta(about("Timeout in hours", "How long each review has to fill its seats.")),
});

export type Common = z.output<z.ZodObject<ReturnType<typeof commonParameters>>>;

export const reviewers = countShape.default(3).meta(about("Reviewers", "The size of the panel."));

export const k = countShape
  .optional()
  .meta(about("Votes to accept", "A majority if left out. With fewer, the panel rejects."));

export const passScore = z
  .number()
  .min(1)
  .max(5)
  .optional()
  .meta(
    about(
      "Pass score",
      "If set, reviewers score from 1 to 5 instead of voting, and the mean must reach it. Subjects can then be ranked.",
    ),
  );

export const tiers = z
  .array(countShape.describe("The size of one tier."))
  .min(2)
  .max(7)
  .default([2, 1])
  .meta(about("Tiers", "How many reviewers each tier has, in order."));

export const seniorUserIds = userIds.meta(
  about("Senior reviewers", "If set, the ids of the only users who may sit on the last review."),
);
