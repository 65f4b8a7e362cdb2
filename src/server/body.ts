import type { IncomingMessage } from "node:http";
import { refuse } from "../engine/refusal.js";
import { RequestError } from "../services/errors.js";
import { MAX_BODY_BYTES } from "./limits.js";

function checkSize(bytes: number): void {
  if (bytes <= MAX_BODY_BYTES) return;
  throw new RequestError(
    "LIMIT_EXCEEDED",
    `A request body can be at most ${MAX_BODY_BYTES} bytes. Send large files to POST /api/uploads.`,
  );
}

export const declaredSize = (request: IncomingMessage): number =>
  Number(request.headers["content-length"] ?? 0);

export const checkDeclaredSize = (request: IncomingMessage): void =>
  checkSize(declaredSize(request));

/** If reading stops early the rest is discarded, so that the client gets the refusal and not a reset. */
export async function* piecesOf(request: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* request.iterator({ destroyOnReturn: false });
  } finally {
    request.resume();
  }
}

export async function readBody(request: IncomingMessage): Promise<string> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of piecesOf(request)) {
    checkSize((size += piece.length));
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}

/** No body reads as an empty object. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  checkDeclaredSize(request);
  const text = await readBody(request);
  try {
    return text === "" ? {} : JSON.parse(text);
  } catch {
    return refuse("INVALID_INPUT", "The body is not valid JSON.");
  }
}
