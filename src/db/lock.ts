/** Locks rows in one order (users, subjects, processes, problems; each by id), then reads them. */
import { POOLS_OF_USER } from "./accounts.js";
import {
  FACTS_OF_SUBJECT,
  type ProcessRow,
  processRows,
  toStoredProcesses,
} from "./process-rows.js";
import type { ProtocolCache } from "./protocols.js";
import { one, type Query, statement } from "./sql.js";
import type { Loaded, LockedSubject } from "./workspace.js";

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

// A problem is locked because its priority is copied to the seats that are saved.
const LOCK = statement(
  "lock",
  `SELECT
     (SELECT count(*) FROM (SELECT FROM "User" WHERE id = ANY($1::text[]) ORDER BY id FOR NO KEY UPDATE) AS u)::int
     + (SELECT count(*) FROM (SELECT FROM "Subject" WHERE id = ANY($2::text[]) ORDER BY id FOR SHARE) AS s)::int
     + (SELECT count(*) FROM (
         SELECT FROM "ReviewProcess" WHERE id = ANY(${PROCESS_IDS}) ORDER BY id FOR NO KEY UPDATE
       ) AS p)::int
     + (SELECT count(*) FROM (
         SELECT FROM "Problem" WHERE id = ANY(ARRAY(
           SELECT "problemId" FROM "Subject" WHERE id = ANY(
             $2::text[] || ARRAY(SELECT "subjectId" FROM "ReviewProcess" WHERE id = ANY(${PROCESS_IDS}))
           )
         )) ORDER BY id FOR SHARE
       ) AS q)::int AS locked`,
);

interface LoadedRow {
  head: string;
  reviewers: { id: string; pools: string[]; claims: [id: string, holdUntil: string][] }[];
  subjects: LockedSubject[];
  processes: ProcessRow[];
}

// A statement of its own: the locking one cannot see what those it waited for have inserted.
const LOAD = statement<LoadedRow>(
  "load",
  `SELECT head::text, (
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
   ${processRows(`p.id = ANY(${PROCESS_IDS})`)} AS processes
   FROM "EventCounter" WHERE id = 1`,
);

export const allOf = (locks: Locks[]): Required<Locks> => {
  const all = (kind: keyof Locks) => [...new Set(locks.flatMap((lock) => lock[kind] ?? []))];
  return {
    reviewerIds: all("reviewerIds"),
    subjectIds: all("subjectIds"),
    processIds: all("processIds"),
    assignmentIds: all("assignmentIds"),
  };
};

const inOrder = (ids: Required<Locks>) => [
  ids.reviewerIds,
  ids.subjectIds,
  ids.processIds,
  ids.assignmentIds,
];

export async function lockAndLoad(
  query: Query,
  protocols: ProtocolCache,
  ids: Required<Locks>,
): Promise<Loaded> {
  const [, loaded] = await Promise.all([query(LOCK, ...inOrder(ids)), load(query, protocols, ids)]);
  return loaded;
}

/** Reads all of it from one snapshot, and says where the event log ended then. */
export async function load(
  query: Query,
  protocols: ProtocolCache,
  ids: Required<Locks>,
): Promise<Loaded & { position: number }> {
  const { head, reviewers, subjects, processes } = await one(query(LOAD, ...inOrder(ids)));
  return {
    position: Number(head),
    subjects,
    reviewers: reviewers.map(({ id, pools, claims }) => ({
      id,
      pools,
      holds: new Map(claims.map(([claimId, holdUntil]) => [claimId, Date.parse(holdUntil)])),
    })),
    processes: await toStoredProcesses(query, protocols, processes),
  };
}
