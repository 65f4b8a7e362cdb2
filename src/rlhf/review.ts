/** What a finished review process means for its record. */
import type { Assignment, Process } from "../engine/process.js";
import type { AnnotatorResponse } from "./protocol.js";
import { accept, type Occasion, reject, type RlhfRecord, scoresOf } from "./record.js";
import { orderOf } from "./submission.js";

const MAX_RESTARTS = 3;

/** A program's protocol is checked to have this shape, and the rubric enforces it. */
const responseOf = ({ judgment }: Assignment) => judgment?.response as unknown as AnnotatorResponse;

export function conclude(occasion: Occasion, record: RlhfRecord, process: Process): RlhfRecord {
  if (process.outcome === null) {
    const again =
      process.inconclusiveReason === "reviewers_unavailable" && record.restarts < MAX_RESTARTS;
    return again
      ? { ...record, processId: null, restarts: record.restarts + 1 }
      : { ...record, stalled: true };
  }
  const completed = process.assignments.filter(({ status }) => status === "completed");
  const people = completed.filter(({ reviewerId }) => reviewerId !== null);
  const [second] = process.protocol.document.nodes.flatMap(({ id }) =>
    people.filter(({ nodeId }) => nodeId === id),
  );
  const reviewed = withSecondOpinion(record, second);
  const refuse = (reason: string) => reject(occasion, reviewed, "review", reason);

  if (process.outcome === "unresolved") return refuse("The review ended with no decision.");
  if (process.outcome === "reject") {
    const rejection = completed.findLast(
      (assignment) => responseOf(assignment).verdict === "reject",
    );
    return refuse(rejection?.judgment?.rationale_md?.trim() || "The review rejected it.");
  }
  // The rubric lets nobody accept without ticking the whole checklist.
  const confirmed =
    record.attested || people.some((assignment) => responseOf(assignment).verdict === "accept");
  return confirmed
    ? accept(occasion, reviewed)
    : refuse("No person confirmed the redaction checklist and the preferred output.");
}

function withSecondOpinion(record: RlhfRecord, second: Assignment | undefined): RlhfRecord {
  if (!second) return record;
  const { verdict, score_rejected: rejected, score_preferred: preferred } = responseOf(second);
  const other = { rejected, preferred };
  return {
    ...record,
    secondReviewerId: second.reviewerId,
    agreement:
      verdict === "accept" && orderOf(other) === record.preference ? "agreed" : "disagreed",
    secondScores: record.secondScores ?? { author: scoresOf(record), other },
  };
}

/** A manager's fresh start for a stalled record. */
export const restart = (record: RlhfRecord): RlhfRecord => ({
  ...record,
  processId: null,
  restarts: 0,
  stalled: false,
});
