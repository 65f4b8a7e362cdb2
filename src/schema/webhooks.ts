import type { WebhookEndpoint } from "../db/generated/prisma/client.js";
import { bodyOf } from "../services/webhook-delivery.js";
import type { DeliveryView } from "../services/webhooks.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf, payloadOf } from "./common.js";

const WebhookEvent = enumOf("WebhookEvent", {
  process_finished: null,
  run_finished: null,
  record_accepted: "A record entered the accepted set.",
  record_removed: "A record left the accepted set.",
});

const EndpointType = builder.objectRef<WebhookEndpoint>("WebhookEndpoint").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    url: t.exposeString("url"),
    label: t.exposeString("label", { nullable: true }),
    events: t.expose("events", { type: [WebhookEvent] }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const DeliveryType = builder.objectRef<DeliveryView>("WebhookDelivery").implement({
  description: "A message that has not arrived. One that has is forgotten.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its `webhook-id` header, the same on every attempt." }),
    endpointId: t.exposeID("endpointId"),
    event: t.expose("event", { type: WebhookEvent }),
    body: t.field({ type: "JSON", resolve: bodyOf }),
    attempts: t.exposeInt("attempts"),
    lastError: t.exposeString("lastError", { nullable: true }),
    failed: t.boolean({
      description: "It was given up, and waits to be sent again.",
      resolve: ({ runAt }) => runAt === null,
    }),
    nextAttemptAt: t.expose("runAt", { type: "DateTime", nullable: true }),
  }),
});

export const EndpointConnection = connectionOf("WebhookEndpoint", EndpointType);
export const DeliveryConnection = connectionOf("WebhookDelivery", DeliveryType);
export const EndpointPayload = payloadOf("WebhookEndpointPayload", "endpoint", EndpointType);
export const DeletePayload = payloadOf("DeleteWebhookEndpointPayload", "deletedId", "ID");
export const ResendPayload = payloadOf("ResendWebhookDeliveriesPayload", "count", "Int");

export const SecretPayload = payloadOf("WebhookSecretPayload", "endpoint", EndpointType);
builder.objectField(SecretPayload, "secret", (t) =>
  t.string({
    nullable: true,
    description: "What verifies the signatures. It cannot be read again.",
    resolve: ({ result }) => result?.secret,
  }),
);

export const CreateEndpointInput = builder.inputType("CreateWebhookEndpointInput", {
  fields: (t) => ({
    url: t.string({ required: true }),
    events: t.field({ type: [WebhookEvent], description: "All of them by default." }),
    label: t.string(),
  }),
});

export const UpdateEndpointInput = builder.inputType("UpdateWebhookEndpointInput", {
  fields: (t) => ({
    endpointId: t.id({ required: true }),
    url: t.string({ description: "Deliveries that have not arrived go there too." }),
    events: t.field({ type: [WebhookEvent] }),
    label: t.string({ description: "Null removes it." }),
  }),
});
