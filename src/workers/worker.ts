import type { App } from "../services/context.js";

export interface Worker {
  /** Brings the next round forward to now. */
  wake: () => void;
  /** Resolves when the round under way has ended. */
  stop(): Promise<void>;
}

/** Runs `round` now, and again at the instant that it returns, or after `everyMs` if that is sooner. */
export function startWorker(
  { clock, log }: App,
  name: string,
  everyMs: number,
  round: () => Promise<number | null | void>,
): Worker {
  let stopped = false;
  let woken = false;
  let running: Promise<void>;
  let cancel: (() => void) | undefined;

  async function run(): Promise<void> {
    const latest = clock.now() + everyMs;
    const wanted = await round().catch((err: unknown) =>
      log.error({ err, worker: name }, "worker failed"),
    );
    if (stopped) return;
    cancel = clock.at(woken ? 0 : Math.min(wanted ?? latest, latest), start);
  }

  function start(): void {
    woken = false;
    cancel = undefined;
    running = run();
  }

  start();
  return {
    wake() {
      if (woken || stopped) return;
      woken = true;
      if (!cancel) return;
      cancel();
      start();
    },
    stop() {
      stopped = true;
      cancel?.();
      return running;
    },
  };
}
