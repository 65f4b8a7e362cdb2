import type { SeedClock } from "./stage.js";

interface Timer {
  instant: number;
  callback: () => void;
  handle?: NodeJS.Timeout;
}

/** Runs at the real pace, from wherever it was last set. */
export class MovableClock implements SeedClock {
  private offset = 0;
  private readonly timers = new Set<Timer>();

  now(): number {
    return Date.now() + this.offset;
  }

  set(instant: number): void {
    this.offset = instant - Date.now();
    for (const timer of this.timers) this.arm(timer);
  }

  at(instant: number, callback: () => void): () => void {
    const timer: Timer = { instant, callback };
    this.timers.add(timer);
    this.arm(timer);
    return () => {
      this.timers.delete(timer);
      clearTimeout(timer.handle);
    };
  }

  private arm(timer: Timer): void {
    clearTimeout(timer.handle);
    const fire = () => this.timers.delete(timer) && timer.callback();
    timer.handle = setTimeout(fire, Math.max(0, timer.instant - this.now()));
  }
}
