/** Compares what callers were told with the tables, read directly once the servers have stopped. */
import { SEATS } from "./load.js";

const TABLES = {
  processes: `SELECT id, "subjectId" FROM "ReviewProcess" WHERE "invokedBy" IS NULL`,
  assignments: `
    SELECT id, status::text, judgment #>> '{response,verdict}' AS verdict
    FROM "ReviewAssignment" WHERE "reviewerId" IS NOT NULL`,
  records: `SELECT id FROM "RlhfRecord"`,
};

const BAD_SEATS = `
  SELECT "processId" FROM "ReviewAssignment" WHERE status IN ('pending', 'accepted', 'completed')
  GROUP BY "processId", "nodeId"
  HAVING count(*) > ${SEATS} OR count("reviewerId") > count(DISTINCT "reviewerId")`;

export async function* problemsIn(pool, { acknowledged }, streams) {
  for (const [table, sql] of Object.entries(TABLES)) {
    const stored = new Map((await pool.query(sql)).rows.map((row) => [row.id, row]));
    for (const [id, facts] of acknowledged[table]) {
      const row = stored.get(id);
      if (!row || Object.entries(facts).some(([key, value]) => row[key] !== value)) {
        yield `${id} was acknowledged as ${JSON.stringify(facts)}, but is ${JSON.stringify(row)}.`;
      }
      stored.delete(id);
    }
    // Every request was repeated until it was answered, so any other row was written twice.
    for (const id of stored.keys()) yield `${id} is stored, but nobody was told of it.`;
  }
  for (const { processId } of (await pool.query(BAD_SEATS)).rows) {
    yield `${processId} is over-filled, or seats someone twice.`;
  }

  const log = (await pool.query(`SELECT position::int, body FROM "Event" ORDER BY 1`)).rows;
  if (log.at(-1).position !== log.length) yield "The event log has a gap.";
  for (const { name, after, upTo = Infinity, cursors, isDue } of streams) {
    const due = log
      .filter(({ position, body }) => position > after && position <= upTo && isDue(body))
      .map(({ position }) => position);
    const at = [...due, undefined].findIndex((position, index) => cursors[index] !== position);
    if (at >= 0) yield `The stream of ${name} has ${cursors[at]} where ${due[at]} is due.`;
    if (due.length === 0) yield `The stream of ${name} was due nothing.`;
  }
}
