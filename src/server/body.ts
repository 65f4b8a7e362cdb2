import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream";
import { refuse } from "../engine/refusal.js";
import { RequestError } from "../services/errors.js";
import { isLarge, LargeInput } from "./large-inputs.js";
import { MAX_BODY_BYTES, MAX_OPENING_BYTES } from "./limits.js";

const ARRIVAL_MS = 300_000;

function checkSize(bytes: number): void {
  if (bytes <= MAX_BODY_BYTES) return;
  throw new RequestError(
    "LIMIT_EXCEEDED",
    `A request body can be at most ${MAX_BODY_BYTES} bytes. Send large files to POST /api/uploads.`,
  );
}

export const declaredSize = (request: IncomingMessage): number =>
  Number(request.headers["content-length"] ?? 0);

/** If reading stops early the rest is discarded, so that the client gets the refusal and not a reset. */
export async function* piecesOf(request: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* request.iterator({ destroyOnReturn: false });
  } finally {
    request.resume();
  }
}

/** A large body waits for its turn, which lasts until the response closes. */
export async function readBody(
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Buffer> {
  checkSize(declaredSize(request));
  const input = new LargeInput();
  finished(response, () => input.end());
  // A sender who stalls must not keep the room that others need.
  const deadline = setTimeout(() => request.destroy(), ARRIVAL_MS);
  const pieces: Buffer[] = [];
  let size = 0;
  try {
    for await (const piece of piecesOf(request)) {
      checkSize((size += piece.length));
      if (isLarge(size)) input.hold(piece.length);
      pieces.push(piece);
    }
  } finally {
    clearTimeout(deadline);
  }
  const body = Buffer.concat(pieces.splice(0));
  if (isLarge(size)) await input.takeTurn(body);
  return body;
}

/** No body reads as an empty object. */
export function parseJson(body: Buffer): unknown {
  try {
    return body.length === 0 ? {} : JSON.parse(body.toString());
  } catch {
    return refuse("INVALID_INPUT", "The body is not valid JSON.");
  }
}

/** For a request that stays open. */
export function checkOpeningSize(bytes: number): void {
  if (!isLarge(bytes)) return;
  throw new RequestError(
    "LIMIT_EXCEEDED",
    `A request that opens a socket or a subscription can be at most ${MAX_OPENING_BYTES} bytes.`,
  );
}
