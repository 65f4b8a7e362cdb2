/** Gathers what jobs need from memory, and reads into it whatever it lacks. */
import type { Shared } from "./jobs.js";
import { load, type Locks } from "./lock.js";
import { type ProcessRow, processRows, toStoredProcesses } from "./process-rows.js";
import { type OpenSeat, type Read, SEATS_A_READ } from "./queues.js";
import { findSeatKeys, type FoundSeat, type SeatSearch, toSeatColumns } from "./seats.js";
import { one, type Query, statement } from "./sql.js";
import type { Loaded } from "./workspace.js";

export async function recallRows(
  query: Query,
  { memory, protocols }: Shared,
  ids: Required<Locks>,
): Promise<Loaded> {
  const { known, missing } = memory.recall(ids);
  if (Object.values(missing).every((some) => some.length === 0)) return known;
  const read = await load(query, protocols, missing);
  memory.learn(read, read.position);
  return {
    subjects: read.subjects,
    reviewers: [...known.reviewers, ...read.reviewers],
    processes: [...known.processes, ...read.processes],
  };
}

export async function recallSeats(
  query: Query,
  shared: Shared,
  searches: SeatSearch[],
): Promise<FoundSeat[][]> {
  const findAll = () => searches.map((search) => shared.memory.queues.find(search));
  let found = findAll();
  const reads = new Map(found.flatMap(({ reads }) => reads).map((read) => [read.pool, read]));
  if (reads.size > 0) {
    await readQueues(query, shared, [...reads.values()]);
    found = findAll();
  }
  // Their seats are far apart, or far from those of the others.
  const unanswered = searches.filter(
    (_, index) => found[index]?.seats.length === 0 && found[index].reads.length > 0,
  );
  const searched = await findSeatKeys(query, unanswered);
  return searches.map(
    (search, index) => searched[unanswered.indexOf(search)] ?? found[index]?.seats ?? [],
  );
}

// The processes of a queue that is being used up will be wanted next. Only those that nobody has
// touched are read ahead, since they are small.
const READ_QUEUES = statement<{ head: string; queues: OpenSeat[][]; processes: ProcessRow[] }>(
  "read_queues",
  `WITH reads AS (
     SELECT * FROM ROWS FROM (
       json_to_recordset($1::json) AS (pool text, continues boolean, "dueAt" timestamptz, rank int, id text)
     ) WITH ORDINALITY
   ), seats AS (
     SELECT q.ordinality, q.continues, s.* FROM reads q, LATERAL (
       SELECT s."dueAt", s.rank, s.id, s.details, s."barredPools" FROM "Seat" s
       WHERE s.pool = q.pool AND s.open AND (s."dueAt", s.rank, s.id) > (q."dueAt", q.rank, q.id)
       ORDER BY s."dueAt", s.rank, s.id LIMIT ${SEATS_A_READ}
     ) AS s
   )
   SELECT head::text, to_json(ARRAY(
     SELECT (
       SELECT coalesce(json_agg(json_build_object('seat', details, 'barredPools', "barredPools") ORDER BY "dueAt", rank, id), '[]')
       FROM seats WHERE ordinality = q.ordinality
     ) FROM reads q ORDER BY ordinality
   )) AS queues, ${processRows(
     `p.id = ANY(ARRAY(SELECT details->>'processId' FROM seats WHERE continues)) AND p.version = 1`,
   )} AS processes
   FROM "EventCounter" WHERE id = 1`,
);

async function readQueues(
  query: Query,
  { memory, protocols }: Shared,
  reads: Read[],
): Promise<void> {
  const asked = reads.map(({ after, ...read }) => ({ ...read, ...toSeatColumns(after) }));
  const { head, queues, processes: rows } = await one(query(READ_QUEUES, JSON.stringify(asked)));
  const processes = await toStoredProcesses(query, protocols, rows);
  if (Number(head) !== memory.position) return;
  memory.learn({ processes, reviewers: [] }, memory.position);
  for (const [index, read] of reads.entries()) memory.queues.learn(read, queues[index] ?? []);
}
