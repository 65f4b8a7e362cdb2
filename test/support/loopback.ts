import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

/** An HTTP server on a port of its own. */
export async function serveOnLoopback(listener: RequestListener) {
  // Only the client ends an idle connection. On a busy machine, Node's own five seconds can run out
  // with the next request already sent.
  const server = createServer({ keepAliveTimeout: 0 }, listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => server.close().closeAllConnections();
  return { server, port, url: `http://127.0.0.1:${port}`, close };
}
