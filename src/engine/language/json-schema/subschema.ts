import type { JsonObject } from "../../json.js";
import type { Check } from "./evaluation.js";

/** A schema or a part of one, with its references resolved. */
export interface Subschema {
  /** A JSON Pointer from the root schema. */
  path: string;
  /** The keywords whose values are well formed. */
  keywords: JsonObject;
  /** Whether this is the schema `false`. */
  forbids: boolean;
  resource: Resource;
  /** By keyword, then by name or index. A lone subschema, or a reference's target, is under "". */
  children: Map<string, Map<string, Subschema>>;
  /** The `$dynamicAnchor` that can redirect this subschema's `$dynamicRef`. */
  dynamicName?: string;
  /** Whether a reference leads here, so that one value can arrive by many routes. */
  referenced: boolean;
  checks: Check[];
}

/** The root schema, or a subschema with an `$id`. */
export interface Resource {
  uri: string;
  path: string;
  anchors: Map<string, Subschema>;
  dynamicAnchors: Map<string, Subschema>;
}

export const namedChildren = (schema: Subschema, keyword: string): Map<string, Subschema> =>
  schema.children.get(keyword) ?? new Map();

export const childrenOf = (schema: Subschema, keyword: string): Subschema[] => [
  ...namedChildren(schema, keyword).values(),
];

export const childOf = (schema: Subschema, keyword: string): Subschema | undefined =>
  schema.children.get(keyword)?.get("");

/** The given subschemas, and all that they lead to through the given keywords. */
export function reachable(from: Subschema[], keywords: readonly string[]): Subschema[] {
  const found = new Set(from);
  for (const schema of found) {
    for (const child of keywords.flatMap((keyword) => childrenOf(schema, keyword)))
      found.add(child);
  }
  return [...found];
}
