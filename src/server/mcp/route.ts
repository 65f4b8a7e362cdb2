/** What is checked before a request reaches the MCP SDK, which checks no token, Host or Origin. */
import type { IncomingHttpHeaders } from "node:http";
import { findUnstorable, isJsonObject } from "../../engine/json.js";
import { refuse } from "../../engine/refusal.js";
import { RequestError } from "../../services/errors.js";
import { requireScope } from "../../services/use-case.js";
import { parseJson, readBody } from "../body.js";
import type { Route } from "../route.js";
import type { Settings } from "../settings.js";

type Trusted = Pick<Settings, "host" | "allowedHosts" | "corsOrigins">;

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** A page elsewhere must not reach the server through a browser, by DNS rebinding or directly. */
function checkSender({ host = "", origin }: IncomingHttpHeaders, trusted: Trusted): void {
  const name = host.toLowerCase().replace(/:\d+$/, "");
  if (![...LOOPBACK, trusted.host, ...trusted.allowedHosts].includes(name)) {
    throw new RequestError(
      "FORBIDDEN",
      `MCP is not served at the host ${JSON.stringify(name)}. An operator can add it to EMPANEL_ALLOWED_HOSTS.`,
    );
  }
  if (origin && ![`http://${host}`, `https://${host}`, ...trusted.corsOrigins].includes(origin)) {
    throw new RequestError(
      "FORBIDDEN",
      `MCP is not served to the origin ${JSON.stringify(origin)}. An operator can add it to EMPANEL_CORS_ORIGINS.`,
    );
  }
}

function checkMessage(message: unknown): void {
  // Neither revision has batches, and one could ask for any number of whole files at once.
  if (!isJsonObject(message)) refuse("INVALID_INPUT", "Send one JSON-RPC message, as an object.");
  // A tool checks its own arguments, and refuses them in a result that the model can read.
  const params = isJsonObject(message.params)
    ? { ...message.params, arguments: null }
    : message.params;
  const problem = findUnstorable({ ...message, params });
  if (problem) refuse("INVALID_INPUT", problem.message, problem.path);
}

let sdk: Promise<typeof import("./server.js")> | undefined;

/** The SDK answers GET and DELETE with 405, which tells a client that there are no sessions. */
export const mcpRoutes = (trusted: Trusted): Route[] =>
  (["POST", "GET", "DELETE"] as const).map((method) => ({
    method,
    path: "/mcp",
    async handle(exchange) {
      const { context, request, response } = exchange;
      checkSender(request.headers, trusted);
      requireScope(context, "read");
      const message = parseJson(await readBody(request, response));
      checkMessage(message);
      const { serveMcp } = await (sdk ??= import("./server.js"));
      await serveMcp(exchange, message);
    },
  }));
