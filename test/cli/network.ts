/** What can stand between the command and its server. */
import type { RequestListener } from "node:http";
import { onTestFinished } from "vitest";
import { serveOnLoopback } from "../support/loopback.js";

/** A server for this test alone, to stand where a network or a proxy would. */
export async function standIn(listener: RequestListener): Promise<string> {
  const { url, close } = await serveOnLoopback(listener);
  onTestFinished(close);
  return url;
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
