/** From a redacted draft to a record's content, and the checks on that. */
import { countPlaceholders } from "../redaction/placeholder.js";
import {
  CHECKLIST_ITEMS,
  type Checklist,
  type Preference,
  type RecordContent,
} from "./document.js";
import type { Draft } from "./draft.js";
import { stringsOf } from "./strings.js";

export const EXPLANATION = "preference_explanation";

/** The part of a draft that is stored, and so must be redacted. */
export function storedPartOf(draft: Draft) {
  return {
    prompt: draft.prompt,
    stated_objective: draft.stated_objective,
    platform_output_or_diagnosis: draft.platform_output_or_diagnosis,
    rejected_output: draft.rejected_output,
    preferred_output: draft.preferred_output,
    engineer_diagnosis: draft.engineer_diagnosis,
    engineer_remediation: draft.engineer_remediation,
    labels: draft.labels,
    consent: draft.consent,
    redaction: draft.redaction,
  };
}

const preferenceOf = (rejected: number, preferred: number): Preference =>
  preferred > rejected ? "preferred_wins" : preferred === rejected ? "tie" : "rejected_wins";

export interface Scores {
  rejected: number;
  preferred: number;
}

export const orderOf = ({ rejected, preferred }: Scores): Preference =>
  preferenceOf(rejected, preferred);

export const checklistOf = (isTicked: (item: keyof Checklist) => boolean): Checklist =>
  Object.fromEntries(CHECKLIST_ITEMS.map((item) => [item, isTicked(item)])) as Checklist;

export function contentOf(redacted: Draft): RecordContent {
  const { rubric_score_rejected, rubric_score_preferred, preference } = redacted;
  const stored = storedPartOf(redacted);
  const { redaction, consent, labels, engineer_diagnosis, engineer_remediation, ...texts } = stored;
  return {
    ...texts,
    rubric_score_rejected,
    rubric_score_preferred,
    preference: preference ?? preferenceOf(rubric_score_rejected, rubric_score_preferred),
    engineer_diagnosis,
    engineer_remediation,
    labels,
    consent,
    redaction: {
      complete: false,
      spans_removed: stringsOf(stored).reduce(
        (count, { text }) => count + countPlaceholders(text),
        0,
      ),
      checklist: checklistOf((item) => redaction?.checklist?.[item] === true),
      notes: redaction?.notes,
    },
  };
}

/** The way back. A changed text needs its own ticks, and changed scores give their own preference. */
export function draftToMend(
  content: { preference?: Preference; redaction: { notes?: string } },
  ticketId: string,
) {
  const { preference: _preference, redaction, ...written } = content;
  return { source_ticket_id: ticketId, ...written, redaction: { notes: redaction.notes } };
}

/** The author ticked the whole checklist, and vouches that the preferred output worked. */
export const isAttested = (draft: Draft): boolean =>
  draft.preferred_verified === true &&
  CHECKLIST_ITEMS.every((item) => draft.redaction?.checklist?.[item] === true);

const comparable = (output: string): string => output.replaceAll("\r\n", "\n").trim();

/** Why the pair teaches nothing, or null. */
export function pairProblem(content: RecordContent): string | null {
  const {
    rubric_score_rejected: rejected,
    rubric_score_preferred: preferred,
    preference,
  } = content;
  if (comparable(content.rejected_output) === comparable(content.preferred_output)) {
    return "The rejected and preferred outputs are the same after redaction.";
  }
  if (preference !== preferenceOf(rejected, preferred)) {
    return `The preference, ${preference}, contradicts the scores: ${rejected} for the rejected output and ${preferred} for the preferred.`;
  }
  const explanation = content.labels?.[EXPLANATION];
  if (preference === "preferred_wins" || (typeof explanation === "string" && explanation.trim()))
    return null;
  return `A preference of ${preference} needs labels.${EXPLANATION}.`;
}

/** The content with nothing that gives away the author's scores or preference. */
export function withoutScores(content: RecordContent) {
  const { [EXPLANATION]: _explanation, ...labels } = content.labels ?? {};
  return {
    prompt: content.prompt,
    stated_objective: content.stated_objective,
    platform_output_or_diagnosis: content.platform_output_or_diagnosis,
    rejected_output: content.rejected_output,
    preferred_output: content.preferred_output,
    engineer_diagnosis: content.engineer_diagnosis,
    engineer_remediation: content.engineer_remediation,
    labels: content.labels && labels,
    // Reviewers confirm the checklist for every string that is delivered, so they see these too.
    consent: content.consent,
    redaction: { notes: content.redaction.notes },
  };
}
