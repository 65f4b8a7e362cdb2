import leven from "leven";
import { isJsonObject } from "../json.js";

const MAX_SHOWN_LENGTH = 80;
const MAX_LISTED = 25;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** A value as a message names it: short, however large the value is. */
export function show(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (isJsonObject(value)) return "an object";
  return typeof value === "string" ? JSON.stringify(clip(value, MAX_SHOWN_LENGTH)) : String(value);
}

/** "a, b or c", cut short when the list is long. */
export function join<T>(
  items: readonly T[],
  word: "and" | "or",
  phrase: (item: T) => string = String,
): string {
  const shown = items.slice(0, MAX_LISTED).map(phrase);
  const last = items.length > MAX_LISTED ? `${items.length - MAX_LISTED} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} ${word} ${last}` : (last ?? "none");
}

export const either = (values: readonly unknown[]): string => join(values, "or", show);
export const allOf = (values: readonly unknown[]): string => join(values, "and", show);

export const counted = (count: number | bigint, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

/** A JSON type's name with its article. */
export const aType = (type: string): string =>
  type === "null" ? type : `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;

/** The choice that a word is probably a misspelling of. */
export function closest(word: unknown, choices: readonly unknown[]): string | undefined {
  if (typeof word !== "string" || word.length > MAX_SHOWN_LENGTH) return undefined;
  let best: string | undefined;
  let limit = Math.min(3, Math.floor(word.length / 2));
  for (const choice of choices) {
    if (typeof choice !== "string" || Math.abs(choice.length - word.length) > limit) continue;
    const distance = leven(word.toLowerCase(), choice.toLowerCase());
    if (distance <= limit) [best, limit] = [choice, distance - 1];
  }
  return best;
}

/** A sentence to append to a message, or nothing when no choice is close. */
export function didYouMean(word: unknown, choices: readonly unknown[]): string {
  const meant = closest(word, choices);
  return meant === undefined ? "" : ` Did you mean ${show(meant)}?`;
}
