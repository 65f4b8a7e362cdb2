import { POOLS_OF_USER } from "./accounts.js";
import { one, type Query, statement } from "./sql.js";

export interface PoolSize {
  size: number;
  /** The most of them that belong to any one organization. */
  largestOrganization: number;
}

const MEASURE = statement<PoolSize>(
  "measure_pools",
  `WITH admitted AS (SELECT u.id FROM "User" u WHERE (${POOLS_OF_USER}) && $1::text[])
   SELECT (SELECT count(*)::int FROM admitted) AS size, coalesce((
     SELECT count(*)::int FROM "Membership" JOIN admitted ON admitted.id = "userId"
     GROUP BY "organizationId" ORDER BY 1 DESC LIMIT 1
   ), 0) AS "largestOrganization"`,
);

/** How many users are in any of the pools. */
export const measurePools = (query: Query, pools: string[]): Promise<PoolSize> =>
  one(query(MEASURE, pools));
