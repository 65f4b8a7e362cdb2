import type { Feed } from "../db/feed.js";

/** What an instance has seen since it started. */
export interface Counters {
  /** Across all instances, since each reads the whole event log. */
  expiredHolds: number;
  hostedFailures: { call_failed: number; invalid_reply: number };
}

export function startCounters(feed: Feed): Counters {
  const counters = { expiredHolds: 0, hostedFailures: { call_failed: 0, invalid_reply: 0 } };
  feed.watchAll((event) => {
    if (event.type === "hold_expired") counters.expiredHolds++;
  });
  return counters;
}
