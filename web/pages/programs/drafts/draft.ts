/** Between what the form holds and a draft as `rlhf-draft.schema.json` describes it. */
import { linesOf } from "../../../components/words";
import type { RlhfDraftInput } from "../../../generated/graphql";
import type { Content } from "../pair";

export const EXPLANATION = "preference_explanation";

export interface Draft extends Content {
  source_ticket_id?: string;
  rubric_score_rejected?: number;
  rubric_score_preferred?: number;
  labels?: Record<string, unknown>;
  consent?: { training_use: boolean; opt_out: boolean; lawful_basis?: string };
  redaction?: { notes?: string; checklist?: Record<string, boolean> };
  preferred_verified?: boolean;
  ticket_closed_at?: string;
  customer_ref?: string;
  known_identifiers?: string[];
  author?: string;
}

export interface LabelField {
  name: string;
  title?: string;
  description?: string;
  choices?: string[];
  required: boolean;
}

interface Schema {
  type?: unknown;
  title?: string;
  description?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
}

/** The program's labels that are text. Any others are written as JSON. */
export function labelFieldsOf(labelsSchema: unknown): LabelField[] {
  const { properties = {}, required = [] } = (labelsSchema ?? {}) as Schema;
  return Object.entries(properties)
    .filter(([name]) => name !== EXPLANATION)
    .filter(
      ([, one]) => one.enum?.every((value) => typeof value === "string") ?? one.type === "string",
    )
    .map(([name, { title, description, enum: choices }]) => ({
      name,
      title,
      description,
      choices: choices as string[] | undefined,
      required: required.includes(name),
    }));
}

export function formOf(draft: Draft, fields: LabelField[]) {
  const named = new Set([EXPLANATION, ...fields.map(({ name }) => name)]);
  const labels = Object.entries(draft.labels ?? {});
  const hasField = ([name, value]: [string, unknown]) =>
    named.has(name) && typeof value === "string";
  const others = labels.filter((label) => !hasField(label));
  return {
    source_ticket_id: draft.source_ticket_id ?? "",
    prompt: draft.prompt ?? "",
    stated_objective: draft.stated_objective ?? "",
    platform_output_or_diagnosis: draft.platform_output_or_diagnosis ?? "",
    rejected_output: draft.rejected_output ?? "",
    preferred_output: draft.preferred_output ?? "",
    engineer_diagnosis: draft.engineer_diagnosis ?? "",
    engineer_remediation: draft.engineer_remediation?.join("\n") ?? "",
    rubric_score_rejected: draft.rubric_score_rejected,
    rubric_score_preferred: draft.rubric_score_preferred,
    named: Object.fromEntries(labels.filter(hasField)) as Record<string, string>,
    labels: others.length > 0 ? JSON.stringify(Object.fromEntries(others), null, 2) : "",
    consented: draft.consent?.training_use ?? false,
    lawful_basis: draft.consent?.lawful_basis ?? "",
    notes: draft.redaction?.notes ?? "",
    ticket_closed_at: "",
    customer_ref: "",
    known_identifiers: "",
    /** What was added at the check, one a line, and never split further. */
    removed: "",
    author: "",
  };
}

export type DraftForm = ReturnType<typeof formOf>;

/** A list as people type one. The comma of "1,200" divides nothing. */
export const namesOf = (text: string): string[] =>
  linesOf(text.replaceAll(/;|(?<!\d),|,(?!\d)/g, "\n"));

/** Everything that the author asked to have removed. */
export const termsOf = (form: DraftForm): string[] => [
  ...namesOf(form.known_identifiers),
  ...linesOf(form.removed),
];

/** Undefined if the text is not a JSON object. */
export function parseLabels(text: string): object | undefined {
  try {
    const labels: unknown = JSON.parse(text.trim() || "{}");
    return labels?.constructor === Object ? labels : undefined;
  } catch {
    return undefined;
  }
}

export const needsExplaining = (form: DraftForm): boolean =>
  (form.rubric_score_preferred ?? Infinity) <= (form.rubric_score_rejected ?? 0);

const given = (text: string) => (text.trim() ? text : undefined);

/** `earlier` is the revision that the form began from, whose other parts are kept. */
export function draftOf(form: DraftForm, earlier: Draft): Draft {
  const named = Object.entries(form.named).filter(
    ([name, value]) =>
      given(value) &&
      (name !== EXPLANATION || needsExplaining(form) || value === earlier.labels?.[name]),
  );
  const labels = { ...parseLabels(form.labels), ...Object.fromEntries(named) };
  const steps = earlier.engineer_remediation;
  return {
    source_ticket_id: form.source_ticket_id,
    prompt: form.prompt,
    stated_objective: form.stated_objective,
    platform_output_or_diagnosis: given(form.platform_output_or_diagnosis),
    rejected_output: form.rejected_output,
    preferred_output: form.preferred_output,
    rubric_score_rejected: form.rubric_score_rejected,
    rubric_score_preferred: form.rubric_score_preferred,
    engineer_diagnosis: given(form.engineer_diagnosis),
    // An imported step may run over several lines, and stays whole unless the steps are edited.
    engineer_remediation:
      steps?.join("\n") === form.engineer_remediation ? steps : linesOf(form.engineer_remediation),
    labels: Object.keys(labels).length > 0 ? labels : undefined,
    // An unticked box sends no consent at all, since a "no" would erase the ticket's record.
    consent: form.consented
      ? {
          ...earlier.consent,
          training_use: true,
          opt_out: false,
          lawful_basis: given(form.lawful_basis),
        }
      : undefined,
    redaction: { notes: given(form.notes) },
    ticket_closed_at: form.ticket_closed_at
      ? new Date(form.ticket_closed_at).toISOString()
      : undefined,
    customer_ref: given(form.customer_ref),
    known_identifiers: termsOf(form),
    author: given(form.author)?.trim(),
  };
}

/** A draft in the names of `submitRlhfRecord`. The keys of `labels` are the program's own, and stay. */
export function inputOf(draft: object): RlhfDraftInput {
  const entries = Object.entries(draft).map(([name, value]: [string, unknown]) => [
    name.replaceAll(/_(.)/g, (_, initial: string) => initial.toUpperCase()),
    value?.constructor === Object && name !== "labels" ? inputOf(value) : value,
  ]);
  return Object.fromEntries(entries) as RlhfDraftInput;
}
