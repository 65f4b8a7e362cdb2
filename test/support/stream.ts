import { createClient as createSseClient } from "graphql-sse";
import { createClient as createWsClient } from "graphql-ws";
import WebSocket from "ws";
import { ApiError } from "../../src/client/client.js";
import type { TypedDocumentString } from "../../src/client/generated/graphql.js";

export type Transport = "ws" | "sse";

export function connect(url: string, token: string | undefined, transport: Transport = "ws") {
  const credentials: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return transport === "sse"
    ? createSseClient({ url: `${url}/graphql`, headers: credentials, retryAttempts: 0 })
    : createWsClient({
        url: `${url.replace("http", "ws")}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: credentials,
        retryAttempts: 0,
      });
}

/** One subscription on a connection of its own. A GraphQL error is thrown as an `ApiError`. */
export function openStream<Result, Variables>(
  connection: ReturnType<typeof connect>,
  document: TypedDocumentString<Result, Variables>,
  variables: object,
) {
  type Event = Result[keyof Result];
  const results = connection.iterate({ query: String(document), variables: { ...variables } });

  async function next(): Promise<Event> {
    const { done, value } = await results.next().catch((errors: unknown) => {
      if (Array.isArray(errors)) return { done: false, value: { errors } };
      throw errors;
    });
    if (done) throw new Error("The subscription ended.");
    if (value.errors) throw new ApiError(value.errors[0].message, value.errors[0].extensions?.code);
    return Object.values(value.data)[0] as Event;
  }

  /** The events up to and including the first that matches. */
  async function until(matches: (event: Event) => boolean): Promise<Event[]> {
    const events = [await next()];
    while (!matches(events.at(-1)!)) events.push(await next());
    return events;
  }

  async function take(count: number): Promise<Event[]> {
    return until(() => --count === 0);
  }

  return {
    next,
    until,
    take,
    close: () => Promise.resolve(connection.dispose()).catch(() => {}),
  };
}
