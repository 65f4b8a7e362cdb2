/**
 * JSON Schema draft 2020-12, for schemas that users write.
 *
 * The evaluator is our own because the libraries either misjudge `unevaluated*` and `$dynamicRef`
 * (Ajv, schemasafe) or run patterns on the backtracking engine (json-schema-library, cfworker,
 * Hyperjump), and none can bound the work that one value costs.
 */
import type { JsonObject, Problem } from "../json.js";
import { evaluate } from "./json-schema/evaluation.js";
import { parseSchema } from "./json-schema/parse.js";

type Validate = (value: unknown) => Problem[];

const compiled = new WeakMap<JsonObject, Validate>();

/** Why a schema cannot be enforced exactly. Empty when it can. */
export const schemaProblems = (schema: unknown): Problem[] => parseSchema(schema).problems;

/** Takes a schema with no `schemaProblems`. The result takes values that are storable JSON. */
export function compileSchema(schema: JsonObject): Validate {
  let validate = compiled.get(schema);
  if (!validate) {
    const { root, problems } = parseSchema(schema);
    const [problem] = problems;
    if (problem || !root) {
      throw new Error(`Cannot enforce schema #${problem?.path}: ${problem?.message}`);
    }
    validate = (value) => evaluate(root, value);
    compiled.set(schema, validate);
  }
  return validate;
}
