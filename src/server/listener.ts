/** The HTTP server's life: bound before anything else starts, and drained when it stops. */
import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream";
import { codesOf } from "../db/errors.js";
import { StartError } from "./settings.js";

const GRACE_MS = 10_000;

export interface Listener {
  server: Server;
  url: string;
  /** Requests that came earlier have been waiting for this. */
  serve(handler: RequestListener): void;
  /** Takes no more requests, and lets those under way finish. */
  close(): Promise<void>;
}

/** Not every response: a Set with that much turnover would keep them until a full collection. */
const streams = new Set<ServerResponse>();

/** Marks a response that stays open, so that a stop does not wait for it. */
export function markAsStream(response: ServerResponse): void {
  streams.add(response);
  finished(response, () => streams.delete(response));
}

export async function listen(host: string, port: number): Promise<Listener> {
  const early: Parameters<RequestListener>[] = [];
  let handler: RequestListener = (...exchange) => early.push(exchange);

  // An idle connection outlives a load balancer's minute, and a large upload has time to arrive.
  const server = createServer(
    { keepAliveTimeout: 75_000, requestTimeout: 1_800_000 },
    (request, response) => handler(request, response),
  );
  await once(server.listen({ host, port, backlog: 4096 }), "listening").catch((error: unknown) => {
    throw new StartError(`Cannot listen on ${host}:${port}: ${whyNot(error)}.`);
  });

  const address = server.address() as AddressInfo;
  return {
    server,
    url: `http://${address.family === "IPv6" ? `[${address.address}]` : address.address}:${address.port}`,
    serve(ready) {
      handler = ready;
      for (const exchange of early.splice(0)) ready(...exchange);
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      const sweep = setInterval(() => {
        // An event stream is cut, not completed, so that its client reconnects.
        for (const response of streams) {
          if (response.req.socket.localPort === address.port) response.destroy();
        }
        server.closeIdleConnections();
      }, 10);
      for (const [, response] of early) response.destroy();
      await closed;
      clearTimeout(deadline);
      clearInterval(sweep);
    },
  };
}

function whyNot(error: unknown): string {
  const [code] = codesOf(error);
  if (code === "EADDRINUSE") return "the port is in use; stop what uses it, or set PORT";
  if (code === "EACCES") return "this user may not use the port; set PORT";
  return `HOST is not an address of this machine (${code})`;
}
