/** The two ways to commit a group of jobs: from memory if no one else has written, or under locks. */
import { isDeadlock, isLockTimeout } from "./errors.js";
import { appendEvents, type LogEntry, readEvents } from "./event-log.js";
import { type Job, type JobOutcome, runJobs, type Shared, type Source } from "./jobs.js";
import { lockAndLoad } from "./lock.js";
import { recallRows, recallSeats } from "./recall.js";
import { save, saveAt } from "./save.js";
import { findSeatKeys } from "./seats.js";
import { type Query, script, statement } from "./sql.js";

export interface Committed {
  outcomes: JobOutcome<unknown>[];
  entries: LogEntry[];
}

// A frozen instance must lose its places in the queues for locks. Otherwise each of its transactions
// would get the lock in turn, and hold it until its own idle timeout. A live one queues again.
export const LEAVE_QUEUES = "SET LOCAL lock_timeout = '5s'";

const BEGIN = script(`BEGIN; ${LEAVE_QUEUES}`);
const COMMIT = statement("commit", "COMMIT");

/** Writes with one statement. Null if it wrote nothing, since someone else has, or is about to. */
export async function commitFromMemory(
  query: Query,
  shared: Shared,
  jobs: Job<unknown>[],
): Promise<Committed | null> {
  const { memory } = shared;
  const { position } = memory;
  try {
    const { outcomes, workspace } = await runJobs(shared, jobs, {
      seats: (searches) => recallSeats(query, shared, searches),
      rows: (ids) => recallRows(query, shared, ids),
    });
    if (workspace.events.length === 0) {
      // A refusal rests on memory too.
      const { head } = await readEvents(query, position, 0);
      return head === position ? { outcomes, entries: [] } : null;
    }
    const entries = await saveAt(query, workspace, position);
    if (!entries) return null;
    memory.advance(workspace.changes(), position, position + entries.length);
    return { outcomes, entries };
  } catch (error) {
    if (isLockTimeout(error) || isDeadlock(error)) return null;
    throw error;
  }
}

/** Within a transaction, which holds the locks until it ends. */
export const underLocks = (query: Query, { protocols }: Shared): Source => ({
  seats: (searches) => findSeatKeys(query, searches),
  rows: (ids) => lockAndLoad(query, protocols, ids),
});

export async function commitUnderLocks(
  query: Query,
  shared: Shared,
  jobs: Job<unknown>[],
): Promise<Committed> {
  const [, { outcomes, workspace }] = await Promise.all([
    query(BEGIN),
    runJobs(shared, jobs, underLocks(query, shared)),
  ]);
  // After a statement that failed, COMMIT rolls back. One that cannot be built throws before it.
  const [, entries] = await Promise.all([
    save(query, workspace),
    appendEvents(query, workspace.events, workspace.now),
    query(COMMIT),
  ]);
  return { outcomes, entries };
}
