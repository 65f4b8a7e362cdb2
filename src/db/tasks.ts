/** Tasks: committed with the change that causes them, leased by one instance, run outside any transaction. */
import type { Json } from "../engine/json.js";
import { fromTimestamp, one, type Query, statement, toTimestamp } from "./sql.js";
import { WEBHOOK } from "./webhook-messages.js";

/** A process has finished, and whatever invoked it must go on. Its key is the process's id. */
export const FOLLOW_UP = "follow_up";

/** A hosted reviewer is to be called. Its key is the pending assignment's id. */
export const HOSTED_REVIEW = "hosted_review";

export interface NewTask {
  kind: string;
  key: string;
  runAt: number;
  payload?: Json;
}

export interface LeasedTask {
  kind: string;
  key: string;
  payload: Json;
  /** Counting this one. It also tells this lease from a later one. */
  attempts: number;
}

export const toTaskRow = (task: NewTask) => ({ ...task, runAt: new Date(task.runAt), attempts: 0 });

const LEASE = statement<{ tasks: LeasedTask[]; next: string | null }>(
  "lease_tasks",
  `WITH leased AS (
     UPDATE "Task" SET "runAt" = $3::timestamptz, attempts = attempts + 1
     WHERE kind = $1::text AND key = ANY(ARRAY(
       SELECT key FROM "Task" WHERE kind = $1::text AND "runAt" <= $2::timestamptz AND key <> ALL($5::text[])
       ORDER BY "runAt" LIMIT $4::int FOR UPDATE SKIP LOCKED
     ))
     RETURNING kind, key, payload, attempts
   )
   SELECT (SELECT coalesce(json_agg(leased), '[]') FROM leased) AS tasks,
     (SELECT to_json(min("runAt")) FROM "Task" WHERE kind = $1::text AND "runAt" > $2::timestamptz) AS next`,
);

interface Lease {
  kind: string;
  now: number;
  until: number;
  limit: number;
  /** Keys that this instance is still running. */
  running: string[];
}

/** Leases the tasks that are due, and says when the next one will be. */
export async function leaseTasks(
  query: Query,
  { kind, now, until, limit, running }: Lease,
): Promise<{ tasks: LeasedTask[]; next: number | null }> {
  const { tasks, next } = await one(
    query(LEASE, kind, toTimestamp(now), toTimestamp(until), limit, running),
  );
  return { tasks, next: fromTimestamp(next) };
}

// A worker drops a hosted task that has nothing left to do, but without a key there is no worker.
const PRUNE = statement(
  "prune_tasks",
  `DELETE FROM "Task"
   WHERE (kind = '${HOSTED_REVIEW}' AND (SELECT status FROM "ReviewAssignment" WHERE id = key) <> 'pending')
     OR (kind = '${WEBHOOK}' AND "runAt" IS NULL AND (payload->>'occurredAt')::float8 < $1::float8)`,
);

/** Deletes the tasks that will never run. A failed delivery goes if its event was before an instant. */
export async function pruneTasks(query: Query, before: number): Promise<void> {
  await query(PRUNE, before);
}
