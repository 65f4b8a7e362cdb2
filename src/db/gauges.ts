/** Figures for monitoring. Each reads a bounded number of rows, whatever the backlog. */
import { fromTimestamp, one, type Query, statement } from "./sql.js";

/** Rows of the Seat table. */
export const COUNTED_EXACTLY = 10_000;
const SAMPLED_PAGES = 1000;

// A seat's id begins with its process's, and those sort by age. A node has a row for each pool.
const OLDEST = statement<{ rows: number; seats: number; since: string | null }>(
  "oldest_open_seats",
  `WITH oldest AS (
     SELECT id, (details->>'openCount')::int AS seats FROM "Seat" WHERE open
     ORDER BY id LIMIT ${COUNTED_EXACTLY}
   )
   SELECT (SELECT count(*)::int FROM oldest) AS rows,
     (SELECT coalesce(sum(seats), 0)::int FROM (SELECT DISTINCT * FROM oldest) AS nodes) AS seats,
     (SELECT to_json("createdAt") FROM "ReviewProcess"
      WHERE id = (SELECT split_part(min(id), '.', 1) FROM oldest)) AS since`,
);

const ESTIMATE = statement<{ seats: number }>(
  "estimate_open_seats",
  `WITH sample AS (
     SELECT least(1, ${SAMPLED_PAGES}.0 * current_setting('block_size')::int
       / greatest(1, pg_relation_size('"Seat"'))) AS share
   )
   SELECT (coalesce(sum((details->>'openCount')::int), 0) / (SELECT share FROM sample))::int AS seats
   FROM "Seat" s TABLESAMPLE SYSTEM ((SELECT 100 * share FROM sample))
   WHERE open AND pool = (SELECT min(pool) FROM "Seat" WHERE id = s.id)`,
);

/** How many seats are open, and when the oldest review that has one began. */
export async function openSeats(query: Query): Promise<{ seats: number; since: number | null }> {
  const { rows, seats, since } = await one(query(OLDEST));
  const estimate = rows < COUNTED_EXACTLY ? 0 : (await one(query(ESTIMATE))).seats;
  return { seats: Math.max(seats, estimate), since: fromTimestamp(since) };
}

const EARLIEST_TASKS = statement<{ kind: string; runAt: string | null }>(
  "earliest_tasks",
  `SELECT kind, (SELECT to_json(min("runAt")) FROM "Task" WHERE kind = kinds.kind) AS "runAt"
   FROM unnest($1::text[]) AS kinds (kind)`,
);

/** When the first task of each kind is due, or was. */
export async function earliestTasks(query: Query, kinds: string[]) {
  const rows = await query(EARLIEST_TASKS, kinds);
  return rows.map(({ kind, runAt }) => ({ kind, runAt: fromTimestamp(runAt) }));
}
