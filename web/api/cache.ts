import { QueryClient, type QueryFilters } from "@tanstack/react-query";

const LIVE_PAUSE_MS = 500;

export const cache = new QueryClient({
  defaultOptions: {
    // The shell says when the connection is lost, and reads everything again once it is back.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export const SESSION = "session";

// A hidden tab waits until it is looked at.
const reread = (filters?: QueryFilters) =>
  cache.invalidateQueries({ ...filters, refetchType: document.hidden ? "none" : "active" });

/** Reads everything that is on the screen again. */
export const refresh = (): Promise<void> => reread();

let running = false;
let wanted = false;

/** Reads the page's own queries again, at most twice a second however many events come. */
export async function refreshSoon(): Promise<void> {
  wanted = true;
  if (running) return;
  running = true;
  while (wanted) {
    wanted = false;
    await Promise.all([
      reread({ predicate: ({ queryKey }) => queryKey[0] !== SESSION }),
      new Promise((resolve) => setTimeout(resolve, LIVE_PAUSE_MS)),
    ]);
  }
  running = false;
}
