/** One call to the Messages API, and what its result means. */
import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import type { Agent } from "../../engine/language/models.js";
import type { Tokens } from "../../engine/process.js";
import type { Failure, Part, Prompt, Provider, Reply } from "../../services/hosted/provider.js";
import { outputFormatOf } from "./output-format.js";

/** About the shortest prefix that every model caches. */
const CACHED_CHARACTERS = 16_000;

export function connect(apiKey: string, baseUrl: string | undefined): Provider["invoke"] {
  const client = new Anthropic({
    apiKey,
    baseURL: baseUrl ?? null,
    // Its own retries would not be counted, and its logs and traces can quote a prompt.
    maxRetries: 0,
    logLevel: "off",
    openTelemetry: false,
  });
  const firstCalls = new Map<string, Promise<unknown>>();

  return async (agent, prompt, signal) => {
    // A prefix is cached once a reply to it has begun, so a panel waits for its first call's.
    const key = cacheKeyOf(agent, prompt);
    const first = key && firstCalls.get(key);
    if (first) await first;
    signal.throwIfAborted();

    // Always streamed, since a large `max_tokens` can outlast an idle connection.
    const stream = client.messages.stream(requestOf(agent, prompt), { signal });
    if (key && !first) {
      const begun = new Promise((resolve) =>
        stream.once("streamEvent", resolve).once("end", () => resolve(undefined)),
      );
      firstCalls.set(
        key,
        begun.finally(() => firstCalls.delete(key)),
      );
    }
    let usage: Anthropic.Usage | undefined;
    stream.on("streamEvent", (_, message) => (usage = message.usage));
    try {
      return resultOf(await stream.finalMessage());
    } catch (error) {
      signal.throwIfAborted();
      return { ...failureOf(error), usage: usage && tokensOf(usage) };
    }
  };
}

function cacheKeyOf({ model, config }: Agent, { panel, instructions, shared }: Prompt) {
  const length = shared.reduce(
    (sum, part) => sum + (part.type === "text" ? part.text : part.base64).length,
    instructions.length,
  );
  return panel && length >= CACHED_CHARACTERS ? `${panel} ${model} ${config.effort}` : undefined;
}

function requestOf({ model, config }: Agent, prompt: Prompt): Anthropic.MessageStreamParams {
  const shared = prompt.shared.map(blockOf);
  const last = shared.at(-1);
  if (prompt.panel && last) last.cache_control = { type: "ephemeral" };
  return {
    model,
    max_tokens: config.max_tokens,
    output_config: { effort: config.effort, format: outputFormatOf(prompt.responseSchema) },
    system: prompt.instructions,
    messages: [{ role: "user", content: [...shared, ...prompt.own.map(blockOf)] }],
  };
}

type Block = Anthropic.TextBlockParam | Anthropic.DocumentBlockParam | Anthropic.ImageBlockParam;

function blockOf(part: Part): Block {
  if (part.type === "text") return { type: "text", text: part.text };
  const source = { type: "base64", data: part.base64 } as const;
  return part.type === "pdf"
    ? { type: "document", source: { ...source, media_type: "application/pdf" } }
    : { type: "image", source: { ...source, media_type: part.mediaType } };
}

function resultOf(message: Anthropic.Message): Reply | Failure {
  const usage = tokensOf(message.usage);
  if (message.stop_reason === "refusal") {
    return { failure: `The model refused${inBrackets(message.stop_details?.category)}.`, usage };
  }
  const text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  if (message.stop_reason === "end_turn") return { text, usage };
  return { text, usage, cutShort: message.stop_reason ?? "no stop reason" };
}

const tokensOf = (usage: Anthropic.Usage): Tokens => ({
  input_tokens: usage.input_tokens,
  output_tokens: usage.output_tokens,
  cache_creation_input_tokens: usage.cache_creation_input_tokens ?? 0,
  cache_read_input_tokens: usage.cache_read_input_tokens ?? 0,
});

/** An error's message can quote the request, so only its codes are kept. */
function failureOf(error: unknown): Failure {
  if (error instanceof APIConnectionError) {
    return { failure: "The provider could not be reached, or did not answer in time." };
  }
  if (!(error instanceof APIError)) return { failure: "The provider's reply broke off." };
  const codes = inBrackets(error.type, error.errorCode, error.requestID);
  if (!error.status) return { failure: `The provider's reply ended in an error${codes}.` };
  const seconds = Number(error.headers?.get("retry-after"));
  return {
    failure: `The provider answered ${error.status}${codes}.`,
    retryAfterMs: seconds > 0 ? seconds * 1000 : undefined,
  };
}

function inBrackets(...codes: (string | null | undefined)[]): string {
  const shown = codes.filter((code) => code && /^[\w.-]{1,100}$/.test(code));
  return shown.length > 0 ? ` (${shown.join(", ")})` : "";
}
