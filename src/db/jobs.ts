import type { ModelTable } from "../engine/language/models.js";
import { Refusal } from "../engine/refusal.js";
import type { Seat } from "../engine/seats.js";
import type { Clock } from "./clock.js";
import type { LogEvent } from "./event-log.js";
import { lockAndLoad, type Locks } from "./lock.js";
import type { ProtocolCache } from "./protocols.js";
import { save } from "./save.js";
import { findSeats, type SeatSearch } from "./seats.js";
import type { Query } from "./sql.js";
import type { Workspace } from "./workspace.js";

/** A change to review processes: what to lock, and the steps to take. It may be run again. */
export interface Job<Result> extends Locks {
  /** Also locks the processes of the most urgent seats that match, and passes those to `run`. */
  search?: SeatSearch;
  /** How many seats to find beyond one for each searching job in the batch. */
  spareSeats?: number;
  run(workspace: Workspace, seats: Seat[]): Result;
}

export type JobOutcome<Result> = { result: Result } | { refusal: Refusal };

/** Locks, loads, runs each job in turn, and writes once. The caller appends the events and commits. */
export async function runJobs<Result>(
  query: Query,
  { protocols, clock, models }: { protocols: ProtocolCache; clock: Clock; models: ModelTable },
  jobs: Job<Result>[],
): Promise<{ outcomes: JobOutcome<Result>[]; events: LogEvent[] }> {
  const searches = jobs.flatMap((job) => job.search ?? []);
  const spare = Math.max(...jobs.map((job) => job.spareSeats ?? 0));
  const found = await findSeats(query, searches, searches.length + spare);
  const processIds = found.flat().map((seat) => seat.processId);

  const workspace = await lockAndLoad(query, protocols, clock, models, [...jobs, { processIds }]);
  const outcomes = jobs.map((job) => attempt(job, workspace, (job.search && found.shift()) ?? []));
  await save(query, workspace);
  return { outcomes, events: workspace.events };
}

function attempt<Result>(
  job: Job<Result>,
  workspace: Workspace,
  seats: Seat[],
): JobOutcome<Result> {
  try {
    return { result: job.run(workspace, seats) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error };
    throw error;
  }
}
