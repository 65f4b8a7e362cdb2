/** A record's state, and every change to it. Each is a function from one state to the next. */
import { afterWorkingDays, type Calendar, localDay } from "./calendar.js";
import type {
  Agreement,
  Preference,
  RecordContent,
  RecordDocument,
  SecondAnnotator,
} from "./document.js";
import { checklistOf, pairProblem, type Scores } from "./submission.js";

export type RecordStatus = "in_review" | "accepted" | "rejected" | "withdrawn";
export type RejectedBy = "pair_check" | "review" | "client";

/** Someone's scores, beside the author's for the same text. */
export interface ScorePair {
  author: Scores;
  other: Scores;
}

export interface RlhfRecord {
  id: string;
  programId: string;
  ticketToken: string;
  sealedTicketId: string | null;
  customerTokens: string[];
  draftHashes: string[];
  authorId: string;
  /** Everyone who has written or submitted a revision. None of them can review it. */
  barredUserIds: string[];
  status: RecordStatus;
  revision: number;
  /** Null once it is withdrawn. */
  content: RecordContent | null;
  scoreRejected: number;
  scorePreferred: number;
  preference: Preference;
  attested: boolean;
  /** In the random draw, whether or not it needed a second annotator anyway. */
  drawn: boolean;
  /** Null if the pair check failed. */
  secondAnnotator: SecondAnnotator | null;
  agreement: Agreement;
  secondReviewerId: string | null;
  /** From the first review. In a later one, the author has already seen a second opinion. */
  secondScores: ScorePair | null;
  goldScores: ScorePair | null;
  /** Null until it is known. */
  firstPass: boolean | null;
  rejectedBy: RejectedBy | null;
  rejectionReason: string | null;
  subjectId: string | null;
  processId: string | null;
  restarts: number;
  stalled: boolean;
  /** The day of its first draft, in the program's zone. It places the record in a period. */
  day: string;
  ticketClosedAt: Date | null;
  deliveryDueAt: Date | null;
  firstDeliveredAt: Date | null;
  deliveredAt: Date | null;
  reworkDueAt: Date | null;
  reworksOnTime: number;
  reworksLate: number;
  createdAt: Date;
}

export interface Terms extends Calendar {
  id: string;
  secondAnnotatorRate: number;
  deliveryDays: number;
  reworkDays: number;
}

/** When, and under which program's terms, a change is made. */
export interface Occasion {
  terms: Terms;
  now: Date;
}

/** A draft that has consent and is redacted. */
export interface Submission {
  ticketToken: string;
  sealedTicketId: string;
  customerToken: string | null;
  draftHash: string;
  submitterId: string;
  /** Null if the draft names none. */
  authorId: string | null;
  content: RecordContent;
  attested: boolean;
  /** The redactor still removed something from what the author sent. */
  redacted: boolean;
  ticketClosedAt: Date | null;
}

/** The records that the floor counts, and those of them that have a second annotator. */
export interface Share {
  counted: number;
  seconded: number;
}

export function shareOf(record: RlhfRecord | undefined): Share {
  const counts =
    record !== undefined && record.status !== "withdrawn" && record.secondAnnotator !== null;
  return {
    counted: Number(counts),
    seconded: Number(counts && record.secondAnnotator !== "skipped"),
  };
}

export const scoresOf = (record: RlhfRecord): Scores => ({
  rejected: record.scoreRejected,
  preferred: record.scorePreferred,
});

const including = (list: string[], ...more: (string | null)[]): string[] => [
  ...new Set([...list, ...more.filter((item) => item !== null)]),
];

/** What each revision sets afresh. */
function revisionOf({ terms }: Occasion, submission: Submission, earlier?: RlhfRecord) {
  const { content, submitterId } = submission;
  const authorId = submission.authorId ?? earlier?.authorId ?? submitterId;
  // Once it has started, a later draft cannot move the delivery clock.
  const ticketClosedAt = earlier?.ticketClosedAt ?? submission.ticketClosedAt;
  return {
    status: "in_review",
    revision: (earlier?.revision ?? 0) + 1,
    sealedTicketId: earlier?.sealedTicketId ?? submission.sealedTicketId,
    customerTokens: including(earlier?.customerTokens ?? [], submission.customerToken),
    draftHashes: including(earlier?.draftHashes ?? [], submission.draftHash),
    authorId,
    barredUserIds: including(earlier?.barredUserIds ?? [], authorId, submitterId),
    content,
    scoreRejected: content.rubric_score_rejected,
    scorePreferred: content.rubric_score_preferred,
    preference: content.preference,
    attested: submission.attested,
    secondAnnotator: null,
    agreement: "not_reviewed",
    secondReviewerId: null,
    rejectedBy: null,
    rejectionReason: null,
    subjectId: null,
    processId: null,
    restarts: 0,
    stalled: false,
    ticketClosedAt,
    deliveryDueAt:
      earlier?.deliveryDueAt ??
      (ticketClosedAt && afterWorkingDays(ticketClosedAt, terms.deliveryDays, terms)),
    deliveredAt: null,
    reworkDueAt: null,
  } satisfies Partial<RlhfRecord>;
}

export interface Intake {
  id: string;
  /** Uniform in [0, 1), from a source that an author cannot predict. */
  lot: number;
  share: Share;
}

export function admit(
  occasion: Occasion,
  submission: Submission,
  { id, lot, share }: Intake,
): RlhfRecord {
  const { terms, now } = occasion;
  const record: RlhfRecord = {
    ...revisionOf(occasion, submission),
    id,
    programId: terms.id,
    ticketToken: submission.ticketToken,
    drawn: lot < terms.secondAnnotatorRate,
    secondScores: null,
    goldScores: null,
    firstPass: null,
    day: localDay(now, terms),
    firstDeliveredAt: null,
    reworksOnTime: 0,
    reworksLate: 0,
    createdAt: now,
  };
  const isRequired =
    !submission.attested || submission.redacted || record.preference !== "preferred_wins";
  const wouldBreakFloor = share.seconded / (share.counted + 1) < terms.secondAnnotatorRate;
  return route(
    occasion,
    record,
    submission,
    isRequired ? "required" : record.drawn || wouldBreakFloor ? "sampled" : "skipped",
  );
}

/** A rework of a rejected record, or a correction of one that is in review or accepted. */
export function revise(
  occasion: Occasion,
  earlier: RlhfRecord,
  submission: Submission,
): RlhfRecord {
  const due = earlier.reworkDueAt;
  const record: RlhfRecord = {
    ...earlier,
    ...revisionOf(occasion, submission, earlier),
    firstPass: false,
    reworksOnTime: earlier.reworksOnTime + Number(due !== null && occasion.now <= due),
    reworksLate: earlier.reworksLate + Number(due !== null && occasion.now > due),
  };
  return route(occasion, record, submission, "required");
}

function route(
  occasion: Occasion,
  record: RlhfRecord,
  { content }: Submission,
  secondAnnotator: SecondAnnotator,
): RlhfRecord {
  const problem = pairProblem(content);
  if (problem) return reject(occasion, record, "pair_check", problem);
  const routed = { ...record, secondAnnotator };
  return secondAnnotator === "skipped" ? accept(occasion, routed) : routed;
}

/** Only for a record whose checklist a person has ticked: its author, or a reviewer. */
export function accept({ now }: Occasion, record: RlhfRecord): RlhfRecord {
  const { content } = record;
  return {
    ...record,
    status: "accepted",
    content: content && {
      ...content,
      redaction: { ...content.redaction, complete: true, checklist: checklistOf(() => true) },
    },
    firstPass: record.revision === 1,
    deliveredAt: now,
    firstDeliveredAt: record.firstDeliveredAt ?? now,
  };
}

export const reject = (
  { terms, now }: Occasion,
  record: RlhfRecord,
  rejectedBy: RejectedBy,
  rejectionReason: string,
): RlhfRecord => ({
  ...record,
  status: "rejected",
  rejectedBy,
  rejectionReason,
  firstPass: false,
  deliveredAt: null,
  reworkDueAt: afterWorkingDays(now, terms.reworkDays, terms),
});

/** Ids, scores and outcomes stay. All else goes. */
export const withdraw = (record: RlhfRecord): RlhfRecord => ({
  ...record,
  status: "withdrawn",
  content: null,
  sealedTicketId: null,
  draftHashes: [],
  rejectionReason: null,
  stalled: false,
  deliveredAt: null,
  reworkDueAt: null,
});

/** The record in its delivered form, if it is accepted. */
export function documentOf(record: RlhfRecord): RecordDocument | null {
  const { content, deliveredAt, secondAnnotator } = record;
  if (record.status !== "accepted" || !content || !deliveredAt || !secondAnnotator) return null;
  return {
    record_id: record.id,
    source_ticket_id: record.ticketToken,
    delivered_at: deliveredAt.toISOString(),
    ...content,
    review: {
      second_annotator: secondAnnotator,
      second_reviewer_id: record.secondReviewerId ?? undefined,
      agreement: record.agreement,
      acceptance: record.revision === 1 ? "first_pass_accepted" : "accepted_after_rework",
    },
  };
}
