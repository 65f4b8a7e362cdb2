/** The keywords that judge a value without a subschema. */
import Big from "big.js";
import { z } from "zod";
import { canonicalJson } from "../../hash.js";
import { isJsonObject } from "../../json.js";
import { mustBe } from "../shape-problems.js";
import { aType, clip, counted, didYouMean, either, join, show } from "../wording.js";
import type { Check, Evaluation } from "./evaluation.js";
import { FORMATS } from "./formats.js";
import { assertion, type Keyword } from "./keyword.js";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];

export function hasType(value: unknown, type: string): boolean {
  if (value === null) return type === "null";
  if (Array.isArray(value)) return type === "array";
  return type === "integer" ? Number.isInteger(value) : typeof value === type;
}

const distinct = (item: z.ZodType<string>) =>
  z
    .array(item)
    .max(10_000)
    .refine((items) => new Set(items).size === items.length, {
      error: "lists a name twice. Remove the repeat.",
    });

const names = distinct(z.string());

export const nonNegativeInteger = z
  .number()
  .min(0)
  .refine(Number.isInteger, { error: "must be a whole number." });

/** Read as a Map, because z.record passes over a property named `__proto__`. */
const namesByProperty = z.preprocess(
  (value) => (isJsonObject(value) ? new Map(Object.entries(value)) : value),
  z.map(z.string(), names),
);

/** Equal JSON values have equal fingerprints, which makes `uniqueItems` linear. */
function fingerprint(value: unknown, evaluation: Evaluation): string {
  const text = canonicalJson(value);
  evaluation.budget.spend(1 + text.length / (typeof value === "object" ? 2 : 32));
  return text;
}

function oneOfValues(values: unknown[]): Check {
  const allowed = new Set(values.map(canonicalJson));
  const choices = join(
    [...allowed].map((text) => clip(text, 200)),
    "or",
  );
  return (value, evaluation) => {
    if (allowed.has(fingerprint(value, evaluation))) return;
    evaluation.fail(
      allowed.size > 0 ? `Must be ${choices}, not ${show(value)}.` : "No value is allowed here.",
    );
  };
}

const numberBound = (relation: string, holds: (value: number, bound: number) => boolean) =>
  assertion(z.number(), (bound) => (value, evaluation) => {
    if (typeof value !== "number" || holds(value, bound)) return;
    evaluation.fail(`Must be ${relation} ${bound}, not ${value}.`);
  });

type Measure = (value: unknown, evaluation: Evaluation) => number | undefined;

const characters: Measure = (value, evaluation) => {
  if (typeof value !== "string") return undefined;
  evaluation.budget.spend(value.length / 32);
  return value.replace(/[\uDC00-\uDFFF]/g, "").length;
};

const items: Measure = (value) => (Array.isArray(value) ? value.length : undefined);

const properties: Measure = (value, evaluation) =>
  isJsonObject(value) ? evaluation.keysOf(value).length : undefined;

const sizeBound = (
  relation: "at least" | "at most",
  measure: Measure,
  one: string,
  many?: string,
) =>
  assertion(nonNegativeInteger, (bound) => (value, evaluation) => {
    const size = measure(value, evaluation);
    if (size === undefined || (relation === "at least" ? size >= bound : size <= bound)) return;
    evaluation.fail(`Must have ${relation} ${counted(bound, one, many)}, not ${size}.`);
  });

function requireAll(required: string[], value: unknown, evaluation: Evaluation, because = "") {
  if (!isJsonObject(value)) return;
  evaluation.budget.spend(required.length / 4);
  for (const name of required) {
    if (Object.hasOwn(value, name)) continue;
    evaluation.fail(`The property ${show(name)} is required${because}.`, name);
  }
}

export const ASSERTIONS: Record<string, Keyword> = {
  type: assertion(
    z.union([z.enum(TYPES), distinct(z.enum(TYPES)).min(1)], {
      error: ({ input }) =>
        `${mustBe(`${either(TYPES)}, or a list of those`, input)}${didYouMean(input, TYPES)}`,
    }),
    (argument) => {
      const types = [argument].flat();
      const wanted = join(types.map(aType), "or");
      return (value, evaluation) => {
        if (types.some((type) => hasType(value, type))) return;
        evaluation.fail(`Must be ${wanted}, not ${show(value)}.`);
      };
    },
  ),
  enum: assertion(z.array(z.unknown()), oneOfValues),
  const: assertion(z.unknown(), (only) => oneOfValues([only])),

  minimum: numberBound("at least", (value, bound) => value >= bound),
  maximum: numberBound("at most", (value, bound) => value <= bound),
  exclusiveMinimum: numberBound("more than", (value, bound) => value > bound),
  exclusiveMaximum: numberBound("less than", (value, bound) => value < bound),
  multipleOf: assertion(z.number().positive(), (argument) => {
    // In decimal, because 0.3 is not a multiple of 0.1 in binary.
    const divisor = new Big(argument);
    return (value, evaluation) => {
      if (typeof value !== "number") return;
      const dividend = new Big(value);
      evaluation.budget.spend(8 * (1 + Math.abs(dividend.e - divisor.e)));
      if (dividend.mod(divisor).eq(0)) return;
      evaluation.fail(`Must be a multiple of ${argument}, not ${value}.`);
    };
  }),

  minLength: sizeBound("at least", characters, "character"),
  maxLength: sizeBound("at most", characters, "character"),
  pattern: assertion(z.string(), (source, patternAt) => {
    const matches = patternAt(source, "pattern");
    return (value, evaluation) => {
      if (typeof value !== "string" || matches(value, evaluation)) return;
      evaluation.fail(`Must match the pattern /${clip(source, 200)}/.`);
    };
  }),
  format: assertion(z.enum(Object.keys(FORMATS)), (name) => {
    const { test, example, cost = 2 } = FORMATS[name]!;
    return (value, evaluation) => {
      if (typeof value !== "string") return;
      evaluation.budget.spend(value.length * cost);
      if (test(value)) return;
      evaluation.fail(`Must be in the ${name} format, like ${show(example)}, not ${show(value)}.`);
    };
  }),

  minItems: sizeBound("at least", items, "item"),
  maxItems: sizeBound("at most", items, "item"),
  uniqueItems: assertion(z.boolean(), (unique) => (value, evaluation) => {
    if (!unique || !Array.isArray(value)) return;
    const seen = new Map<string, number>();
    value.forEach((item, index) => {
      const text = fingerprint(item, evaluation);
      const first = seen.get(text);
      if (first === undefined) seen.set(text, index);
      else evaluation.fail(`Repeats item ${first}. The items must all differ.`, index);
    });
  }),

  minProperties: sizeBound("at least", properties, "property", "properties"),
  maxProperties: sizeBound("at most", properties, "property", "properties"),
  required: assertion(names, (required) => (value, evaluation) => {
    requireAll(required, value, evaluation);
  }),
  dependentRequired: assertion(namesByProperty, (dependents) => (value, evaluation) => {
    if (!isJsonObject(value)) return;
    for (const name of evaluation.keysOf(value)) {
      const required = dependents.get(name);
      if (required) requireAll(required, value, evaluation, ` when ${show(name)} is given`);
    }
  }),
};
