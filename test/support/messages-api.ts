/** A loopback server that speaks the Messages API, streaming and not. */
import type { IncomingHttpHeaders, RequestListener, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { afterAll } from "vitest";
import { serveOnLoopback } from "./loopback.js";

const API_KEY = "made-up-key-for-tests";
export const THINKING = "Private deliberation.";
const TOKENS = {
  input_tokens: 100,
  output_tokens: 20,
  cache_creation_input_tokens: 7,
  cache_read_input_tokens: 3,
};

export interface Call {
  headers: IncomingHttpHeaders;
  body: any;
  bytes: number;
  /** The system prompt and every text block. */
  prompt: string;
  /** The resource URIs that the prompt names. */
  uris: string[];
}

export type Reply =
  | { text: string; stopReason?: string; breakOff?: "error" | "hang up" }
  | { status: number; type: string; message?: string; headers?: Record<string, string> };

/** A reply that passes an ordinary rubric, citing the call's first material if it has one. */
export const judge = (call: Call, response: object, fields: object = {}): { text: string } => ({
  text: JSON.stringify({
    response,
    rationale_md: "The artifacts bear on it.",
    citations: call.uris.slice(0, 1).map((uri) => ({ resource_uri: uri, locator: "line 1" })),
    confidence: 0.8,
    ...fields,
  }),
});

export class MessagesApi {
  readonly calls: Call[] = [];
  /** Replace it to script the replies. A call is under way until it resolves. */
  respond: (call: Call) => Reply | Promise<Reply> = (call) => judge(call, { verdict: "accept" });

  private server!: Awaited<ReturnType<typeof serveOnLoopback>>;

  private readonly answer: RequestListener = (request, response) => {
    void readText(request).then(async (sent) => {
      if (request.method !== "POST" || request.url !== "/v1/messages") {
        return fail(response, { status: 404, type: "not_found_error" });
      }
      if (request.headers.authorization !== `Bearer ${API_KEY}`) {
        return fail(response, { status: 401, type: "authentication_error" });
      }
      const call = callOf(request.headers, sent);
      this.calls.push(call);
      const reply = await this.respond(call);
      if ("status" in reply) fail(response, reply);
      else if (call.body.stream) stream(response, call, reply);
      else send(response, 200, messageOf(call, reply));
    });
  };

  /** The settings that point a deployment here. */
  get env() {
    return { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: this.server.url };
  }

  async start(): Promise<this> {
    this.server = await serveOnLoopback(this.answer);
    return this;
  }

  stop(): void {
    this.server.close();
  }
}

/** One for all the tests of a file. Await it at the top, and give its `env` to the deployment. */
export async function useMessagesApi(): Promise<MessagesApi> {
  const api = await new MessagesApi().start();
  afterAll(() => api.stop());
  return api;
}

function callOf(headers: IncomingHttpHeaders, sent: string): Call {
  const body = JSON.parse(sent);
  const prompt = [body.system ?? [], ...body.messages.map((message: any) => message.content)]
    .flat()
    .map((block) => (typeof block === "string" ? block : (block.text ?? "")))
    .join("\n");
  const uris = [...new Set(prompt.match(/tfp:\/\/[\w./-]+/g))];
  return { headers, body, bytes: Buffer.byteLength(sent), prompt, uris };
}

function send(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}

function fail(response: ServerResponse, reply: Extract<Reply, { status: number }>) {
  const { status, type, message = type, headers } = reply;
  send(response, status, { type: "error", error: { type, message } }, headers);
}

type Said = Extract<Reply, { text: string }>;

const messageOf = (call: Call, { text, stopReason = "end_turn" }: Said) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: call.body.model,
  content: [
    { type: "thinking", thinking: THINKING, signature: "signature" },
    { type: "text", text, citations: null },
  ],
  stop_reason: stopReason,
  stop_sequence: null,
  stop_details:
    stopReason === "refusal" ? { type: "refusal", category: "cyber", explanation: text } : null,
  usage: TOKENS,
});

function stream(response: ServerResponse, call: Call, reply: Said) {
  const event = (type: string, data: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  function block(index: number, content_block: object, deltas: object[]) {
    event("content_block_start", { index, content_block });
    for (const delta of deltas) event("content_block_delta", { index, delta });
    event("content_block_stop", { index });
  }
  const { stop_reason, stop_sequence, stop_details, ...message } = messageOf(call, reply);
  const middle = reply.text.length >> 1;

  response.writeHead(200, { "content-type": "text/event-stream" });
  event("message_start", {
    message: { ...message, content: [], stop_reason: null, usage: { ...TOKENS, output_tokens: 1 } },
  });
  event("ping");
  block(0, { type: "thinking", thinking: "", signature: "" }, [
    { type: "thinking_delta", thinking: THINKING },
    { type: "signature_delta", signature: "signature" },
  ]);
  block(1, { type: "text", text: "" }, [
    { type: "text_delta", text: reply.text.slice(0, middle) },
    { type: "text_delta", text: reply.text.slice(middle) },
  ]);
  if (reply.breakOff === "hang up") return void response.socket?.end();
  if (reply.breakOff === "error") {
    event("error", { error: { type: "overloaded_error", message: "Overloaded" } });
  } else {
    const usage = { output_tokens: TOKENS.output_tokens };
    event("message_delta", { delta: { stop_reason, stop_sequence, stop_details }, usage });
    event("message_stop");
  }
  response.end();
}
