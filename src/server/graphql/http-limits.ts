/** The limits that need an HTTP exchange. A socket applies the same ones to its messages. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream";
import type { Plugin } from "graphql-yoga";
import type { Context } from "../../services/context.js";
import { RequestError } from "../../services/errors.js";
import { checkOpeningSize, declaredSize, readBody } from "../body.js";
import { isLarge } from "../large-inputs.js";
import { MAX_QUERY_CHARACTERS } from "../limits.js";
import { markAsStream } from "../listener.js";

export interface Transport {
  req: IncomingMessage;
  res: ServerResponse;
}

/** Of the bodies that were read here. The rest are small. */
const sizes = new WeakMap<IncomingMessage, number>();

export const useHttpLimits = (): Plugin<Context & Transport, Transport> => ({
  // Yoga's own limit pipes every body through a stream, which about doubles the cost of a request.
  // Node already holds a body to its Content-Length, so a small one needs no counting.
  onRequestParse({
    serverContext: { req, res },
    request,
    requestParser,
    setRequestParser,
    fetchAPI,
  }) {
    if (!requestParser || req.method !== "POST") return;
    if (!req.headers["transfer-encoding"] && !isLarge(declaredSize(req))) return;
    setRequestParser(async () => {
      const { url, method, headers } = request;
      const body = await readBody(req, res);
      sizes.set(req, body.length);
      // A form's variables are percent-encoded, so their values were not counted.
      if (
        headers.get("content-type")?.includes("urlencoded") &&
        body.length > MAX_QUERY_CHARACTERS
      ) {
        const message = `A form can be at most ${MAX_QUERY_CHARACTERS} bytes. Send JSON.`;
        throw new RequestError("LIMIT_EXCEEDED", message);
      }
      return requestParser(new fetchAPI.Request(url, { method, headers, body: body.toString() }));
    });
  },
  onSubscribe({ args: { contextValue } }) {
    const { req, res, quotas, caller } = contextValue;
    checkOpeningSize(sizes.get(req) ?? 0);
    finished(res, quotas.connections.take(caller));
    markAsStream(res);
  },
});
