import type { z } from "zod";
import { isJsonObject, pointer, type Problem } from "../json.js";
import { allOf, aType, closest, counted, didYouMean, either, show } from "./wording.js";

type Issue = z.core.$ZodRawIssue;

export interface ShapeProblem extends Problem {
  kind: "missing" | "unknown" | "bound" | "invalid";
}

const EXPECTED: Record<string, string> = { int: "integer", map: "object" };

/**
 * Checks a value against a shape and words what is wrong for the value's author. `name` is what
 * to call the value itself. A shape that sets its own `error` gives the rest of the sentence.
 */
export function shapeProblems(shape: z.ZodType, value: unknown, name: string): ShapeProblem[] {
  // Zod tells only its error map which fields an object has, so they are noted on the way.
  const fieldsOf = new Map<unknown, string[]>();
  const error = (issue: Issue) => {
    if (issue.code === "unrecognized_keys") fieldsOf.set(issue.input, fieldNames(issue.inst));
    return complaint(issue);
  };
  const issues = shape.safeParse(value, { error, reportInput: true }).error?.issues ?? [];

  const misspelt = new Set<string>();
  const problems = issues.flatMap((issue): ShapeProblem[] => {
    if (issue.code !== "unrecognized_keys") {
      const message = `${subject(issue.path, name)} ${issue.message}`;
      return [{ kind: kindOf(issue), path: pointer(issue.path), message }];
    }
    const fields = fieldsOf.get(issue.input) ?? [];
    const absent = fields.filter((field) => issue.input?.[field] === undefined);
    return issue.keys.map((key) => {
      const meant = closest(key, absent);
      if (meant) misspelt.add(pointer([...issue.path, meant]));
      const remedy = didYouMean(key, absent) || ` Remove it: the fields are ${allOf(fields)}.`;
      const message = `${show(key)} is not a field here.${remedy}`;
      return { kind: "unknown", path: pointer([...issue.path, key]), message };
    });
  });
  // A misspelt field is one mistake, not an unknown field and a missing one.
  return problems.filter(({ path }) => !misspelt.has(path));
}

const fieldNames = (shape: unknown): string[] =>
  isJsonObject(shape) && isJsonObject(shape.shape) ? Object.keys(shape.shape) : [];

function subject(path: readonly PropertyKey[], name: string): string {
  const last = path.at(-1);
  if (last === undefined) return name;
  return typeof last === "number" ? `${subject(path.slice(0, -1), name)}[${last}]` : String(last);
}

function kindOf(issue: z.core.$ZodIssue): ShapeProblem["kind"] {
  if (issue.code === "too_big" || issue.code === "too_small") return "bound";
  return issue.input === undefined ? "missing" : "invalid";
}

/** The end of a sentence about a value that is missing or is not what was wanted. */
export const mustBe = (wanted: string, value: unknown): string =>
  value === undefined
    ? `is missing. It must be ${wanted}.`
    : `must be ${wanted}, not ${show(value)}.`;

const mustBeOneOf = (choices: readonly unknown[], value: unknown): string =>
  mustBe(either(choices), value) + didYouMean(value, choices);

function complaint(issue: Issue): string | undefined {
  const { input } = issue;
  switch (issue.code) {
    case "invalid_type": {
      const fields = fieldNames(issue.inst);
      const type = aType(EXPECTED[issue.expected] ?? issue.expected);
      return mustBe(fields.length > 0 ? `${type} (its fields are ${allOf(fields)})` : type, input);
    }
    case "invalid_value":
      return mustBeOneOf(issue.values, input);
    case "invalid_union":
      return issue.discriminator && Array.isArray(issue.options) && isJsonObject(input)
        ? mustBeOneOf(issue.options, input[issue.discriminator])
        : undefined;
    case "too_big":
      return outOfBounds("at most", issue.maximum, input);
    case "too_small":
      return outOfBounds(issue.inclusive ? "at least" : "more than", issue.minimum, input);
    default:
      return undefined;
  }
}

function outOfBounds(relation: string, bound: number | bigint, value: unknown): string {
  if (typeof value !== "string" && !Array.isArray(value)) {
    return mustBe(`${relation} ${bound}`, value);
  }
  if (value.length === 0) return "cannot be empty.";
  const unit = typeof value === "string" ? "character" : "item";
  return `must have ${relation} ${counted(bound, unit)}, not ${value.length}.`;
}
