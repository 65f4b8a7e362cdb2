import { type ExecutionResult, GraphQLError, Kind } from "graphql";
import type { Logger } from "pino";
import { faultOf, statusOf } from "../faults.js";
import { withoutDraftText } from "./draft-errors.js";

/** GraphQL's own errors pass. All others become what `faultOf` allows. */
export function maskError(error: unknown, log: Logger): GraphQLError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  if (error instanceof GraphQLError && cause instanceof GraphQLError) {
    // graphql-js gives a variable's fault no code.
    if (error.nodes?.[0]?.kind === Kind.VARIABLE_DEFINITION)
      error.extensions.code ??= "INVALID_INPUT";
    return withoutDraftText(error);
  }

  const fault = faultOf(cause, log);
  const { nodes, path } =
    error instanceof GraphQLError ? error : { nodes: undefined, path: undefined };
  // One field's failure leaves the status alone. A failure of the whole request sets it.
  const http = path ? undefined : { status: statusOf(fault) };
  return new GraphQLError(fault.message, {
    nodes,
    path,
    extensions: { code: fault.code, ...(http && { http }) },
  });
}

export const maskResult = (result: ExecutionResult, log: Logger): ExecutionResult =>
  result.errors
    ? { ...result, errors: result.errors.map((error) => maskError(error, log)) }
    : result;
