/** What hosted review needs of a model provider. */
import type { JsonObject } from "../../engine/json.js";
import type { AgentSpec } from "../../engine/language/document.js";
import type { Agent } from "../../engine/language/models.js";
import type { Tokens } from "../../engine/process.js";

export interface Provider {
  /** Whether it can run the specification exactly as written. Credentials play no part. */
  supports(spec: AgentSpec): boolean;
  /** Whether this instance has the credentials. */
  canInvoke(): boolean;
  /** The setting that holds them. */
  credentialsSetting: string;
  limits: Limits;
  /** Makes one call and never retries. It rejects when `signal` aborts. */
  invoke(agent: Agent, prompt: Prompt, signal: AbortSignal): Promise<Reply | Failure>;
}

/** For one request. Bytes are counted as they are sent. */
export interface Limits {
  requestBytes: number;
  imageBytes: number;
  /** PDF pages and images together. */
  pages: number;
  /** The longest side that an image may have, in a request with this many. */
  imagePixels(images: number): number;
}

export type ImageType = "image/jpeg" | "image/png" | "image/gif" | "image/webp";

export type Part =
  | { type: "text"; text: string }
  | { type: "pdf"; base64: string }
  | { type: "image"; mediaType: ImageType; base64: string };

export interface Prompt {
  instructions: string;
  /** What every reviewer on the node is given. */
  shared: Part[];
  /** What follows it for this reviewer. */
  own: Part[];
  /** The same for the calls that begin alike. Null when the node has one seat. */
  panel: string | null;
  responseSchema: JsonObject;
}

export interface Reply {
  /** Without the model's thinking. */
  text: string;
  /** Why the model stopped, unless it had finished. */
  cutShort?: string;
  usage: Tokens;
}

export interface Failure {
  /** It is stored and logged, so it quotes neither the request nor the model. */
  failure: string;
  retryAfterMs?: number;
  usage?: Tokens;
}
