/** An export's bytes. They end either where the server ended them, or in a failure. */
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";
import type { Format } from "../rlhf/files/format-names.js";
import type { Mapping } from "../rlhf/files/mapping.js";
import { type Connection, requestFailure } from "./connection.js";
import { Failure } from "./errors.js";

const SILENCE_MS = 300_000;

export interface Download {
  cursor: string;
  bytes: AsyncIterable<Buffer>;
}

export async function download(
  { url, token }: Connection,
  { program, format, mapping }: { program: string; format: Format; mapping?: Mapping },
): Promise<Download> {
  const address = new URL(`/api/programs/${encodeURIComponent(program)}/export`, url);
  address.searchParams.set("format", format);
  if (mapping) {
    const { fields, constants } = mapping;
    address.searchParams.set("mapping", JSON.stringify({ fields, constants }));
  }
  // Not fetch, which takes a cut-off body for a whole one when a proxy says `Connection: close`.
  const request = (address.protocol === "https:" ? https : http).get(address, {
    headers: { authorization: `Bearer ${token}` },
    timeout: SILENCE_MS,
  });
  request.on("timeout", () => request.destroy());
  // Once there is a response, it reports the same errors.
  request.on("error", () => {});
  const [response] = (await once(request, "response").catch((error: unknown) => {
    throw requestFailure(url, error);
  })) as [IncomingMessage];

  if (response.statusCode !== 200) throw await refusalOf(response, url);
  const { headers } = response;
  const cursor = headers["empanel-cursor"];
  const framed = headers["transfer-encoding"] ?? headers["content-length"];
  if (typeof cursor !== "string" || !framed) {
    response.destroy();
    const message = `The answer from ${url} has no cursor, or no marked end. Check EMPANEL_URL and any proxy.`;
    throw new Failure(message, "BAD_ANSWER");
  }
  return { cursor, bytes: whole(response) };
}

async function* whole(response: IncomingMessage): AsyncIterable<Buffer> {
  try {
    for await (const piece of response) yield piece;
  } catch {
    throw new Failure("The download broke off before its end. Run the command again.", "CUT_OFF");
  }
}

async function refusalOf(response: IncomingMessage, url: string): Promise<Failure> {
  if (response.statusCode === 431) {
    response.destroy();
    return new Failure("The mapping is too long to send: 16 KB, once encoded.", "LIMIT_EXCEEDED");
  }
  const problem = (await json(response).catch(() => null)) as Record<string, string> | null;
  const message = problem?.detail ?? `${url} answered with status ${response.statusCode}.`;
  return new Failure(message, problem?.code);
}
