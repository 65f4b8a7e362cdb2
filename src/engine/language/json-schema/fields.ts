/** What a schema says for certain about an object's properties, seen through `$ref` and `allOf`. */
import type { Json } from "../../json.js";
import { namedChildren, reachable, type Subschema } from "./subschema.js";

const ALWAYS = ["$ref", "allOf"];
const SOMETIMES = [...ALWAYS, "anyOf", "oneOf", "then", "else", "dependentSchemas"];

export interface Domain {
  /** The types that a value can have. Undefined when none is declared. */
  types?: string[];
  /** The values that `enum` and `const` leave. Undefined when neither is declared. */
  values?: Json[];
}

const strings = (value: Json | undefined): string[] =>
  [value].flat().filter((item) => typeof item === "string");

const admits = (types: string[], type: string): boolean =>
  types.includes(type) || (type === "integer" && types.includes("number"));

const commonTypes = (a: string[], b: string[]): string[] =>
  [...new Set([...a, ...b])].filter((type) => admits(a, type) && admits(b, type));

function commonValues(a: Json[], b: Json[]): Json[] {
  const others = new Set(b);
  return a.filter((value) => others.has(value));
}

/** What a value can be when it has to fit all of these subschemas. */
export function domainOf(schemas: Subschema[]): Domain {
  const keywords = reachable(schemas, ALWAYS).map((schema) => schema.keywords);
  const types = keywords.flatMap(({ type }) => (type ? [strings(type)] : []));
  const values = keywords.flatMap((each) => [
    ...(Array.isArray(each.enum) ? [each.enum] : []),
    ...(each.const === undefined ? [] : [[each.const]]),
  ]);
  return {
    types: types.length > 0 ? types.reduce(commonTypes) : undefined,
    values: values.length > 0 ? values.reduce(commonValues) : undefined,
  };
}

export const requiredFields = (root: Subschema): string[] => [
  ...new Set(reachable([root], ALWAYS).flatMap(({ keywords }) => strings(keywords.required))),
];

/** The subschemas that `properties` gives for one field. */
export const fieldSchemas = (root: Subschema, field: string): Subschema[] =>
  reachable([root], ALWAYS).flatMap((each) => namedChildren(each, "properties").get(field) ?? []);

/** Where the schema first declares or requires a field, in any branch. */
export function declarationOf(root: Subschema, field: string): string | undefined {
  for (const schema of reachable([root], SOMETIMES)) {
    const declared = namedChildren(schema, "properties").get(field);
    if (declared) return declared.path;
    const index = strings(schema.keywords.required).indexOf(field);
    if (index >= 0) return `${schema.path}/required/${index}`;
  }
  return undefined;
}
