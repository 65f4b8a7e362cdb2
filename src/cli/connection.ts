/** The server that a command talks to: `EMPANEL_URL` and `EMPANEL_TOKEN`. */
import { ApiError, type Client, createClient } from "../client/client.js";
import type { ConnectionState } from "../client/subscribe.js";
import { Failure, systemCode, UsageError } from "./errors.js";
import { note } from "./output.js";

export interface Connection {
  url: string;
  token: string;
  /** Its methods fail with a message for the user. */
  client: Client;
}

export function connect(): Connection {
  const url = readUrl(process.env.EMPANEL_URL?.trim() || "http://127.0.0.1:4000");
  const token = process.env.EMPANEL_TOKEN?.trim() ?? "";
  if (!/^[ -~]+$/.test(token)) throw new UsageError("Set EMPANEL_TOKEN to your access token.");

  const methods = Object.entries(createClient({ url, token })).map(([name, method]) => [
    name,
    (...given: unknown[]) => {
      const result: unknown = Reflect.apply(method, undefined, given);
      if (!(result instanceof Promise)) return result;
      return result.catch((error: unknown) => {
        throw requestFailure(url, error);
      });
    },
  ]);
  return { url, token, client: Object.fromEntries(methods) };
}

/** For a subscription's `onState`. It speaks once as an outage begins, and once as it ends. */
export function noteOutages(): (state: ConnectionState) => void {
  let isDown = false;
  return (state) => {
    if (isDown === (state === "reconnecting")) return;
    isDown = !isDown;
    note(isDown ? "Lost the server. Trying again..." : "Connected again.");
  };
}

function readUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new UsageError("EMPANEL_URL must be an address such as http://127.0.0.1:4000.");
}

export function requestFailure(url: string, error: unknown): Failure {
  const code = error instanceof ApiError ? error.code : "UNREACHABLE";
  if (code === "BAD_ANSWER" || error instanceof SyntaxError) {
    return new Failure(`The answer from ${url} is not Empanel's. Check EMPANEL_URL.`, "BAD_ANSWER");
  }
  if (error instanceof ApiError && code !== "UNREACHABLE") return new Failure(error.message, code);
  const cause = systemCode(error instanceof ApiError ? error.cause : error) ?? "no answer";
  const message = `Cannot reach ${url} (${cause}). Check that the server runs, and EMPANEL_URL.`;
  return new Failure(message, "UNREACHABLE");
}
