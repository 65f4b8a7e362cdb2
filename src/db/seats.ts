/** Seats as rows, so that finding the most urgent ones costs the same under any backlog. */
import type { Process } from "../engine/process.js";
import { offerOf, runningHumanNodes, type Seat, type SeatOffer } from "../engine/seats.js";
import { type Query, type Statement, statement, toTimestamp } from "./sql.js";

export type SeatKey = Pick<Seat, "dueAt" | "priority" | "id">;

export interface SeatSearch {
  /** The caller's pools. */
  pools: string[];
  campaignId?: string;
  problemId?: string;
  /** False finds the nodes that the caller could claim if others did not hold every seat. */
  open: boolean;
  after?: SeatKey;
  most: number;
}

/** All that a claim needs to know of a seat. */
export type FoundSeat = Pick<Seat, keyof SeatKey | "processId" | "nodeId" | "openCount">;

export const START: SeatKey = { dueAt: 0, priority: 0, id: "" };

/** The order of urgency. Within one process, the database's collation may differ from it. */
export const isBefore = (a: SeatKey, b: SeatKey): boolean =>
  a.dueAt !== b.dueAt
    ? a.dueAt < b.dueAt
    : a.priority !== b.priority
      ? a.priority > b.priority
      : a.id < b.id;

/** Just before every seat of the process that is as urgent. */
export const keyBefore = ({ dueAt, priority, processId }: FoundSeat): SeatKey => ({
  dueAt,
  priority,
  id: processId,
});

/** A key as the columns that order the table. */
export const toSeatColumns = ({ dueAt, priority, id }: SeatKey) => ({
  dueAt: toTimestamp(dueAt),
  rank: -priority,
  id,
});

// The conditions on `pool` and `barredPools` are the engine's `admits`.
const finding = <Found>(name: string, item: string) =>
  statement<{ found: Found[] }>(
    name,
    `SELECT (
       SELECT coalesce(json_agg(${item}), '[]') FROM (
         SELECT seats.* FROM unnest(q.pools) AS pools (pool), LATERAL (
           SELECT s."dueAt", s.rank, s.id, s.details FROM "Seat" s
           WHERE s.pool = pools.pool AND s.open = q.open
             AND (s."dueAt", s.rank, s.id) > (q."dueAt", q.rank, q.id)
             AND NOT s."barredPools" && q.pools
             AND (q."campaignId" IS NULL OR s."campaignId" = q."campaignId")
             AND (q."problemId" IS NULL OR s."problemId" = q."problemId")
           ORDER BY s."dueAt", s.rank, s.id LIMIT q.most
         ) AS seats
         ORDER BY "dueAt", rank, id LIMIT q.most
       ) AS merged
     ) AS found
     FROM json_to_recordset($1::json) AS q (
       pools text[], open boolean, "campaignId" text, "problemId" text, most int,
       "dueAt" timestamptz, rank int, id text
     )`,
  );

const FIND = finding<Seat>("find_seats", "details");

const FIND_KEYS = finding<[string, number, string, number]>(
  "find_seat_keys",
  `json_build_array("dueAt", rank, id, details->'openCount')`,
);

async function search<Found>(
  query: Query,
  find: Statement<{ found: Found[] }>,
  searches: SeatSearch[],
): Promise<Found[][]> {
  if (searches.length === 0) return [];
  const rows = searches.map(({ after = START, ...search }) => ({
    ...search,
    ...toSeatColumns(after),
  }));
  return (await query(find, JSON.stringify(rows))).map(({ found }) => found);
}

/** For each search, its most urgent seats: earliest due first, then highest priority. */
export const findSeats = (query: Query, searches: SeatSearch[]): Promise<Seat[][]> =>
  search(query, FIND, searches);

/** The same seats, without what only a list shows. */
export async function findSeatKeys(query: Query, searches: SeatSearch[]): Promise<FoundSeat[][]> {
  return (await search(query, FIND_KEYS, searches)).map((keys) =>
    keys.map(([dueAt, rank, id, openCount]) => {
      const [processId = "", nodeId = ""] = id.split(".");
      return { dueAt: Date.parse(dueAt), priority: -rank, id, processId, nodeId, openCount };
    }),
  );
}

const offersOf = (process?: Process): SeatOffer[] =>
  process ? runningHumanNodes(process).map((node) => offerOf(process, node)) : [];

const isSameOffer = (a: SeatOffer, b: SeatOffer): boolean =>
  a.seat.id === b.seat.id &&
  a.seat.openCount === b.seat.openCount &&
  a.admission.barredPools.join() === b.admission.barredPools.join();

const toSeatRows = ({ seat, admission }: SeatOffer): object[] =>
  admission.pools.map((pool) => ({
    id: seat.id,
    pool,
    open: seat.openCount > 0,
    dueAt: toTimestamp(seat.dueAt),
    rank: -seat.priority,
    campaignId: seat.campaignId,
    problemId: seat.problemId,
    barredPools: admission.barredPools,
    details: seat,
  }));

/** The rows to write, and the seats to delete, when a process goes from one state to another. */
export function seatChanges(
  before: Process | undefined,
  after: Process,
): { rows: object[]; closedIds: string[] } {
  const [was, is] = [offersOf(before), offersOf(after)];
  return {
    rows: is.filter((offer) => !was.some((old) => isSameOffer(old, offer))).flatMap(toSeatRows),
    closedIds: was
      .map(({ seat }) => seat.id)
      .filter((id) => !is.some(({ seat }) => seat.id === id)),
  };
}

const REPRIORITIZE = statement(
  "reprioritize_seats",
  `UPDATE "Seat" SET rank = -$2::int, details = jsonb_set(details, '{priority}', to_jsonb($2::int))
   WHERE "problemId" = $1::text`,
);

export async function reprioritizeSeats(
  query: Query,
  problemId: string,
  priority: number,
): Promise<void> {
  await query(REPRIORITIZE, problemId, priority);
}
