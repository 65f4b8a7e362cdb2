/** The MCP server. Only this file and its imports load the SDK. */
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
} from "@modelcontextprotocol/server";
import type { Context } from "../../services/context.js";
import { type Fault, faultOf, statusOf } from "../faults.js";
import { MAX_BODY_BYTES } from "../limits.js";
import type { Exchange } from "../route.js";
import { VERSION } from "../version.js";
import { readResource, resourceTemplates } from "./resources.js";
import { callTool, INSTRUCTIONS, operationOf, tools } from "./tools.js";

/** The SDK shows a client whatever is thrown, so a handler throws only what `faultOf` allows. */
function resourceError(uri: string, fault: Fault): ProtocolError {
  if (fault.code === "NOT_FOUND") return new ResourceNotFoundError(uri, fault.message);
  const { InvalidParams, InternalError } = ProtocolErrorCode;
  const code = statusOf(fault) < 500 ? InvalidParams : InternalError;
  return new ProtocolError(code, fault.message, { code: fault.code });
}

/**
 * One is made for each request. `McpServer` would register every tool each time, and would refuse
 * bad arguments in its own words, without our codes and pointers.
 */
function serverFor(context: Context): Server {
  const server = new Server(
    { name: "empanel", version: VERSION },
    { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", ({ params }) => {
    const operation = operationOf(params.name);
    if (operation) return callTool(context, operation, params.arguments ?? {});
    const names = tools.map(({ name }) => name).join(", ");
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `The tools are ${names}.`);
  });
  // Resources are found through bundles, not by browsing.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    try {
      return { contents: [await readResource(context, uri)] };
    } catch (error) {
      throw resourceError(uri, faultOf(error, context.log));
    }
  });
  return server;
}

const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra?.context as Context));

/** The caller is signed in, and `parsedBody` is the whole of the request's body. */
export function serveMcp({ context, request, response }: Exchange, parsedBody: unknown) {
  const authInfo = { token: "", clientId: "", scopes: [], extra: { context } };
  const fetch = (sent: Request) => handler.fetch(sent, { authInfo, parsedBody });
  return toNodeHandler({ fetch }, { maxRequestBodySize: MAX_BODY_BYTES })(request, response);
}
