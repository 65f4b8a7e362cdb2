/** A webhook endpoint on loopback. */
import { EventEmitter, on } from "node:events";
import type { ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { onTestFinished, vi } from "vitest";
import type { CreateWebhookEndpointInput } from "../../src/client/generated/graphql.js";
import type { Deployment } from "./deployment.js";
import { serveOnLoopback } from "./loopback.js";
import { ok } from "./scenes.js";

export const ALLOW_LOOPBACK = { EMPANEL_WEBHOOK_NETWORKS: "127.0.0.1/32" };

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
  response: ServerResponse;
}

/** It lasts for one test, and answers only when told to. */
export async function newReceiver(
  app: Deployment,
  { host = "127.0.0.1", ...input }: Partial<CreateWebhookEndpointInput> & { host?: string } = {},
) {
  const arrivals = new EventEmitter();
  const queue = on(arrivals, "request");
  let connections = 0;
  const { server, port, close } = await serveOnLoopback((request, response) => {
    void text(request).then((body) =>
      arrivals.emit("request", { path: request.url, headers: request.headers, body, response }),
    );
  });
  server.on("connection", () => connections++);
  const url = `http://${host}:${port}/hook`;
  const { endpoint, secret } = await ok(
    app.operator.createWebhookEndpoint({ input: { url, ...input } }),
  );
  onTestFinished(async () => {
    await app.operator.deleteWebhookEndpoint({ endpointId: endpoint.id });
    close();
  });

  const next = async (): Promise<Received> => (await queue.next()).value[0];

  /** Checks a request as a receiver would, at the deployment's time. */
  function verify({ body, headers }: Received, key = secret): any {
    const now = vi.spyOn(Date, "now").mockReturnValue(app.clock.now());
    try {
      return new Webhook(key).verify(body, headers);
    } finally {
      now.mockRestore();
    }
  }

  /** Answers the next request, and returns its verified message. */
  async function answer(status = 204, headers = {}) {
    const received = await next();
    received.response.writeHead(status, headers).end();
    return { ...verify(received), id: received.headers["webhook-id"] };
  }

  return {
    endpointId: endpoint.id,
    secret,
    url,
    port,
    next,
    verify,
    answer,
    connections: () => connections,
  };
}
