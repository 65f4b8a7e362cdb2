/** Connections without a client library, for tests of when they open and how they end. */
import { once } from "node:events";
import { onTestFinished } from "vitest";
import WebSocket from "ws";
import type { Actor } from "./deployment.js";

/** `first` is the answer to `connection_init`. An answer is a message, or `{ closed, reason }`. */
export async function openSocket(url: string, token: string | undefined, extra = {}) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const closing = once(socket, "close").then(([closed, reason]) => ({
    closed,
    reason: String(reason),
  }));

  function send(text: string, id?: string): Promise<any> {
    socket.send(text);
    const answer = new Promise((resolve) =>
      socket.on("message", (data: Buffer) => {
        const message = JSON.parse(data.toString());
        if (message.id === id) resolve(message);
      }),
    );
    return Promise.race([answer, closing]);
  }

  let ids = 0;
  /** The payload is an object, or its JSON. */
  const ask = (payload: object | string, id = String(++ids)) =>
    send(
      `{"type":"subscribe","id":"${id}","payload":${typeof payload === "string" ? payload : JSON.stringify(payload)}}`,
      id,
    );
  const payload = { authorization: token && `Bearer ${token}`, ...extra };
  return { socket, ask, first: await send(JSON.stringify({ type: "connection_init", payload })) };
}

function post(actor: Actor, path: string, headers: object, body: object) {
  const leaving = new AbortController();
  const response = actor.fetch(path, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
    signal: leaving.signal,
  });
  // This also keeps the response alive: `fetch` closes the stream of one that is garbage collected.
  onTestFinished(() => response.then(() => leaving.abort()));
  return response;
}

export const openEventStream = (
  actor: Actor,
  query = "subscription { holdExpired { cursor } }",
  variables = {},
) => post(actor, "/graphql", { accept: "text/event-stream" }, { query, variables });

export function listenOverMcp(actor: Actor) {
  const [method, revision] = ["subscriptions/listen", "2026-07-28"];
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = {
    accept: "application/json, text/event-stream",
    "mcp-method": method,
    "mcp-protocol-version": revision,
  };
  const params = { _meta, notifications: { toolsListChanged: true } };
  return post(actor, "/mcp", headers, { jsonrpc: "2.0", id: 1, method, params });
}
