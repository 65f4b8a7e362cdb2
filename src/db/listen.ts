import { setTimeout as delay } from "node:timers/promises";
import type pg from "pg";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5_000;

/**
 * Keeps a connection of its own listening on a channel until stopped. `listening` resolves at the
 * first success, or at the stop if that comes first.
 */
export function listen(
  createClient: () => pg.Client,
  channel: string,
  onNotify: (payload?: string) => void,
  onError: (error: unknown) => void,
): { listening: Promise<void>; stop: () => Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  let retryMs = FIRST_RETRY_MS;
  let client: pg.Client;

  // A throw inside pg's parser would be an uncaught exception.
  function notify(payload?: string): void {
    try {
      onNotify(payload);
    } catch (error) {
      onError(error);
    }
  }

  async function listenUntilLost(onListening: () => void): Promise<void> {
    client = createClient();
    const lost = new Promise<never>((_, reject) => client.on("error", reject).on("end", reject));
    client.on("notification", ({ payload }) => notify(payload ?? ""));
    await Promise.race([client.connect(), lost]);
    await client.query(`LISTEN ${client.escapeIdentifier(channel)}`);
    retryMs = FIRST_RETRY_MS;
    notify();
    onListening();
    await lost;
  }

  async function keepListening(onListening: () => void): Promise<void> {
    while (!signal.aborted) {
      await listenUntilLost(onListening).catch((error: unknown) => {
        if (!signal.aborted) onError(error);
      });
      client.connection.stream.destroy();
      await delay(retryMs, undefined, { signal }).catch(() => {});
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    }
  }

  let stopped: Promise<void>;
  const listening = new Promise<void>((resolve) => {
    stopped = keepListening(resolve).finally(resolve);
  });
  return {
    listening,
    stop() {
      stopping.abort();
      // Not `end`, which waits for an answer that a lost server never gives.
      client.connection.stream.destroy();
      return stopped;
    },
  };
}
