/** A delivered record, as `schemas/rlhf-record.schema.json` describes it. */
import type { Json, JsonObject } from "../engine/json.js";

export const CHECKLIST_ITEMS = [
  "personal_data",
  "credentials",
  "api_keys",
  "secrets",
  "end_user_data",
  "customer_identifiers",
] as const;

export type Checklist = Record<(typeof CHECKLIST_ITEMS)[number], boolean>;
export type Preference = "preferred_wins" | "tie" | "rejected_wins";
export type SecondAnnotator = "sampled" | "required" | "skipped";
export type Agreement = "agreed" | "disagreed" | "not_reviewed";

/** The part of a record that its author writes. */
export interface RecordContent {
  prompt: string;
  stated_objective: string;
  platform_output_or_diagnosis?: string;
  rejected_output: string;
  preferred_output: string;
  rubric_score_rejected: number;
  rubric_score_preferred: number;
  preference: Preference;
  engineer_diagnosis?: string;
  engineer_remediation: string[];
  labels?: JsonObject;
  consent: {
    training_use: boolean;
    opt_out: boolean;
    lawful_basis?: string;
    [more: string]: Json | undefined;
  };
  redaction: { complete: boolean; spans_removed: number; checklist: Checklist; notes?: string };
}

export interface RecordDocument extends RecordContent {
  record_id: string;
  source_ticket_id: string;
  delivered_at: string;
  review: {
    second_annotator: SecondAnnotator;
    second_reviewer_id?: string;
    agreement: Agreement;
    acceptance: "first_pass_accepted" | "accepted_after_rework";
  };
}
