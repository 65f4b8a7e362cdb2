import { randomUUID } from "node:crypto";
import WebSocket from "ws";
import { atEnd } from "./processes.js";

/** Speaks graphql-ws by hand, to cost the shared cores little. Resolves when the server has the subscription. */
export function subscribe(url, token, query, onEvent) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  atEnd(() => socket.terminate());
  const send = (message) => socket.send(JSON.stringify(message));
  return new Promise((resolve, reject) => {
    socket.on("error", reject);
    socket.on("open", () =>
      send({ type: "connection_init", payload: { authorization: `Bearer ${token}` } }),
    );
    socket.on("message", (data) => {
      const { type, id, payload } = JSON.parse(data);
      if (type === "error" || payload?.errors) throw new Error(JSON.stringify(payload));
      if (type === "connection_ack") {
        send({ type: "subscribe", id: randomUUID(), payload: { query } });
        send({ type: "subscribe", id: "ready", payload: { query: "{ eventCursor }" } });
      } else if (id === "ready") resolve();
      else if (type === "next") onEvent(Object.values(payload.data)[0]);
    });
  });
}

/** Counts calls. `reached(n)` resolves when there have been n more. */
export function counter() {
  let [left, done] = [0, undefined];
  return {
    count: () => --left === 0 && done(),
    reached: (more) => new Promise((resolve) => ([left, done] = [more, resolve])),
  };
}
