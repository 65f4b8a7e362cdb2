import { createCoreClient } from "../../src/client/core";
import type { Document, RootField } from "../../src/client/documents";
import { ApiError } from "../../src/client/errors";
import type { ConnectionState } from "../../src/client/subscribe";
import { refresh } from "./cache";
import { currentToken } from "./session";
import { createStore } from "./store";

export { ApiError, type Document };

export const client = createCoreClient({ url: location.origin, token: currentToken });

export const request = <Result, Variables>(
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result> =>
  client.request<Result, unknown>(document as Document<Result, unknown>, variables);

export const connected = createStore(true);
const interrupted = new Set<AbortSignal>();

/** Follows a subscription until the function that it returns is called. */
export function follow<Result, Variables extends { after?: string | null }>(
  document: Document<Result, Variables>,
  variables: Variables,
  onEvent: (event: RootField<Result>) => void,
): () => void {
  const controller = new AbortController();
  const { signal } = controller;

  function onState(state: ConnectionState | "ended") {
    if (state === "reconnecting") interrupted.add(signal);
    // Events are replayed, but not every change has one.
    else if (state !== "connecting" && interrupted.delete(signal)) void refresh();
    connected.set(interrupted.size === 0);
  }

  async function listen(after: Variables["after"]): Promise<void> {
    try {
      const events = client.subscribe<Result, unknown>(
        document as Document<Result, unknown>,
        { ...variables, after },
        { signal, onState },
      );
      for await (const event of events) onEvent(event);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === "CURSOR_EXPIRED") {
        interrupted.add(signal);
        return listen(null);
      }
      // Access was lost, and the page's own queries will say how.
      void refresh();
    }
  }

  void listen(variables.after).finally(() => onState("ended"));
  return () => controller.abort();
}
