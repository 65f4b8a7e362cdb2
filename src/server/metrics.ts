import { getMetrics } from "../services/metrics.js";
import type { Route } from "./route.js";

export const metricsRoute: Route = {
  method: "GET",
  path: "/metrics",
  async handle({ context, response }) {
    const metrics = await getMetrics(context, {});
    // A server that nobody scrapes never loads the library, or runs its monitors.
    const registry = (await import("./prometheus.js")).registryOf(metrics);
    const text = await registry.metrics();
    response.writeHead(200, { "content-type": registry.contentType, "cache-control": "no-store" });
    response.end(text);
  },
};
