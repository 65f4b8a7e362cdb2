/** The head of each queue of work, so that looking for stalls costs the same under any backlog. */
import { EVERYONE } from "../engine/eligibility.js";
import type { Seat } from "../engine/seats.js";
import { POOLS_OF_USER } from "./accounts.js";
import { one, type Query, statement, toTimestamp } from "./sql.js";
import { HOSTED_REVIEW } from "./tasks.js";

export interface Heads<Item> {
  items: Item[];
  /** A queue was at least as long as the depth. */
  partial: boolean;
}

/** `eligibleCount` stops at `openCount`. */
export type StaffedSeat = Seat & { eligibleCount: number };

// `pools` hops along the index from one pool to the next. A node has several pools only when it
// names users, so nobody is counted twice. The condition on `barredPools` is the engine's `admits`.
const SEATS = statement<Heads<StaffedSeat>>(
  "staffed_seats",
  `WITH RECURSIVE pools (pool) AS (
     SELECT min(pool) FROM "Seat"
     UNION ALL
     SELECT (SELECT min(pool) FROM "Seat" WHERE pool > pools.pool) FROM pools WHERE pool IS NOT NULL
   ), heads AS (
     SELECT head.* FROM pools, LATERAL (
       SELECT id, pool, "barredPools", details FROM "Seat" WHERE pool = pools.pool AND open
       ORDER BY "dueAt", rank, id LIMIT $1::int
     ) AS head
   )
   SELECT EXISTS (SELECT FROM heads GROUP BY pool HAVING count(*) = $1::int) AS partial, (
     SELECT coalesce(json_agg(details || jsonb_build_object('eligibleCount', (
       SELECT count(*) FROM (
         SELECT FROM "Seat" admitted, LATERAL (
           SELECT id FROM "User" WHERE admitted.pool = '${EVERYONE}'
           UNION ALL SELECT admitted.pool
           UNION ALL SELECT "userId" FROM "Membership" WHERE "organizationId" = admitted.pool
           UNION ALL SELECT "userId" FROM "CampaignReviewer" WHERE "campaignId" = admitted.pool
         ) AS member (id), LATERAL (
           SELECT ${POOLS_OF_USER} AS pools FROM "User" u WHERE u.id = member.id OFFSET 0
         ) AS person
         WHERE admitted.id = s.id AND person.pools <> '{}' AND NOT person.pools && s."barredPools"
         LIMIT (s.details->>'openCount')::int
       ) AS eligible
     ))), '[]')
     FROM (SELECT DISTINCT ON (id) * FROM heads) AS s
   ) AS items`,
);

/** The most urgent open seats of each pool, with how many users could claim each. */
export const staffedSeats = (query: Query, depth: number): Promise<Heads<StaffedSeat>> =>
  one(query(SEATS, depth));

const HOSTED = statement<{ id: string }>(
  "held_up_assignments",
  `SELECT key AS id FROM "Task"
   WHERE kind = '${HOSTED_REVIEW}' AND "runAt" > CASE WHEN $2::boolean THEN $1::timestamptz ELSE '-infinity' END
     AND ("runAt" <= $1::timestamptz OR "lastError" IS NOT NULL OR attempts = 0)
     AND (SELECT status FROM "ReviewAssignment" WHERE id = key) = 'pending'
   ORDER BY "runAt" LIMIT $3::int`,
);

/** The hosted assignments that are backing off and, if nothing can call them, those that are due. */
export async function heldUpAssignments(
  query: Query,
  { now, canInvoke }: { now: number; canInvoke: boolean },
  depth: number,
): Promise<Heads<string>> {
  const rows = await query(HOSTED, toTimestamp(now), canInvoke, depth);
  return { items: rows.map(({ id }) => id), partial: rows.length === depth };
}
