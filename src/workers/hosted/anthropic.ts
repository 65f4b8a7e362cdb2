import { type ModelTable, whyUnsupported } from "../../engine/language/models.js";
import type { Limits, Provider } from "../../services/hosted/provider.js";

export interface AnthropicSettings {
  anthropicApiKey: string | undefined;
  anthropicBaseUrl: string | undefined;
  models: ModelTable;
}

/** Those that hold for every model, so that all of a panel is given the same materials. */
const LIMITS: Limits = {
  // The API takes 32 MB. The rest is for the request's own fields.
  requestBytes: 31_000_000,
  imageBytes: 5_000_000,
  pages: 100,
  imagePixels: (images) => (images > 20 ? 2000 : 8000),
};

export function anthropic(settings: AnthropicSettings): Provider {
  const { anthropicApiKey: apiKey, anthropicBaseUrl: baseUrl, models } = settings;
  let connecting: Promise<Provider["invoke"]> | undefined;
  return {
    supports: (spec) => !whyUnsupported(spec, models),
    canInvoke: () => apiKey !== undefined,
    credentialsSetting: "ANTHROPIC_API_KEY",
    limits: LIMITS,
    async invoke(...call) {
      // Given no key, the SDK would look for other credentials in the environment and on disk.
      if (!apiKey) throw new Error("There is no API key.");
      // Most servers never call a model, and need not load the SDK.
      connecting ??= import("./messages.js").then(({ connect }) => connect(apiKey, baseUrl));
      return (await connecting)(...call);
    },
  };
}
