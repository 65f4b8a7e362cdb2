export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Something wrong with a JSON value, and where. */
export interface Problem {
  /** A JSON Pointer (RFC 6901). */
  path: string;
  message: string;
}

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const pointer = (segments: readonly PropertyKey[]): string =>
  segments.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const MAX_JSON_DEPTH = 64;

/**
 * The first thing in a value that could not be stored and read back as it is: a NUL, a lone
 * surrogate, a number that overflowed, or nesting deep enough to exhaust a stack.
 */
export function findUnstorable(value: unknown, path: string[] = []): Problem | undefined {
  const problem = (message: string): Problem => ({ path: pointer(path).toWellFormed(), message });
  if (typeof value === "string") {
    if (value.includes("\0")) return problem("Text cannot contain a NUL character (U+0000).");
    if (!value.isWellFormed()) return problem("Text cannot contain a lone surrogate.");
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    return problem("The number is too large to store.");
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (path.length >= MAX_JSON_DEPTH) {
    return problem(`JSON can be nested at most ${MAX_JSON_DEPTH} levels deep.`);
  }
  for (const [key, child] of Object.entries(value)) {
    path.push(key);
    const found = findUnstorable(key, path) ?? findUnstorable(child, path);
    path.pop();
    if (found) return found;
  }
  return undefined;
}

/**
 * About how many characters a value has as JSON. It stops counting once past `limit`. An object in
 * `seen` counts as nothing, and the rest are added to it.
 */
export function sizeOf(value: unknown, limit: number, seen?: Set<object>): number {
  let size = 0;
  // No recursion, since the value's depth may not have been checked yet.
  const pending = [value];
  while (pending.length > 0 && size <= limit) {
    const next = pending.pop();
    size += typeof next === "string" ? next.length + 3 : 3;
    if (typeof next !== "object" || next === null || seen?.has(next)) continue;
    seen?.add(next);
    if (Array.isArray(next)) for (const item of next) pending.push(item);
    else for (const key in next) pending.push(key, (next as JsonObject)[key]);
  }
  return size;
}
