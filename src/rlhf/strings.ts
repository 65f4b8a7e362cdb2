/** Takes the strings out of a JSON value for the redactor, and puts them back. */
import { isJsonObject, type Json, type JsonObject, pointer } from "../engine/json.js";

export interface Located {
  text: string;
  /** The property that it sits under, in a part whose keys are the author's own. */
  key?: string;
  path: string;
}

/** Under these, keys and numbers are free text as well: `{"jo@example.com": 4155550123}`. */
const FREE_FORM = new Set(["labels", "consent", "config"]);

/** These keys are the format's own, and stay whatever a program or a draft asks to remove. */
const FIXED_KEYS = new Set(["training_use", "opt_out", "lawful_basis", "preference_explanation"]);

type Replace = (found: Located) => string;

function walk(
  value: Json | undefined,
  path: (string | number)[],
  key: string | undefined,
  replace: Replace,
): Json | undefined {
  const isFree = path.some((step) => FREE_FORM.has(String(step)));
  if (typeof value === "string" || (isFree && typeof value === "number")) {
    const text = replace({
      text: String(value),
      key: isFree ? key : undefined,
      path: pointer(path),
    });
    return text === String(value) ? value : text;
  }
  if (Array.isArray(value))
    return value.map((item, index) => walk(item, [...path, index], key, replace) ?? null);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([name, child]) => [
    isFree && !FIXED_KEYS.has(name) ? replace({ text: name, path: pointer(path) }) : name,
    walk(child, [...path, name], name, replace),
  ]);
  return Object.fromEntries(entries);
}

export function stringsOf(value: object): Located[] {
  const found: Located[] = [];
  walk(value as JsonObject, [], undefined, (string) => (found.push(string), string.text));
  return found;
}

/** `texts` are the replacements of `stringsOf(value)`, in its order. */
export function withStrings<Value extends object>(value: Value, texts: string[]): Value {
  let next = 0;
  return walk(value as JsonObject, [], undefined, () => texts[next++] ?? "") as Value;
}
