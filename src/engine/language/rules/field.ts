/** Rule 7: a reducer's field is one that every response has, and of a type that it can read. */
import type { Scalar } from "../document.js";
import { hasType } from "../json-schema/assertions.js";
import { domainOf, fieldSchemas, requiredFields, type Domain } from "../json-schema/fields.js";
import { allOf, aType, didYouMean, either, join, show } from "../wording.js";
import type { Fault } from "./fault.js";
import { dig, type NodeOutline } from "./outline.js";

/** One value that a `k_of_n` predicate looks for. */
export interface Match {
  path: string;
  value: Scalar;
}

const READS = {
  k_of_n: {
    types: ["string", "integer", "boolean"],
    remedy: 'Give it an "enum", or the type "string", "integer" or "boolean".',
  },
  threshold: {
    types: ["number", "integer"],
    remedy: 'Give it the type "number" or "integer".',
  },
};

export function fieldFaults(
  reducer: NodeOutline,
  op: keyof typeof READS,
  review: NodeOutline,
  matches: Match[],
): Fault[] {
  const field = dig(reducer.source, "config", "field");
  const { root, problems = [] } = review.responseSchema ?? {};
  if (typeof field !== "string" || !root) return [];
  const schemas = fieldSchemas(root, field);
  const required = requiredFields(root);
  const fault = (message: string) => [{ rule: 7, path: `${reducer.path}/config/field`, message }];
  // What a broken schema seems to lack may be in the part that could not be read.
  const isBrokenAt = (paths: string[]) =>
    problems.some(({ path }) => paths.some((at) => path === at || path.startsWith(`${at}/`)));
  const isBrokenAtTop = problems.some(({ path }) => !path.startsWith("/properties/"));

  if (!required.includes(field)) {
    if (isBrokenAtTop) return [];
    return fault(
      schemas.length > 0
        ? `A response to ${show(review.id)} may leave out ${show(field)}. Add it to "required" in that node's response_schema.`
        : `The response_schema of ${show(review.id)} has no field ${show(field)}.${didYouMean(field, required)} Its required fields are ${allOf(required)}.`,
    );
  }

  const domain = domainOf(schemas);
  const { types, values } = domain;
  const { types: readable, remedy } = READS[op];
  const isEnum = op === "k_of_n" && values !== undefined;
  if (!isEnum && !types?.every((type) => readable.includes(type))) {
    if (isBrokenAtTop || isBrokenAt(schemas.map(({ path }) => path))) return [];
    const declared = types ? `is ${join(types.map(aType), "or")}` : 'declares no "type"';
    return fault(
      `${op} cannot read ${show(field)} of ${show(review.id)}, which ${declared}. ${remedy}`,
    );
  }
  return op === "k_of_n" ? matches.flatMap((match) => impossibleMatch(match, field, domain)) : [];
}

function impossibleMatch(
  { path, value }: Match,
  field: string,
  { types, values }: Domain,
): Fault[] {
  const fault = (remedy: string) => [
    { rule: 7, path, message: `${show(field)} can never be ${show(value)}.${remedy}` },
  ];
  if (values && !values.includes(value)) {
    return fault(`${didYouMean(value, values.slice(0, 100))} It can be ${either(values)}.`);
  }
  if (types && !types.some((type) => hasType(value, type))) {
    return fault(` Use ${join(types.map(aType), "or")}.`);
  }
  return [];
}
