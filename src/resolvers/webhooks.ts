import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as types from "../schema/webhooks.js";
import * as webhooks from "../services/webhooks.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  webhookEndpoints: t.field({
    type: types.EndpointConnection,
    description: "For operators.",
    args: pageArgs(t.arg),
    resolve: (_, args, context) => webhooks.listEndpoints(context, args),
  }),
  webhookDeliveries: t.field({
    type: types.DeliveryConnection,
    description: "For operators. Those that are still being tried, and those that failed.",
    args: { endpointId: t.arg.id(), failed: t.arg.boolean(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => webhooks.listDeliveries(context, args),
  }),
}));

inputMutation(
  "createWebhookEndpoint",
  {
    description: "For operators. It hears of what happens from now on.",
    type: types.SecretPayload,
    input: types.CreateEndpointInput,
  },
  webhooks.createEndpoint,
);

inputMutation(
  "updateWebhookEndpoint",
  { description: "For operators.", type: types.EndpointPayload, input: types.UpdateEndpointInput },
  webhooks.updateEndpoint,
);

mutation(
  "rotateWebhookSecret",
  {
    description: "For operators. For 24 hours, messages are signed with the old secret as well.",
    type: types.SecretPayload,
    args: builder.args((arg) => ({ endpointId: arg.id(required) })),
  },
  webhooks.rotateSecret,
);

mutation(
  "deleteWebhookEndpoint",
  {
    description: "For operators. Its deliveries go with it.",
    type: types.DeletePayload,
    args: builder.args((arg) => ({ endpointId: arg.id(required) })),
  },
  webhooks.deleteEndpoint,
);

mutation(
  "resendWebhookDeliveries",
  {
    description: "For operators. Tries an endpoint's failed deliveries again.",
    type: types.ResendPayload,
    args: builder.args((arg) => ({
      endpointId: arg.id(required),
      deliveryIds: arg.idList({ description: "All of them by default." }),
    })),
  },
  webhooks.resendDeliveries,
);
