import { type Query, statement } from "./sql.js";

export interface Score {
  processId: string;
  value: number;
}

export interface Contest {
  protocolId: string;
  /** The place of the `threshold` node in the document. */
  nodeIndex: number;
  campaignId?: string;
  problemId?: string;
  /** Keeps to the processes that are public, or that this user submitted or sat on. */
  listedFor?: string;
}

// Values are compared as the decimals that were recorded, so no rounding can make or break a tie.
const SCORES = statement<Score>(
  "scores",
  `SELECT id AS "processId", to_json(value) AS value FROM (
     SELECT DISTINCT ON (p."subjectId") p.id,
       (p.nodes -> $2::int #>> '{reduction,value,value}')::numeric AS value
     FROM "ReviewProcess" p JOIN "Subject" s ON s.id = p."subjectId"
     WHERE p."protocolId" = $1 AND p.outcome IS NOT NULL AND s."withdrawnAt" IS NULL
       AND ($3::text IS NULL OR s."campaignId" = $3) AND ($4::text IS NULL OR s."problemId" = $4)
       AND ($5::text IS NULL OR s."submitterId" = $5
         OR s."campaignId" IN (SELECT id FROM "Campaign" WHERE public)
         OR p.id IN (SELECT "processId" FROM "ReviewAssignment" WHERE "reviewerId" = $5))
     ORDER BY p."subjectId", p.id DESC
   ) AS latest
   WHERE value IS NOT NULL AND ($6::numeric IS NULL OR value < $6 OR (value = $6 AND id > $7::text))
   ORDER BY latest.value DESC, id LIMIT $8::int`,
);

/** Each subject's score in its latest decided process: highest first, then oldest first. */
export const findScores = (
  query: Query,
  contest: Contest,
  after: Score | undefined,
  limit: number,
): Promise<Score[]> =>
  query(
    SCORES,
    contest.protocolId,
    contest.nodeIndex,
    contest.campaignId,
    contest.problemId,
    contest.listedFor,
    after?.value,
    after?.processId,
    limit,
  );
