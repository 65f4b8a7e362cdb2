import type { Clock } from "../../src/db/clock.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A clock that moves only when it is told to. It starts on a Monday morning. */
export class TestClock implements Clock {
  private readonly timers = new Set<{ instant: number; callback: () => void }>();

  constructor(private time = Date.parse("2030-01-07T09:00:00Z")) {}

  now() {
    return this.time;
  }

  at(instant: number, callback: () => void) {
    const timer = { instant, callback };
    this.timers.add(timer);
    if (instant <= this.time) setImmediate(() => this.timers.delete(timer) && callback());
    return () => void this.timers.delete(timer);
  }

  advance(ms: number) {
    this.set(this.time + ms);
  }

  /** Moves the time and fires the timers that are due. */
  set(instant: number | string) {
    this.setSilently(instant);
    for (const timer of Array.from(this.timers)) {
      if (timer.instant <= this.time && this.timers.delete(timer)) timer.callback();
    }
  }

  /** Moves the time as if every timer were late. */
  setSilently(instant: number | string) {
    this.time = new Date(instant).getTime();
  }
}
