/** The metrics' names. docs/metrics.md lists them. */
import { collectDefaultMetrics, Counter, Gauge, Registry } from "prom-client";
import type { Metrics } from "../services/metrics.js";

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });

export function registryOf(metrics: Metrics): Registry {
  const registry = Registry.merge([ofProcess]);
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `empanel_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  new Gauge(named("open_seats", "Seats that wait for a reviewer.")).set(metrics.openSeats);
  new Gauge(named("oldest_wait_seconds", "The age of the oldest review with an open seat.")).set(
    metrics.oldestWaitSeconds,
  );
  new Gauge(named("event_lag", "Events that this instance has yet to read.")).set(metrics.eventLag);
  new Counter(named("expired_holds_total", "Holds that have lapsed, on any instance.")).inc(
    metrics.expiredHolds,
  );

  const delay = new Gauge(named("task_delay_seconds", "How overdue the oldest task is.", "kind"));
  for (const { kind, seconds } of metrics.taskDelays) delay.set({ kind }, seconds);

  const failures = new Counter(
    named("hosted_failures_total", "This instance's calls that gave no judgment.", "cause"),
  );
  for (const [cause, n] of Object.entries(metrics.hostedFailures)) failures.inc({ cause }, n);
  return registry;
}
