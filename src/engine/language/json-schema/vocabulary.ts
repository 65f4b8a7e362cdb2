import { z } from "zod";
import { didYouMean, show } from "../wording.js";
import { APPLICATORS, NAMED_SCHEMAS, ONE_SCHEMA } from "./applicators.js";
import { ASSERTIONS } from "./assertions.js";
import type { Keyword } from "./keyword.js";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

const text = { shape: z.string() };
const flag = { shape: z.boolean() };
const anchor = {
  shape: z.string().regex(/^[A-Za-z_][-\w.]*$/, {
    error: 'must be a letter or "_" followed by letters, digits, "-", "_" or ".".',
  }),
};

/** Keywords that name, hold or describe schemas, and that the standard has constrain nothing. */
const DECLARATIONS: Record<string, Keyword> = {
  $schema: {
    shape: z.enum([DIALECT, `${DIALECT}#`], { error: `must be "${DIALECT}", or be left out.` }),
  },
  $id: {
    shape: z.string().regex(/^[^#]*#?$/, { error: 'cannot have a fragment. Use "$anchor".' }),
  },
  $anchor: anchor,
  $dynamicAnchor: anchor,
  $defs: NAMED_SCHEMAS,
  definitions: NAMED_SCHEMAS,
  $comment: text,
  title: text,
  description: text,
  default: { shape: z.unknown() },
  examples: { shape: z.array(z.unknown()) },
  deprecated: flag,
  readOnly: flag,
  writeOnly: flag,
  contentEncoding: text,
  contentMediaType: text,
  contentSchema: ONE_SCHEMA,
};

/** One table both admits a keyword and enforces it, so none can be admitted and then ignored. */
export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map(
  Object.entries({ ...DECLARATIONS, ...ASSERTIONS, ...APPLICATORS }),
);

/** What to write in place of keywords from other drafts and dialects. */
const REPLACEMENTS = new Map([
  ["nullable", 'Add "null" to "type" instead.'],
  ["dependencies", 'Use "dependentRequired" or "dependentSchemas".'],
  ["additionalItems", 'Use "prefixItems" with "items".'],
  ["$recursiveRef", 'Use "$dynamicRef".'],
  ["$recursiveAnchor", 'Use "$dynamicAnchor".'],
  ["$vocabulary", "It belongs in a meta-schema. Remove it."],
]);

export function unknownKeyword(name: string): string {
  const remedy =
    REPLACEMENTS.get(name) ??
    (didYouMean(name, [...KEYWORDS.keys()]).trim() ||
      'Remove it, or move it under "properties" if it is a field of the response.');
  return `${show(name)} is not a draft 2020-12 keyword that can be enforced. ${remedy}`;
}
