import type { IncomingMessage } from "node:http";
import type { Plugin } from "graphql-yoga";
import { checkDeclaredSize, readBody } from "../body.js";

/**
 * Yoga's own limit pipes every body through a stream, which about doubles the cost of a request.
 * Node already holds a body to its Content-Length, so only one that has none needs counting.
 */
export const useBodyLimit = (): Plugin<object, { req?: IncomingMessage }> => ({
  onRequestParse({ serverContext: { req }, request, requestParser, setRequestParser, fetchAPI }) {
    if (!req || !requestParser) return;
    checkDeclaredSize(req);
    if (!req.headers["transfer-encoding"]) return;
    setRequestParser(async () => {
      const { url, method, headers } = request;
      return requestParser(
        new fetchAPI.Request(url, { method, headers, body: await readBody(req) }),
      );
    });
  },
});
