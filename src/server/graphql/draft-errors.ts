/** GraphQL quotes a variable that it refuses, and a draft's text must reach no error message. */
import { GraphQLError, Kind, print } from "graphql";

const PLACE = / at "([\w.[\]]+)"$/;
const MISSING_FIELD = /^Field "\w+" of required type "[\w![\]]+" was not provided\.$/;

export function withoutDraftText(error: GraphQLError): GraphQLError {
  const { nodes, extensions, message, originalError } = error;
  const [node] = nodes ?? [];
  if (node?.kind !== Kind.VARIABLE_DEFINITION || !originalError) return error;
  if (!print(node.type).includes("RlhfDraftInput")) return error;

  const reason = originalError.message;
  const [, place = node.variable.name.value] =
    PLACE.exec(message.slice(0, -`; ${reason}`.length)) ?? [];
  const fault = MISSING_FIELD.test(reason) ? reason : "It has the wrong type, or an unknown field.";
  return new GraphQLError(`$${place} is invalid. ${fault}`, { nodes, extensions });
}
