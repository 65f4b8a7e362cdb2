/** Sends one message to one endpoint, as Standard Webhooks describes. */
import { Webhook } from "standardwebhooks";
import { codesOf } from "../db/errors.js";
import type { WebhookEndpoint } from "../db/generated/prisma/client.js";
import { type Delivery, WEBHOOK } from "../db/webhook-messages.js";
import type { App } from "./context.js";
import { post, REFUSED_ADDRESS, RefusedAddress } from "./outbound.js";
import { backOff, type TaskKind } from "./tasks.js";

const TIMEOUT_SECONDS = 15;
const MAX_ATTEMPTS = 20;
const LONGEST_WAIT_MS = 6 * 3_600_000;

const NO_ANSWER = `There was no answer in ${TIMEOUT_SECONDS} seconds.`;
const PUT_OFF = "Put off, since the endpoint is not answering.";

export const bodyOf = ({ event, occurredAt, data }: Delivery) => ({
  type: event.replace("_", "."),
  timestamp: new Date(occurredAt).toISOString(),
  data,
});

function headersOf(endpoint: WebhookEndpoint, id: string, body: string, now: Date) {
  const { secret, oldSecret, oldSecretUntil } = endpoint;
  const secrets =
    oldSecret && oldSecretUntil && now < oldSecretUntil ? [secret, oldSecret] : [secret];
  return {
    "content-type": "application/json",
    "user-agent": "Empanel",
    "webhook-id": id,
    "webhook-timestamp": Math.floor(now.getTime() / 1000),
    "webhook-signature": secrets.map((key) => new Webhook(key).sign(id, now, body)).join(" "),
  };
}

/** Says what went wrong, if anything did, in words that quote nothing that the endpoint sent. */
async function send(
  { clock, settings }: App,
  endpoint: WebhookEndpoint,
  id: string,
  body: string,
  stopping: AbortSignal,
): Promise<string | undefined> {
  stopping.throwIfAborted();
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  const cancelTimeout = clock.at(clock.now() + TIMEOUT_SECONDS * 1000, abort);
  // Not `AbortSignal.any`, which on Node 20 leaves a reference on the long-lived signal each time.
  stopping.addEventListener("abort", abort);
  try {
    const status = await post(new URL(endpoint.url), {
      headers: headersOf(endpoint, id, body, new Date(clock.now())),
      body,
      networks: settings.webhookNetworks,
      signal: attempt.signal,
    });
    return status >= 200 && status < 300 ? undefined : `The endpoint answered ${status}.`;
  } catch (error) {
    stopping.throwIfAborted();
    if (attempt.signal.aborted) return NO_ANSWER;
    if (error instanceof RefusedAddress) return REFUSED_ADDRESS;
    return `The request failed (${codesOf(error)[0] ?? "no response"}).`;
  } finally {
    cancelTimeout();
    stopping.removeEventListener("abort", abort);
  }
}

export function webhookTasks(): TaskKind {
  // An endpoint that timed out gets one request at a time, or its backlog would fill every slot.
  const silent = new Map<string, "idle" | "probed">();
  return {
    kind: WEBHOOK,
    concurrency: 32,
    async run(app, { key, payload, attempts }, signal) {
      const delivery = payload as unknown as Delivery;
      const endpoint = await app.load.webhookEndpoint(delivery.endpointId);
      if (!endpoint) return undefined;
      const later = () => app.clock.now() + backOff(attempts, LONGEST_WAIT_MS);
      const { id } = endpoint;
      if (silent.get(id) === "probed") return { at: later(), reason: PUT_OFF };
      if (silent.has(id)) silent.set(id, "probed");

      const reason = await send(app, endpoint, key, JSON.stringify(bodyOf(delivery)), signal);
      if (reason === NO_ANSWER) silent.set(id, "idle");
      else silent.delete(id);

      if (!reason) return undefined;
      if (attempts < MAX_ATTEMPTS) return { at: later(), reason };
      app.log.warn({ endpointId: id, deliveryId: key }, "webhook given up");
      return { at: null, reason };
    },
  };
}
