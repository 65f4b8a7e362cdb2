import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import createRouter from "find-my-way";
import type { App } from "../services/context.js";
import { signIn } from "../services/sign-in.js";
import { CONSOLE_PATHS, createConsole } from "./console.js";
import { exportRoute } from "./export.js";
import { faultOf } from "./faults.js";
import { fileRoutes } from "./files.js";
import type { Yoga } from "./graphql/yoga.js";
import { mcpRoutes } from "./mcp/route.js";
import { metricsRoute } from "./metrics.js";
import { sendFault, sendJson } from "./respond.js";
import { restRoutes } from "./rest/routes.js";
import type { Settings } from "./settings.js";

export function createRequestListener(app: App, yoga: Yoga, settings: Settings): RequestListener {
  const notFound = (response: ServerResponse) =>
    sendFault(response, {
      code: "NOT_FOUND",
      message:
        "There is no such route. The API is at /graphql, and /api/openapi.json lists the REST routes.",
    });
  const router = createRouter({ defaultRoute: (_request, response) => notFound(response) });

  function fail(response: ServerResponse, error: unknown): void {
    // A client that hangs up in mid-stream is no fault of ours.
    if (response.destroyed) return;
    const fault = faultOf(error, app.log);
    if (response.headersSent) response.destroy();
    else sendFault(response, fault);
  }

  router.all(yoga.graphqlEndpoint, (request, response) => {
    void yoga(request, response);
  });
  router.on(["GET", "HEAD"], "/healthz", (_request, response) =>
    sendJson(response, 200, { status: "alive" }),
  );
  router.on(["GET", "HEAD"], "/readyz", (_request, response) => {
    signIn(app, undefined).then(
      () => sendJson(response, 200, { status: "ready" }),
      (error: unknown) => fail(response, error),
    );
  });

  const sendConsole = createConsole(app.issuer?.options);
  function serveConsole(request: IncomingMessage, response: ServerResponse): void {
    try {
      sendConsole(request, response, () => notFound(response));
    } catch (error) {
      fail(response, error);
    }
  }
  for (const path of CONSOLE_PATHS) router.on(["GET", "HEAD"], path, serveConsole, { path });

  for (const route of [
    ...fileRoutes,
    exportRoute,
    metricsRoute,
    ...restRoutes,
    ...mcpRoutes(settings),
  ]) {
    router.on(
      route.method,
      route.path,
      (request, response, params, _store, query) => {
        signIn(app, request.headers.authorization, { from: request.socket, recall: route.recall })
          .then((context) => route.handle({ context, request, response, params, query }))
          .catch((error: unknown) => fail(response, error));
      },
      route,
    );
  }

  /** The route and not the address, whose parameters and query string can hold anything. */
  function routeOf({ method, url = "" }: IncomingMessage): string | undefined {
    const found = router.find(method as "GET", url);
    if (!found) return undefined;
    return Object.keys(found.params).length > 0 ? found.store?.path : url.split(/[?#]/)[0];
  }

  return (request, response) => {
    if (app.log.isLevelEnabled("debug")) {
      const began = performance.now();
      const route = routeOf(request);
      response.once("close", () => {
        const ms = Math.round(performance.now() - began);
        app.log.debug(
          { method: request.method, route, status: response.statusCode, ms },
          "request",
        );
      });
    }
    router.lookup(request, response);
  };
}
