/** Time passing. A hold lapses at its instant, so a read that comes before the timer does its work. */
import { pruneEvents } from "../db/event-log.js";
import { dueProcesses } from "../db/read-processes.js";
import { DAY } from "../engine/durations.js";
import { type Process, wakeAt } from "../engine/process.js";
import type { App } from "./context.js";

const DUE_AT_ONCE = 256;

const tick = ({ store }: App, id: string): Promise<Process> =>
  store.submit({
    processIds: [id],
    run: (workspace) => workspace.step(id, { type: "tick" }).process,
  });

export async function upToDate(app: App, process: Process): Promise<Process> {
  return (wakeAt(process) ?? Infinity) <= app.clock.now() ? tick(app, process.id) : process;
}

/** Steps a batch of the processes that are due. Says how many, and when there is more to do. */
export async function stepDueProcesses(
  app: App,
): Promise<{ stepped: number; next: number | null }> {
  const now = app.clock.now();
  const { ids, next } = await dueProcesses(app.store.query, now, DUE_AT_ONCE);
  const results = await Promise.allSettled(ids.map((id) => tick(app, id)));
  const failures = results.filter((result) => result.status === "rejected");
  if (failures[0])
    app.log.error({ err: failures[0].reason, count: failures.length }, "timers failed");
  const stepped = ids.length - failures.length;
  return { stepped, next: stepped > 0 ? now : next };
}

export const pruneEventLog = ({ store, clock, settings }: App): Promise<void> =>
  pruneEvents(store.query, clock.now() - settings.eventRetentionDays * DAY);
