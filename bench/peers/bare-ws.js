// Not a GraphQL server: only the writes that any server must make, as a floor for the others.
import { createServer } from "node:http";
import { WebSocketServer } from "ws";
import { seatEvent } from "./seat-event.js";

const subscribers = new Map();
const next = (id, payload) => `{"id":"${id}","type":"next","payload":${payload}}`;

const server = createServer((_request, response) => {
  const payload = JSON.stringify({ data: { seatEvents: seatEvent() } });
  for (const [socket, id] of subscribers) socket.send(next(id, payload));
  response.end("{}");
});
new WebSocketServer({ server }).on("connection", (socket) =>
  socket.on("message", (data) => {
    const { type, id } = JSON.parse(data);
    if (type === "connection_init") socket.send('{"type":"connection_ack"}');
    else if (id === "ready") socket.send(next(id, "{}"));
    else subscribers.set(socket, id);
  }),
);
server.listen(0, "127.0.0.1", () =>
  console.log(`ready at http://127.0.0.1:${server.address().port}`),
);
