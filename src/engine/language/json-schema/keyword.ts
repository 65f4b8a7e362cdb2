import type { z } from "zod";
import type { Check } from "./evaluation.js";
import type { Pattern } from "./pattern.js";
import type { Subschema } from "./subschema.js";

/** Compiles a pattern found at a path within the subschema, or reports why it cannot. */
export type PatternAt = (source: string, ...path: string[]) => Pattern;

export interface Keyword {
  /** What the keyword's value must look like, not counting the subschemas in it. */
  shape: z.ZodType;
  /** Whether the value is one subschema, or an array or object of them. */
  holds?: "one" | "many";
  /** Whether its subschemas apply to the same value, rather than to a part of it. */
  inPlace?: boolean;
  /** Left out when the keyword constrains nothing, or when a sibling does its work. */
  compile?: (schema: Subschema, patternAt: PatternAt, argument: unknown) => Check;
}

/** A keyword that judges a value by its own argument, with no subschema. */
export const assertion = <T>(
  shape: z.ZodType<T>,
  compile: (argument: T, patternAt: PatternAt) => Check,
): Keyword => ({
  shape,
  compile: (_, patternAt, argument) => compile(shape.parse(argument), patternAt),
});
