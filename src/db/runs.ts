/** Verification runs as rows. Lock order is subject, run, process. */
import { currentStage, type Run } from "../engine/run.js";
import { FACTS_OF_SUBJECT } from "./process-rows.js";
import type { SubjectFacts } from "../engine/process.js";
import { one, type Query, statement, toTimestamp } from "./sql.js";

/** A run, with what decides who may see it. */
export interface StoredRun extends Run {
  subject: SubjectFacts;
}

const millis = (column: string): string => `(extract(epoch FROM ${column}) * 1000)::bigint`;

const selection = (name: string, where: string) =>
  statement<{ runs: StoredRun[] }>(
    name,
    `SELECT coalesce(json_agg(run), '[]') AS runs FROM (
       SELECT r.id, r."subjectId", r.status, r.result, r.stages,
         ${millis('r."createdAt"')} AS "createdAt", ${millis('r."finishedAt"')} AS "finishedAt",
         json_build_object('id', c.id, 'stages', c.stages) AS contract, ${FACTS_OF_SUBJECT} AS subject
       FROM "VerificationRun" r
       JOIN "VerifierContract" c ON c.id = r."contractId"
       JOIN "Subject" s ON s.id = r."subjectId"
       WHERE ${where}
     ) AS run`,
  );

export const RUNS_BY_ID = selection("runs_by_id", "r.id = ANY($1::text[])");
export const RUNNING_BY_SUBJECT = selection(
  "running_runs_by_subject",
  `r."subjectId" = ANY($1::text[]) AND r.status = 'running'`,
);

export const readRuns = async (
  query: Query,
  selected: typeof RUNS_BY_ID,
  keys: string[],
): Promise<StoredRun[]> => (await one(query(selected, keys))).runs;

// The subquery runs first, so the subject is locked before the run.
const LOCK = statement(
  "lock_run",
  `SELECT 1 FROM "VerificationRun" WHERE id = $1::text AND "subjectId" = (
     SELECT id FROM "Subject"
     WHERE id = (SELECT "subjectId" FROM "VerificationRun" WHERE id = $1::text) FOR SHARE
   ) FOR NO KEY UPDATE`,
);

export async function lockRun(query: Query, id: string): Promise<StoredRun | undefined> {
  await query(LOCK, id);
  return (await readRuns(query, RUNS_BY_ID, [id]))[0];
}

const SAVE = statement(
  "save_run",
  `INSERT INTO "VerificationRun" SELECT * FROM json_populate_record(null::"VerificationRun", $1::json)
   ON CONFLICT (id) DO UPDATE SET status = EXCLUDED.status, result = EXCLUDED.result,
     stages = EXCLUDED.stages, deadline = EXCLUDED.deadline, "finishedAt" = EXCLUDED."finishedAt"`,
);

export async function saveRun(query: Query, run: Run): Promise<void> {
  const row = {
    ...run,
    contractId: run.contract.id,
    deadline: toTimestamp(currentStage(run)?.deadline ?? null),
    createdAt: toTimestamp(run.createdAt),
    finishedAt: toTimestamp(run.finishedAt),
  };
  await query(SAVE, JSON.stringify(row));
}
