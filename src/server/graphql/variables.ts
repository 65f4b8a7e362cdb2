/** Large variables, whose faults and repeats would cost many times their size. */
import {
  type ExecutionArgs,
  getVariableValues,
  GraphQLError,
  type OperationDefinitionNode,
  visit,
} from "graphql";
import { sizeOf } from "../../engine/json.js";
import { MAX_REPEATED_CHARACTERS } from "../limits.js";

const SMALL = 8 * 1024;

export function checkLargeVariables(
  { schema, document, variableValues }: ExecutionArgs,
  operation: OperationDefinitionNode,
): readonly GraphQLError[] | undefined {
  if (!variableValues || sizeOf(variableValues, SMALL) <= SMALL) return undefined;

  const used = new Set<string>();
  let room = MAX_REPEATED_CHARACTERS;
  visit(document, {
    OperationDefinition: (node) => (node === operation ? undefined : false),
    VariableDefinition: () => false,
    Variable({ name: { value: name } }) {
      if (used.has(name) && room >= 0) room -= sizeOf(variableValues[name], room);
      used.add(name);
    },
  });
  if (room < 0) {
    const message = `Variables that are used again can add at most ${MAX_REPEATED_CHARACTERS} characters.`;
    return [new GraphQLError(message, { extensions: { code: "LIMIT_EXCEEDED" } })];
  }
  // graphql-jit would make an error for every fault, and each would quote the value.
  const definitions = operation.variableDefinitions ?? [];
  return getVariableValues(schema, definitions, variableValues, { maxErrors: 1 }).errors;
}
