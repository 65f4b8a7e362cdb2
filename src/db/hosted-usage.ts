import type { Usage } from "../engine/process.js";
import { one, type Query, statement, toTimestamp } from "./sql.js";

export interface ModelUsage extends Usage {
  model: string;
}

const sum = (field: keyof Usage): string => `sum((usage->>'${field}')::bigint) AS ${field}`;

const USAGE = statement<{ models: ModelUsage[] }>(
  "hosted_usage",
  `SELECT coalesce(json_agg(totals ORDER BY model), '[]') AS models FROM (
     SELECT agent->>'model' AS model, ${sum("calls")}, ${sum("input_tokens")}, ${sum("output_tokens")},
       ${sum("cache_creation_input_tokens")}, ${sum("cache_read_input_tokens")}
     FROM "ReviewAssignment"
     WHERE usage IS NOT NULL AND "createdAt" >= coalesce($1::timestamptz, '-infinity')
     GROUP BY 1
   ) AS totals`,
);

export const usageByModel = async (query: Query, since: number | null): Promise<ModelUsage[]> =>
  (await one(query(USAGE, toTimestamp(since)))).models;
