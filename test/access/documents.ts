import type { GraphQLField } from "graphql";

/** An operation on one root field, under the alias `it`, with a variable for each argument. */
export function documentFor(
  kind: string,
  { name, args }: GraphQLField<any, any>,
  selection: string,
) {
  const each = (text: (arg: (typeof args)[number]) => string) =>
    args.length > 0 ? `(${args.map(text).join(", ")})` : "";
  const variables = each(
    (arg) =>
      `$${arg.name}: ${String(arg.type).replace(/!$/, arg.defaultValue === undefined ? "!" : "")}`,
  );
  return `${kind} ${variables} { it: ${name}${each((arg) => `${arg.name}: $${arg.name}`)} ${selection} }`;
}
