/** The part of a process record that an audit reads. Any other field is let through unread. */
import { z } from "zod";
import type { Json } from "./json.js";

const assignmentShape = z.object({
  id: z.string(),
  review_process_id: z.string(),
  node_id: z.string(),
  status: z.enum(["pending", "accepted", "completed", "declined", "expired", "invalid"]),
  reviewer_id: z.string().nullable(),
  response: z.custom<Json>((value) => value !== undefined, "is missing."),
});

const reductionShape = z.object({
  op: z.string(),
  config_hash: z.string(),
  inputs: z.array(z.string()),
  outcome: z.string(),
  value: z.unknown(),
});

const nodeResultShape = z.object({
  node_id: z.string(),
  status: z.string(),
  assignment_ids: z.array(z.string()),
  reduction: reductionShape.nullable(),
});

export const recordShape = z.object({
  id: z.string(),
  protocol_hash: z.string(),
  // Passed on as it is, since a copy could differ from what was hashed.
  protocol_document: z.custom<object>((value) => value !== undefined, "is missing."),
  distinct_reviewers: z.boolean(),
  status: z.enum(["running", "finished"]),
  outcome: z.string().nullable(),
  inconclusive_reason: z
    .enum(["reviewers_unavailable", "cancelled", "subject_withdrawn"])
    .nullable(),
  blinded: z.boolean(),
  node_results: z.array(nodeResultShape),
  assignments: z.array(assignmentShape),
});

export type ProcessRecord = z.output<typeof recordShape>;
export type RecordedAssignment = z.output<typeof assignmentShape>;
