import type { IncomingMessage, ServerResponse } from "node:http";
import type { Context } from "../services/context.js";

export interface Exchange {
  context: Context;
  request: IncomingMessage;
  response: ServerResponse;
  params: Record<string, string | undefined>;
  query: Record<string, unknown>;
}

/** A route whose caller is signed in, or known to be anonymous, before it runs. */
export interface Route {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** Whether it begins with a use case, so that its caller may be signed in from memory. */
  recall?: boolean;
  handle(exchange: Exchange): Promise<void>;
}
