/** A process as it is stored, and the way to and from the engine's form. */
import { type Assignment, type Process, type Protocol, wakeAt } from "../engine/process.js";
import type { ProtocolCache } from "./protocols.js";
import { fromTimestamp, type Query, toTimestamp } from "./sql.js";
import type { StoredProcess } from "./workspace.js";

type Stored<T, Instant extends keyof T> = Omit<T, Instant> & {
  [K in Instant]: null extends T[K] ? string | null : string;
};

type AssignmentRow = Stored<Assignment, "holdUntil" | "createdAt" | "settledAt">;

export type ProcessRow = Stored<
  Omit<Process, "protocol" | "assignments">,
  "dueAt" | "createdAt" | "finishedAt"
> & {
  protocolId: string;
  version: number;
  assignments: AssignmentRow[];
};

/** The `SubjectFacts` of the subject row `s`. */
export const FACTS_OF_SUBJECT = `
  json_build_object(
    'id', s.id, 'kind', s.kind, 'title', s.title, 'submitterId', s."submitterId",
    'organizationId', s."organizationId", 'campaignId', s."campaignId", 'problemId', s."problemId",
    'priority', coalesce((SELECT priority FROM "Problem" WHERE id = s."problemId"), 0),
    'public', coalesce((SELECT public FROM "Campaign" WHERE id = s."campaignId"), false)
  )`;

/** A JSON array of the `ProcessRow`s that meet a condition on `p`, all from one snapshot. */
export const processRows = (condition: string): string => `(
  SELECT coalesce(json_agg(process), '[]') FROM (
    SELECT p.id, p."protocolId", p.status, p.outcome, p."inconclusiveReason", p."distinctReviewers",
      p."invokedBy", p."barredUserIds", p."dueAt", p."materialUris", p.nodes,
      p.version, p."createdAt", p."finishedAt",
      (SELECT ${FACTS_OF_SUBJECT} FROM "Subject" s WHERE s.id = p."subjectId") AS subject,
      (SELECT coalesce(json_agg(a ORDER BY a.number), '[]') FROM "ReviewAssignment" a
       WHERE a."processId" = p.id) AS assignments
    FROM "ReviewProcess" p WHERE ${condition}
  ) AS process
)`;

export async function toStoredProcesses(
  query: Query,
  protocols: ProtocolCache,
  rows: ProcessRow[],
): Promise<StoredProcess[]> {
  const protocolOf = await protocols.load(
    query,
    rows.map((row) => row.protocolId),
  );
  return rows.map((row) => ({
    process: fromProcessRow(row, protocolOf(row.protocolId)),
    version: row.version,
  }));
}

function fromProcessRow(row: ProcessRow, protocol: Protocol): Process {
  const { protocolId: _protocolId, version: _version, ...process } = row;
  return {
    ...process,
    protocol,
    dueAt: fromTimestamp(row.dueAt),
    createdAt: Date.parse(row.createdAt),
    finishedAt: fromTimestamp(row.finishedAt),
    assignments: row.assignments.map((assignment) => ({
      ...assignment,
      holdUntil: fromTimestamp(assignment.holdUntil),
      createdAt: Date.parse(assignment.createdAt),
      settledAt: fromTimestamp(assignment.settledAt),
    })),
  };
}

export type Row = Record<string, unknown>;

/** The columns that can change once the row is made, with its id. */
export const toProcessUpdate = (process: Process, version: number): Row => ({
  id: process.id,
  status: process.status,
  outcome: process.outcome,
  inconclusiveReason: process.inconclusiveReason,
  nodes: process.nodes,
  version,
  wakeAt: toTimestamp(wakeAt(process)),
  finishedAt: toTimestamp(process.finishedAt),
});

export function toProcessRow(process: Process, version: number): Row {
  const { protocol, subject, assignments: _assignments, ...columns } = process;
  return {
    ...columns,
    ...toProcessUpdate(process, version),
    protocolId: protocol.id,
    protocolHash: protocol.contentHash,
    subjectId: subject.id,
    dueAt: toTimestamp(process.dueAt),
    createdAt: toTimestamp(process.createdAt),
  };
}

export const toAssignmentUpdate = (assignment: Assignment): Row => ({
  id: assignment.id,
  status: assignment.status,
  context: assignment.context,
  usage: assignment.usage,
  judgment: assignment.judgment,
  assistance: assignment.assistance,
  declineReason: assignment.declineReason,
  expiryCause: assignment.expiryCause,
  settledAt: toTimestamp(assignment.settledAt),
});

export const toAssignmentRow = (assignment: Assignment): Row => ({
  ...assignment,
  holdUntil: toTimestamp(assignment.holdUntil),
  createdAt: toTimestamp(assignment.createdAt),
  settledAt: toTimestamp(assignment.settledAt),
});
