import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Lets a query get under way, to be awaited after other work, which is when its failure is told.
 * The pool hands out a connection on the next tick, and only then is the query sent.
 */
export function sendAhead(rows: Promise<unknown>): Promise<void> {
  rows.catch(() => {});
  return nextTurn();
}
