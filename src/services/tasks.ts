import { type LeasedTask, leaseTasks, pruneTasks } from "../db/tasks.js";
import type { App } from "./context.js";

/** The longest that a dead instance keeps a task from the others. */
export const LEASE_MS = 60_000;

const GIVEN_UP_KEPT_MS = 30 * 86_400_000;

/** The task is not done. With no `at` it is given up, and kept for an operator to see. */
export interface Retry {
  at: number | null;
  reason: string;
}

/** A task can be run more than once, so `run` must be safe to repeat. */
export interface TaskKind {
  kind: string;
  /** On one instance. */
  concurrency: number;
  /** `signal` aborts when the instance stops. An error is retried with back-off. */
  run(app: App, task: LeasedTask, signal: AbortSignal): Promise<Retry | void>;
}

/** One second, doubling with each attempt up to a ceiling. */
export const backOff = (attempts: number, ceilingMs: number): number =>
  Math.min(1000 * 2 ** (attempts - 1), ceilingMs);

export function lease({ store, clock }: App, { kind, concurrency }: TaskKind, running: string[]) {
  const now = clock.now();
  return leaseTasks(store.query, {
    kind,
    now,
    until: now + LEASE_MS,
    limit: concurrency - running.length,
    running,
  });
}

export async function runTask(
  app: App,
  kind: TaskKind,
  task: LeasedTask,
  signal: AbortSignal,
): Promise<void> {
  const { clock, log } = app;
  const tasks = app.store.prisma.task;
  const where = { kind: task.kind, key: task.key, attempts: task.attempts };

  let renewing: Promise<unknown> | undefined;
  let stopRenewing = clock.at(clock.now() + LEASE_MS / 3, function renew() {
    renewing = tasks
      .updateMany({ where, data: { runAt: new Date(clock.now() + LEASE_MS) } })
      .catch((err: unknown) => log.error({ err, task: task.kind }, "lease not renewed"));
    stopRenewing = clock.at(clock.now() + LEASE_MS / 3, renew);
  });
  const retry = await kind.run(app, task, signal).catch((err: unknown): Retry => {
    if (signal.aborted) return { at: clock.now(), reason: "The server was stopping." };
    log.error({ err, task: task.kind, key: task.key }, "task failed");
    return {
      at: clock.now() + backOff(task.attempts, LEASE_MS),
      reason: "An unexpected error, which the log has.",
    };
  });
  stopRenewing();
  await renewing;

  if (!retry) await tasks.deleteMany({ where });
  else
    await tasks.updateMany({
      where,
      data: { runAt: retry.at === null ? null : new Date(retry.at), lastError: retry.reason },
    });
}

export const sweepTasks = ({ store, clock }: App): Promise<void> =>
  pruneTasks(store.query, clock.now() - GIVEN_UP_KEPT_MS);
