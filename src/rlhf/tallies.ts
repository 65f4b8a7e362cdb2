/** What one record adds to its program's counts. A change takes away the old and adds the new. */
import { type RecordStatus, type RlhfRecord, type ScorePair, shareOf } from "./record.js";

export type Rater = "annotator" | "gold";

export type TallyKey =
  | RecordStatus
  | "stalled"
  | "counted"
  | "seconded"
  | "second_completed"
  | `${"decided" | "first_pass"}${"" | "_drawn"}`
  | `delivery_${"on_time" | "late" | "open" | "unknown"}`
  | `rework_${"on_time" | "late" | "open"}`
  | `accepted_${"consented" | "redacted" | "preferred_wins"}`
  | `${"" | "blind_"}${Rater}_${number}_${number}`;

export type Tallies = Partial<Record<TallyKey, number>>;

export function* talliesOf(record: RlhfRecord): Iterable<[TallyKey, number]> {
  const { status, content, firstPass, drawn } = record;
  const { counted, seconded } = shareOf(record);
  const accepted = status === "accepted" && content !== null;
  const counts: Partial<Record<TallyKey, number | boolean>> = {
    [status]: true,
    stalled: record.stalled,
    counted,
    seconded,
    second_completed: counted > 0 && record.secondReviewerId !== null,
    decided: firstPass !== null,
    decided_drawn: firstPass !== null && drawn,
    first_pass: firstPass === true,
    first_pass_drawn: firstPass === true && drawn,
    ...deliveryOf(record),
    rework_on_time: record.reworksOnTime,
    rework_late: record.reworksLate,
    rework_open: status === "rejected",
    accepted_consented: accepted && content.consent.training_use && !content.consent.opt_out,
    accepted_redacted:
      accepted &&
      content.redaction.complete &&
      Object.values(content.redaction.checklist).every(Boolean),
    accepted_preferred_wins: accepted && content.preference === "preferred_wins",
  };
  for (const [key, count] of Object.entries(counts))
    if (count) yield [key as TallyKey, Number(count)];
  // Counted apart while it is in review, since an annotator could work its scores out from a report.
  const prefix = status === "in_review" ? "blind_" : "";
  yield* scoreTallies(`${prefix}annotator`, record.secondScores);
  yield* scoreTallies(`${prefix}gold`, record.goldScores);
}

function deliveryOf({
  status,
  deliveryDueAt: due,
  firstDeliveredAt: delivered,
}: RlhfRecord): Tallies {
  if (status === "withdrawn" && !delivered) return {};
  if (!due) return { delivery_unknown: 1 };
  if (!delivered) return { delivery_open: 1 };
  return delivered <= due ? { delivery_on_time: 1 } : { delivery_late: 1 };
}

function* scoreTallies(
  rater: `${"" | "blind_"}${Rater}`,
  pair: ScorePair | null,
): Iterable<[TallyKey, number]> {
  if (!pair) return;
  yield [`${rater}_${pair.author.rejected}_${pair.other.rejected}`, 1];
  yield [`${rater}_${pair.author.preferred}_${pair.other.preferred}`, 1];
}
