/** Who sees what of a record. */
import type { Preference, RecordContent, RecordDocument } from "./document.js";
import { documentOf, type RlhfRecord } from "./record.js";
import { withoutScores } from "./submission.js";

export type ProgramRole = "author" | "annotator" | "reader" | "manager";

export interface Member {
  id: string;
  /** An operator has every role but annotator. */
  roles: ProgramRole[];
}

export const hasRole = (member: Member, ...roles: ProgramRole[]): boolean =>
  roles.some((role) => member.roles.includes(role));

const isAuthorOf = (record: Pick<RlhfRecord, "authorId">, member: Member): boolean =>
  record.authorId === member.id && hasRole(member, "author");

export const mayChange = (record: Pick<RlhfRecord, "authorId">, member: Member): boolean =>
  hasRole(member, "manager") || isAuthorOf(record, member);

export const mayRead = (record: RlhfRecord, member: Member): boolean =>
  mayChange(record, member) || (hasRole(member, "reader") && record.status === "accepted");

const couldReview = (record: RlhfRecord, member: Member): boolean =>
  record.status === "in_review" &&
  hasRole(member, "annotator") &&
  !record.barredUserIds.includes(member.id);

type Withheld =
  | "authorId"
  | "scoreRejected"
  | "scorePreferred"
  | "preference"
  | "content"
  | "barredUserIds";

export interface RecordView extends Omit<RlhfRecord, Withheld> {
  authorId: string | null;
  scoreRejected: number | null;
  scorePreferred: number | null;
  preference: Preference | null;
  content:
    | (Partial<Omit<RecordContent, "redaction">> & {
        redaction: Partial<RecordContent["redaction"]>;
      })
    | null;
  /** The viewer could still review it. */
  blinded: boolean;
  /** The delivered form, while it is accepted. */
  document: RecordDocument | null;
}

export function viewRecord(record: RlhfRecord, member: Member): RecordView {
  // The helpdesk's id is for staff, and would tell a reviewer who wrote the record.
  const sealedTicketId = mayChange(record, member) ? record.sealedTicketId : null;
  if (!couldReview(record, member))
    return { ...record, sealedTicketId, blinded: false, document: documentOf(record) };
  return {
    ...record,
    blinded: true,
    document: null,
    content: record.content && withoutScores(record.content),
    sealedTicketId: null,
    authorId: null,
    scoreRejected: null,
    scorePreferred: null,
    preference: null,
    // Only a clear win is ever merely sampled.
    secondAnnotator: null,
    secondScores: null,
    goldScores: null,
  };
}
