/** One subscription on one WebSocket, until either ends. */
import { CloseCode, createClient } from "graphql-ws/client";
import WebSocket from "isomorphic-ws";
import { ApiError, dataOf, type Reply, unreachable } from "./errors.js";

const PING_EVERY_MS = 15_000;
const ANSWER_WITHIN_MS = 15_000;
const MESSAGE_TOO_BIG = 1009;
const TOO_MANY_REQUESTS = 4429;

interface Attempt {
  url: string;
  credentials: { authorization?: string };
  query: string;
  variables: Record<string, unknown>;
  signal: AbortSignal | undefined;
  onConnected: () => void;
}

export async function* resultsOf<Result>(attempt: Attempt): AsyncGenerator<Result> {
  const { url, query, variables, signal } = attempt;
  signal?.throwIfAborted();
  const connection = createClient({
    url: new URL("/graphql", url).href.replace(/^http/, "ws"),
    webSocketImpl: WebSocket,
    connectionParams: attempt.credentials,
    // Its own retries would subscribe again with the first cursor.
    retryAttempts: 0,
    keepAlive: PING_EVERY_MS,
  });
  const results = connection.iterate({ query, variables });
  const interrupt = () => void results.throw?.(unreachable(url));

  // A connection that a network drops in silence never closes by itself.
  let deadline = setTimeout(interrupt, ANSWER_WITHIN_MS);
  const listeners = [
    connection.on("connected", attempt.onConnected),
    connection.on("message", () => clearTimeout(deadline)),
    connection.on("ping", (received) => {
      if (!received) deadline = setTimeout(interrupt, ANSWER_WITHIN_MS);
    }),
  ];
  signal?.addEventListener("abort", interrupt);

  try {
    for await (const result of results) yield dataOf(result as Reply<Result>);
  } catch (error) {
    throw failureOf(url, error);
  } finally {
    clearTimeout(deadline);
    for (const unlisten of listeners) unlisten();
    signal?.removeEventListener("abort", interrupt);
    Promise.resolve(connection.dispose()).catch(() => {});
  }
  // Only a server that is stopping completes a subscription.
  throw unreachable(url);
}

/** graphql-ws throws the server's errors as an array, or else the socket's last event. */
function failureOf(url: string, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (Array.isArray(error)) return new ApiError(error[0].message, error[0].extensions?.code);
  switch ((error as { code?: number }).code) {
    case CloseCode.Forbidden:
      return new ApiError(
        "The token is unknown, revoked or expired, or its user is disabled.",
        "UNAUTHENTICATED",
      );
    case MESSAGE_TOO_BIG:
      return new ApiError("The subscription is larger than the server takes.", "LIMIT_EXCEEDED");
    case TOO_MANY_REQUESTS:
      return new ApiError((error as { reason: string }).reason, "TOO_MANY_REQUESTS");
    default:
      return unreachable(url, error);
  }
}
