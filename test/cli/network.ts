/** What can stand between the command and its server. */
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A server for this test alone, to stand where a network or a proxy would. */
export async function standIn(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes requests on to `url`. `between` runs once the answer is in, and drops it by giving false. */
export const relay = (url: string, between: (request: string) => boolean | Promise<boolean>) =>
  standIn((request, response) => {
    void (async () => {
      const body = Buffer.concat(await request.toArray());
      const answer = await fetch(new URL(request.url!, url), {
        method: request.method,
        headers: {
          authorization: request.headers.authorization!,
          "content-type": "application/json",
        },
        body: body.length > 0 ? body : undefined,
      });
      const bytes = Buffer.from(await answer.arrayBuffer());
      if (!(await between(`${request.url} ${String(body)}`))) response.destroy();
      else response.writeHead(answer.status, [...answer.headers].flat()).end(bytes);
    })();
  });
