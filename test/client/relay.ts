import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import type { Deployment } from "../support/deployment.js";

/** A network between a client and a deployment, at one address through restarts, that can fail. */
export async function relayTo(app: Deployment) {
  const sockets = new Set<Socket>();
  let open = true;
  const server = createServer((near) => {
    if (!open) return void near.destroy();
    const far = connect(Number(new URL(app.url()).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from
        .on("error", () => {})
        .on("close", () => to.end())
        .pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function cut(): void {
    open = false;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => {
    cut();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    mend: () => void (open = true),
    /** The open connections stay open, and carry nothing more. */
    silence: () => sockets.forEach((socket) => socket.unpipe()),
  };
}
