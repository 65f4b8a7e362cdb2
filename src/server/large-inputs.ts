/**
 * Keeps large bodies and messages from filling memory together. They wait as bytes, outside the
 * heap, and take turns to be parsed and served. A small one never comes here, so it never waits.
 */
import { RequestError } from "../services/errors.js";
import { MAX_JSON_VALUES, MAX_OPENING_BYTES } from "./limits.js";

const MAX_HELD_BYTES = 256 * 1024 * 1024;
const MAX_SERVED_WEIGHT = 24 * 1024 * 1024;
const WEIGHT_OF_A_VALUE = 64;
/** A client that never reads its reply must not keep the others waiting. */
const LONGEST_TURN_MS = 30_000;

// These belong to the process, as its heap does.
let heldBytes = 0;
let servedWeight = 0;
const waiting = new Map<LargeInput, () => void>();

export const isLarge = (bytes: number): boolean => bytes > MAX_OPENING_BYTES;

export class LargeInput {
  private bytes = 0;
  private weight = 0;
  private ended = false;
  private turn?: NodeJS.Timeout;

  /** Counts bytes that have arrived. Declared ones would cost a sender nothing to hold. */
  hold(bytes: number): void {
    if (this.ended) return;
    if (heldBytes + bytes > MAX_HELD_BYTES) {
      throw new RequestError(
        "UNAVAILABLE",
        `The server already holds ${MAX_HELD_BYTES} bytes of large requests. Retry shortly.`,
      );
    }
    this.bytes += bytes;
    heldBytes += bytes;
  }

  /** Resolves when there is room to parse it, or never if it ends first. */
  takeTurn(json: Buffer): Promise<void> {
    const values = countValues(json);
    if (values > MAX_JSON_VALUES) {
      throw new RequestError(
        "LIMIT_EXCEEDED",
        `A request can hold at most ${MAX_JSON_VALUES} JSON values.`,
      );
    }
    this.weight = json.length + values * WEIGHT_OF_A_VALUE;
    return new Promise((resolve) => {
      if (!this.ended) waiting.set(this, resolve);
      LargeInput.admit();
    });
  }

  end(): void {
    this.ended = true;
    heldBytes -= this.bytes;
    this.bytes = 0;
    waiting.delete(this);
    this.endTurn();
  }

  private endTurn(): void {
    if (this.turn) servedWeight -= this.weight;
    clearTimeout(this.turn);
    this.turn = undefined;
    LargeInput.admit();
  }

  /** In order of arrival. One that is too heavy for any company goes alone. */
  private static admit(): void {
    for (const [next, begin] of waiting) {
      if (servedWeight > 0 && servedWeight + next.weight > MAX_SERVED_WEIGHT) return;
      waiting.delete(next);
      servedWeight += next.weight;
      next.turn = setTimeout(() => next.endTurn(), LONGEST_TURN_MS).unref();
      begin();
    }
  }
}

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** Without parsing: every value but the outermost follows a comma or an opening bracket. */
function countValues(json: Buffer): number {
  let values = 1;
  let inString = false;
  for (let at = 0; at < json.length && values <= MAX_JSON_VALUES; at++) {
    const byte = json[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === COMMA || byte === BRACKET || byte === BRACE) values++;
  }
  return values;
}
