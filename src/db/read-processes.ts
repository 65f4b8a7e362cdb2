/** Reads that take no lock. */
import type { Process } from "../engine/process.js";
import { type ProcessRow, processRows, toStoredProcesses } from "./process-rows.js";
import type { ProtocolCache } from "./protocols.js";
import { fromTimestamp, one, type Query, type Statement, statement } from "./sql.js";

const selecting = (name: string, condition: string) =>
  statement<{ rows: ProcessRow[] }>(name, `SELECT ${processRows(condition)} AS rows`);

export const BY_ID = selecting("processes_by_id", `p.id = ANY($1::text[])`);

export const BY_ASSIGNMENT = selecting(
  "processes_by_assignment",
  `p.id = ANY(ARRAY(SELECT "processId" FROM "ReviewAssignment" WHERE id = ANY($1::text[])))`,
);

export const BY_SUBJECT = selecting("processes_by_subject", `p."subjectId" = ANY($1::text[])`);

export const UNFINISHED_BY_SUBJECT = selecting(
  "unfinished_processes_by_subject",
  `p."subjectId" = ANY($1::text[]) AND p.status <> 'finished'`,
);

export async function readProcesses(
  query: Query,
  protocols: ProtocolCache,
  selection: Statement<{ rows: ProcessRow[] }>,
  keys: string[],
): Promise<Process[]> {
  const { rows } = await one(query(selection, keys));
  return (await toStoredProcesses(query, protocols, rows)).map(({ process }) => process);
}

const DUE = statement<{ ids: string[]; next: string | null }>(
  "due_processes",
  `SELECT to_json(ARRAY(
     SELECT id FROM "ReviewProcess" WHERE "wakeAt" <= $1::timestamptz ORDER BY "wakeAt" LIMIT $2::int
   )) AS ids,
   (SELECT to_json(min("wakeAt")) FROM "ReviewProcess" WHERE "wakeAt" > $1::timestamptz) AS next`,
);

/** The processes that need a step now, oldest first, and when the next one will. */
export async function dueProcesses(
  query: Query,
  now: number,
  limit: number,
): Promise<{ ids: string[]; next: number | null }> {
  const { ids, next } = await one(query(DUE, new Date(now).toISOString(), limit));
  return { ids, next: fromTimestamp(next) };
}
