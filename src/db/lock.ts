/** Locks rows in one order (users, subjects, processes; each by id), then reads them. */
import type { ModelTable } from "../engine/language/models.js";
import { POOLS_OF_USER } from "./accounts.js";
import type { Clock } from "./clock.js";
import { FACTS_OF_SUBJECT, fromProcessRow, type ProcessRow, processRows } from "./process-rows.js";
import type { ProtocolCache } from "./protocols.js";
import { one, type Query, statement } from "./sql.js";
import { type LockedSubject, Workspace } from "./workspace.js";

export interface Locks {
  /** Holds still their memberships and their count of live claims. */
  reviewerIds?: string[];
  /** Keeps them from being edited or withdrawn. */
  subjectIds?: string[];
  processIds?: string[];
  /** Locks the process of each. */
  assignmentIds?: string[];
}

const PROCESS_IDS = `$3::text[] || ARRAY(SELECT "processId" FROM "ReviewAssignment" WHERE id = ANY($4::text[]))`;

const LOCK = statement(
  "lock",
  `SELECT
     (SELECT count(*) FROM (SELECT FROM "User" WHERE id = ANY($1::text[]) ORDER BY id FOR NO KEY UPDATE) AS u)::int
     + (SELECT count(*) FROM (SELECT FROM "Subject" WHERE id = ANY($2::text[]) ORDER BY id FOR SHARE) AS s)::int
     + (SELECT count(*) FROM (
         SELECT FROM "ReviewProcess" WHERE id = ANY(${PROCESS_IDS}) ORDER BY id FOR NO KEY UPDATE
       ) AS p)::int AS locked`,
);

interface Loaded {
  reviewers: { id: string; pools: string[]; claims: [id: string, holdUntil: string][] }[];
  subjects: LockedSubject[];
  processes: ProcessRow[];
}

// A statement of its own: the locking one cannot see what those it waited for have inserted.
const LOAD = statement<Loaded>(
  "load_locked",
  `SELECT (
     SELECT coalesce(json_agg(reviewer), '[]') FROM (
       SELECT u.id, ${POOLS_OF_USER} AS pools, ARRAY(
         SELECT json_build_array(id, "holdUntil") FROM "ReviewAssignment"
         WHERE "reviewerId" = u.id AND status = 'accepted'
       ) AS claims
       FROM "User" u WHERE u.id = ANY($1::text[])
     ) AS reviewer
   ) AS reviewers, (
     SELECT coalesce(json_agg(subject), '[]') FROM (
       SELECT ${FACTS_OF_SUBJECT} AS facts, s."withdrawnAt" IS NOT NULL AS withdrawn, ARRAY(
         SELECT json_build_object('uri', "resourceUri", 'withdrawn', "withdrawnAt" IS NOT NULL)
         FROM "Material" WHERE "subjectId" = s.id OR "problemRevisionId" = s."problemRevisionId"
         ORDER BY kind, id
       ) AS materials
       FROM "Subject" s WHERE s.id = ANY($2::text[])
     ) AS subject
   ) AS subjects,
   ${processRows(`p.id = ANY(${PROCESS_IDS})`)} AS processes`,
);

export async function lockAndLoad(
  query: Query,
  protocols: ProtocolCache,
  clock: Clock,
  models: ModelTable,
  locks: Locks[],
): Promise<Workspace> {
  const all = (kind: keyof Locks) => [...new Set(locks.flatMap((lock) => lock[kind] ?? []))];
  const ids = [all("reviewerIds"), all("subjectIds"), all("processIds"), all("assignmentIds")];
  const [, { reviewers, subjects, processes }] = await Promise.all([
    query(LOCK, ...ids),
    one(query(LOAD, ...ids)),
  ]);

  // Read after the lock, so that a hold which lapsed during the wait has lapsed.
  const now = clock.now();
  const protocolOf = await protocols.load(
    query,
    processes.map((row) => row.protocolId),
  );
  return new Workspace(now, models, {
    subjects,
    reviewers: reviewers.map(({ id, pools, claims }) => {
      const live = claims.filter(([, holdUntil]) => Date.parse(holdUntil) > now);
      return { id, pools, liveClaimIds: new Set(live.map(([claimId]) => claimId)) };
    }),
    processes: processes.map((row) => ({
      process: fromProcessRow(row, protocolOf(row.protocolId)),
      version: row.version,
    })),
  });
}
