import type { ModelTable } from "../engine/language/models.js";
import { Refusal } from "../engine/refusal.js";
import type { Bookmarks } from "./bookmarks.js";
import type { Clock } from "./clock.js";
import { allOf, type Locks } from "./lock.js";
import type { Memory } from "./memory.js";
import type { ProtocolCache } from "./protocols.js";
import type { FoundSeat, SeatSearch } from "./seats.js";
import { type Loaded, Workspace } from "./workspace.js";

/** A change to review processes: what to lock, and the steps to take. It may be run again. */
export interface Job<Result> extends Locks {
  /** Also locks the processes of the most urgent seats that match, and passes those to `run`. */
  search?: SeatSearch;
  /** Memory's `rightsVersion`, if its caller was signed in from there. */
  recalled?: number;
  /** Keeps its group from being decided from memory. */
  needsLocks?: boolean;
  run(workspace: Workspace, seats: FoundSeat[]): Result;
}

/** Nothing was done, since the caller was signed in from memory and their rights may have changed. */
export class UnconfirmedSignIn extends Error {}

export type JobOutcome<Result> = { result: Result } | { refusal: Refusal | UnconfirmedSignIn };

export interface Shared {
  protocols: ProtocolCache;
  bookmarks: Bookmarks;
  memory: Memory;
  clock: Clock;
  models: ModelTable;
}

/** Where jobs get what they need: from memory, or under locks. */
export interface Source {
  seats: (searches: SeatSearch[]) => Promise<FoundSeat[][]>;
  rows: (ids: Required<Locks>) => Promise<Loaded>;
}

/** Gathers what the jobs need, and runs each in turn. The caller saves the workspace. */
export async function runJobs<Result>(
  { bookmarks, memory, clock, models }: Shared,
  jobs: Job<Result>[],
  source: Source,
): Promise<{ outcomes: JobOutcome<Result>[]; workspace: Workspace }> {
  const found = await shareOutSeats(
    source,
    bookmarks,
    jobs.flatMap((job) => job.search ?? []),
  );
  const processIds = found.flat().map((seat) => seat.processId);
  const loaded = await source.rows(allOf([...jobs, { processIds }]));
  // The clock is read last, so that a hold which lapsed during a wait for a lock has lapsed.
  const workspace = new Workspace(clock.now(), models, loaded);
  const outcomes = jobs.map((job) => {
    const seats = (job.search && found.shift()) ?? [];
    const isOutdated = job.recalled !== undefined && job.recalled !== memory.rightsVersion;
    return isOutdated ? { refusal: new UnconfirmedSignIn() } : attempt(job, workspace, seats);
  });
  return { outcomes, workspace };
}

/** For each search, the seats that those before it will have left. Only these are locked. */
async function shareOutSeats(
  source: Source,
  bookmarks: Bookmarks,
  searches: SeatSearch[],
): Promise<FoundSeat[][]> {
  const wider = searches.map((search, earlier) => ({ ...search, most: search.most + earlier }));
  const found = await bookmarks.find(wider, source.seats);
  const taken = new Map<string, number>();
  const takenOf = (seat: FoundSeat) => taken.get(seat.id) ?? 0;

  return found.map((seats, index) => {
    const left = seats.filter((seat) => takenOf(seat) < seat.openCount);
    // An earlier job may yet be refused, so a seat that seems spoken for is better than none.
    const offered = (left.length > 0 ? left : seats).slice(0, searches[index]?.most);
    const [first] = offered;
    if (first) taken.set(first.id, takenOf(first) + 1);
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
