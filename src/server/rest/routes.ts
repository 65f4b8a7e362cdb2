import { isJsonObject } from "../../engine/json.js";
import { refuse } from "../../engine/refusal.js";
import { requireScope } from "../../services/use-case.js";
import { parseJson, readBody } from "../body.js";
import { sendJson } from "../respond.js";
import type { Exchange, Route } from "../route.js";
import { type Endpoint, endpoints } from "./endpoints.js";
import { openApiDocument } from "./openapi.js";

async function inputOf({ request, response, params, query }: Exchange): Promise<object> {
  const sent = request.method === "GET" ? query : parseJson(await readBody(request, response));
  if (!isJsonObject(sent)) refuse("INVALID_INPUT", "The body must be a JSON object.");
  for (const [name, value] of Object.entries(params)) {
    if (name in sent && sent[name] !== value) {
      refuse("INVALID_INPUT", `${name}: it differs from the one in the path.`, `/${name}`);
    }
  }
  return { ...sent, ...params };
}

const routeOf = ({ method, path, operation }: Endpoint): Route => ({
  method,
  path,
  recall: method === "POST",
  async handle(exchange) {
    const { context, response } = exchange;
    // No body is read for a caller who would be turned away.
    if (operation.access !== "anyone") requireScope(context, operation.access);
    sendJson(response, 200, await operation.call(context, await inputOf(exchange)));
  },
});

let document: object | undefined;

export const restRoutes: Route[] = [
  ...endpoints.map(routeOf),
  {
    method: "GET",
    path: "/api/openapi.json",
    handle: async ({ response }) => sendJson(response, 200, (document ??= openApiDocument())),
  },
];
