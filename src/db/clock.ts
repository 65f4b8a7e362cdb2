/** The server's only source of time, in milliseconds since the epoch. */
export interface Clock {
  now(): number;
  /** Calls back at an instant, or at once if it has passed. Returns a function that cancels. */
  at(instant: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  at(instant, callback) {
    const timer = setTimeout(callback, Math.max(0, instant - Date.now()));
    return () => clearTimeout(timer);
  },
};
