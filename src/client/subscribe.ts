/** A subscription that outlives its connections, with no gap or repeat. */
import { type RootField, rootField } from "./documents.js";
import { ApiError, isOutage } from "./errors.js";
import { type ClientOptions, credentialsOf, post } from "./http.js";
// Not on demand: a browser never tries again an import that failed, as one would in an outage.
import { resultsOf } from "./socket.js";

export type ConnectionState = "connecting" | "connected" | "reconnecting";

export interface SubscribeOptions {
  /** Ends the iteration, without an error. */
  signal?: AbortSignal;
  /** `reconnecting` comes after each failed attempt, with its cause. */
  onState?: (state: ConnectionState, cause?: ApiError) => void;
}

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10_000;

export async function* subscribe<Result>(
  options: ClientOptions,
  query: string,
  variables: { after?: string | null } = {},
  { signal, onState }: SubscribeOptions = {},
): AsyncGenerator<RootField<Result>, void> {
  if (!/\bafter\s*:\s*\$after\b/.test(query)) throw cannotResume("pass `after: $after`");
  const onConnected = () => onState?.("connected");
  let { after } = variables;
  let waitMs = FIRST_WAIT_MS;

  onState?.("connecting");
  while (!signal?.aborted) {
    const began = Date.now();
    const credentials = await credentialsOf(options);
    try {
      // Fixed before connecting, so that a drop before the first event loses nothing.
      after ??= rootField(
        await post<{ eventCursor: string }>(options, "{ eventCursor }", {}, { signal }),
      );
      const attempt = { url: options.url, credentials, query, signal, onConnected };
      for await (const result of resultsOf<Result>({
        ...attempt,
        variables: { ...variables, after },
      })) {
        if (signal?.aborted) return;
        const event = rootField<Result>(result);
        after = (event as { cursor?: string }).cursor;
        if (!after) throw cannotResume("select `cursor`");
        yield event;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof ApiError)) throw error;
      const renewed =
        error.code === "UNAUTHENTICATED" &&
        (await credentialsOf(options)).authorization !== credentials.authorization;
      if (!renewed && !isOutage(error)) throw error;
      onState?.("reconnecting", error);
    }
    if (Date.now() - began > LONGEST_WAIT_MS) waitMs = FIRST_WAIT_MS;
    // At random, so that a restarted server's clients do not all come back at once.
    await pause(waitMs * (0.5 + Math.random() / 2), signal);
    waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
  }
}

const cannotResume = (remedy: string) =>
  new ApiError(`To resume after a drop, the subscription must ${remedy}.`, "INVALID_INPUT");

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
    function end(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    }
  });
}
