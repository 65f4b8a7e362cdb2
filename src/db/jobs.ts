import type { ModelTable } from "../engine/language/models.js";
import { Refusal } from "../engine/refusal.js";
import { seatId } from "../engine/seats.js";
import type { Bookmarks } from "./bookmarks.js";
import type { Clock } from "./clock.js";
import { lockAndLoad, type Locks } from "./lock.js";
import type { ProtocolCache } from "./protocols.js";
import { findSeatKeys, type FoundSeat, type SeatSearch } from "./seats.js";
import type { Query } from "./sql.js";
import type { Workspace } from "./workspace.js";

/** A change to review processes: what to lock, and the steps to take. It may be run again. */
export interface Job<Result> extends Locks {
  /** Also locks the processes of the most urgent seats that match, and passes those to `run`. */
  search?: SeatSearch;
  run(workspace: Workspace, seats: FoundSeat[]): Result;
}

export type JobOutcome<Result> = { result: Result } | { refusal: Refusal };

interface Shared {
  protocols: ProtocolCache;
  bookmarks: Bookmarks;
  clock: Clock;
  models: ModelTable;
}

/** Locks, loads, and runs each job in turn. The caller saves the workspace. */
export async function runJobs<Result>(
  query: Query,
  { protocols, bookmarks, clock, models }: Shared,
  jobs: Job<Result>[],
): Promise<{ outcomes: JobOutcome<Result>[]; workspace: Workspace }> {
  const found = await shareOutSeats(
    query,
    bookmarks,
    jobs.flatMap((job) => job.search ?? []),
  );
  const processIds = found.flat().map((seat) => seat.processId);

  const workspace = await lockAndLoad(query, protocols, clock, models, [...jobs, { processIds }]);
  const outcomes = jobs.map((job) => attempt(job, workspace, (job.search && found.shift()) ?? []));
  return { outcomes, workspace };
}

/** For each search, the seats that those before it will have left. Only these are locked. */
async function shareOutSeats(
  query: Query,
  bookmarks: Bookmarks,
  searches: SeatSearch[],
): Promise<FoundSeat[][]> {
  const wider = searches.map((search, earlier) => ({ ...search, most: search.most + earlier }));
  const found = await bookmarks.find(wider, (marked) => findSeatKeys(query, marked));
  const taken = new Map<string, number>();
  const takenOf = (seat: FoundSeat) => taken.get(seatId(seat.processId, seat.nodeId)) ?? 0;

  return found.map((seats, index) => {
    const left = seats.filter((seat) => takenOf(seat) < seat.openCount);
    // An earlier job may yet be refused, so a seat that seems spoken for is better than none.
    const offered = (left.length > 0 ? left : seats).slice(0, searches[index]?.most);
    const [first] = offered;
    if (first) taken.set(seatId(first.processId, first.nodeId), takenOf(first) + 1);
    return offered;
  });
}

function attempt<Result>(
  job: Job<Result>,
  workspace: Workspace,
  seats: FoundSeat[],
): JobOutcome<Result> {
  try {
    return { result: job.run(workspace, seats) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error };
    throw error;
  }
}
