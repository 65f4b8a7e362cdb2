/** The fields of a record and of a draft, by dotted path, as files see them. */
import { isJsonObject, type Json, type JsonObject } from "../../engine/json.js";
import { CHECKLIST_ITEMS } from "../document.js";

export type Kind = "id" | "text" | "word" | "integer" | "boolean" | "time" | "list" | "json";

const CHECKLIST = CHECKLIST_ITEMS.map(
  (item) => [`redaction.checklist.${item}`, "boolean"] as const,
);

const CONTENT = [
  ["source_ticket_id", "id"],
  ["prompt", "text"],
  ["stated_objective", "text"],
  ["platform_output_or_diagnosis", "text"],
  ["rejected_output", "text"],
  ["preferred_output", "text"],
  ["rubric_score_rejected", "integer"],
  ["rubric_score_preferred", "integer"],
  ["preference", "word"],
  ["engineer_diagnosis", "text"],
  ["engineer_remediation", "list"],
  ["labels", "json"],
  ["consent.training_use", "boolean"],
  ["consent.opt_out", "boolean"],
  ["consent.lawful_basis", "text"],
  ...CHECKLIST,
  ["redaction.notes", "text"],
] as const;

export const RECORD_FIELDS = new Map<string, Kind>([
  ["record_id", "id"],
  ...CONTENT,
  ["redaction.complete", "boolean"],
  ["redaction.spans_removed", "integer"],
  ["review.second_annotator", "word"],
  ["review.second_reviewer_id", "id"],
  ["review.agreement", "word"],
  ["review.acceptance", "word"],
  ["delivered_at", "time"],
]);

export const DRAFT_FIELDS = new Map<string, Kind>([
  ...CONTENT,
  ["preferred_verified", "boolean"],
  ["ticket_closed_at", "time"],
  ["customer_ref", "id"],
  ["known_identifiers", "list"],
  ["author", "text"],
]);

/** No row of a table that lacks one of these could become a record. */
export const REQUIRED_FIELDS = [
  "source_ticket_id",
  "prompt",
  "stated_objective",
  "rejected_output",
  "preferred_output",
  "rubric_score_rejected",
  "rubric_score_preferred",
  "engineer_remediation",
  "consent.training_use",
  "consent.opt_out",
];

/** One label, such as `labels.intent`. */
export const isLabel = (path: string): boolean => /^labels\.[^.]+$/.test(path);

export function valueAt(root: unknown, path: string): Json | undefined {
  let value = root as Json | undefined;
  for (const key of path.split(".")) {
    value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** Keys come from files, so `__proto__` has to be a key like any other. */
function define<Value extends Json>(object: JsonObject, key: string, value: Value): Value {
  const ordinary = { enumerable: true, writable: true, configurable: true };
  Object.defineProperty(object, key, { value, ...ordinary });
  return value;
}

export function setAt(root: JsonObject, path: string, value: Json): void {
  const keys = path.split(".");
  let parent = root;
  for (const key of keys.slice(0, -1)) {
    const child = valueAt(parent, key);
    parent = isJsonObject(child) ? child : define(parent, key, {});
  }
  define(parent, keys.at(-1)!, value);
}

/** What is left of a name once letter case, spacing and punctuation are set aside. */
export const fold = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, "");
