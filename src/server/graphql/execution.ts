/** Runs operations compiled, within the cost limit, for HTTP and WebSocket alike. */
import {
  createSourceEventStream,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  type OperationDefinitionNode,
} from "graphql";
import type { Plugin } from "graphql-yoga";
import type { Stream } from "../../services/stream.js";
import { MAX_QUERY_COST } from "../limits.js";
import { compile, type Run } from "./compile.js";
import { costOf } from "./cost.js";
import { refusal, withinSize } from "./replies.js";
import { Results } from "./results.js";
import { checkLargeVariables } from "./variables.js";

// By operation, not by document, which may hold several.
const compiled = new WeakMap<OperationDefinitionNode, Run>();

function prepare(args: ExecutionArgs): Run | ExecutionResult {
  const { document } = args;
  const operation = getOperationAST(document, args.operationName);
  if (!operation)
    return refusal("Name one of the document's operations.", "OPERATION_RESOLUTION_FAILURE");
  const cost = costOf(document, operation, args.variableValues ?? {});
  if (cost > MAX_QUERY_COST) {
    return refusal(
      `The operation could return ${cost} fields, and the limit is ${MAX_QUERY_COST}. Ask for smaller pages.`,
      "LIMIT_EXCEEDED",
    );
  }
  const errors = checkLargeVariables(args, operation);
  if (errors) return { errors };
  const run = compiled.get(operation) ?? compile(args.schema, document, operation);
  compiled.set(operation, run);
  return run;
}

export async function execute(args: ExecutionArgs): Promise<ExecutionResult> {
  const run = prepare(args);
  return typeof run === "function" ? withinSize(await run(args)) : run;
}

export async function subscribe(args: ExecutionArgs): Promise<ExecutionResult | Results> {
  const run = prepare(args);
  if (typeof run !== "function") return run;
  const source = await createSourceEventStream(args);
  return Symbol.asyncIterator in source ? new Results(source as Stream<object>, run, args) : source;
}

export const useCompiledExecution = (): Plugin => ({
  onExecute: ({ setExecuteFn }) => setExecuteFn(execute),
  onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(subscribe),
});
