/** Turns an operation into a function, which answers as graphql-js would. */
import {
  type DocumentNode,
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  getNamedType,
  getVariableValues,
  type GraphQLSchema,
  type OperationDefinitionNode,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from "graphql";
import { compileQuery, isCompiledQuery } from "graphql-jit";

export type Run = (args: ExecutionArgs) => ExecutionResult | Promise<ExecutionResult>;

export function compile(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): Run {
  // A function of its own, since shared results are kept by the function that made them.
  if (defeatsCompiler(schema, document)) return (args) => execute(args);
  const query = compileQuery(schema, document, operation.name?.value);
  if (!isCompiledQuery(query)) return () => query;
  return ({ rootValue, contextValue, variableValues }) => {
    const result = query.query(rootValue, contextValue, variableValues);
    if (result instanceof Promise || "data" in result) return result;
    // A variable was refused, and the compiled message names the wrong one if the fault is nested.
    const { errors } = getVariableValues(
      schema,
      operation.variableDefinitions ?? [],
      variableValues ?? {},
      { maxErrors: 50 },
    );
    return errors ? { errors } : result;
  };
}

/** graphql-jit silently drops a variable inside a JSON literal, and a field aliased `__proto__`. */
function defeatsCompiler(schema: GraphQLSchema, document: DocumentNode): boolean {
  const types = new TypeInfo(schema);
  let defeats = false;
  const visitor = visitWithTypeInfo(types, {
    Field({ alias }) {
      defeats ||= alias?.value === "__proto__";
    },
    Variable(_variable, key) {
      // What is inside a scalar has no type of its own, but an item of its list has the scalar's.
      const type = types.getInputType();
      defeats ||= !type || (typeof key === "number" && getNamedType(type).name === "JSON");
    },
  });
  visit(document, visitor);
  return defeats;
}
