import type { ModelUsage } from "../db/hosted-usage.js";
import type { Omission, Usage } from "../engine/process.js";
import type { Wait } from "../services/hosted/status.js";
import { builder } from "./builder.js";

export const WaitType = builder.objectRef<Wait>("HostedWait").implement({
  fields: (t) => ({
    reason: t.exposeString("reason"),
    nextCallAt: t.expose("nextCallAt", {
      type: "DateTime",
      nullable: true,
      description:
        "When its back-off ends. While a retry is under way, when that call's lease does.",
    }),
  }),
});

export const OmissionType = builder.objectRef<Omission>("OmittedMaterial").implement({
  fields: (t) => ({
    resourceUri: t.exposeString("resource_uri"),
    reason: t.exposeString("reason"),
  }),
});

export const UsageType = builder.objectRef<Usage>("HostedUsage").implement({
  description: "Calls made, and the tokens that the provider reported for them.",
  // Totals of tokens outgrow a 32-bit Int.
  fields: (t) => ({
    calls: t.exposeInt("calls", { description: "Failed ones too." }),
    inputTokens: t.exposeFloat("input_tokens", { description: "Apart from the cached ones." }),
    outputTokens: t.exposeFloat("output_tokens", { description: "Thinking counts." }),
    cacheWriteTokens: t.exposeFloat("cache_creation_input_tokens"),
    cacheReadTokens: t.exposeFloat("cache_read_input_tokens"),
  }),
});

export const ModelUsageType = builder.objectRef<ModelUsage>("ModelUsage").implement({
  fields: (t) => ({
    model: t.exposeString("model"),
    usage: t.field({ type: UsageType, resolve: (usage) => usage }),
  }),
});
