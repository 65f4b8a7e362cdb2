import { pipeline } from "node:stream/promises";
import contentDisposition from "content-disposition";
import { refuse } from "../engine/refusal.js";
import { exportRecords } from "../services/rlhf/export.js";
import type { Route } from "./route.js";

export const exportRoute: Route = {
  method: "GET",
  path: "/api/programs/:slug/export",
  async handle({ context, request, response, params, query }) {
    // Only the last chunk of a chunked body tells a whole export from one that broke off.
    if (request.httpVersion === "1.0") {
      const advice = "Behind nginx, set proxy_http_version 1.1.";
      refuse("INVALID_INPUT", `An export needs HTTP/1.1, which marks its end. ${advice}`);
    }
    const input = { ...query, program: params.slug ?? "", mapping: parseMapping(query.mapping) };
    const { cursor, mediaType, filename, bytes } = await exportRecords(context, input);
    response.writeHead(200, {
      "content-type": mediaType,
      "content-disposition": contentDisposition(filename),
      "cache-control": "private, no-store",
      "x-content-type-options": "nosniff",
      "empanel-cursor": cursor,
    });
    await pipeline(bytes, response);
  },
};

function parseMapping(text: unknown) {
  try {
    return text === undefined ? undefined : JSON.parse(text as string);
  } catch {
    return refuse("INVALID_INPUT", "mapping: Expected a mapping as JSON.", "/mapping");
  }
}
