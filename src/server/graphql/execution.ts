/** Runs operations compiled, within the cost limit, for HTTP and WebSocket alike. */
import {
  createSourceEventStream,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  locatedError,
  type OperationDefinitionNode,
} from "graphql";
import type { Plugin } from "graphql-yoga";
import { MAX_QUERY_COST } from "../limits.js";
import { compile, type Run } from "./compile.js";
import { costOf } from "./cost.js";

// By operation, not by document, which may hold several.
const compiled = new WeakMap<OperationDefinitionNode, Run>();

const refusal = (message: string, code: string): ExecutionResult => ({
  errors: [new GraphQLError(message, { extensions: { code, http: { spec: true, status: 400 } } })],
});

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
  const run = compiled.get(operation) ?? compile(args.schema, document, operation);
  compiled.set(operation, run);
  return run;
}

export function execute(args: ExecutionArgs): ExecutionResult | Promise<ExecutionResult> {
  const run = prepare(args);
  return typeof run === "function" ? run(args) : run;
}

/** A service hands the same object to subscribers who would see the same thing. It is resolved once. */
const resolved = new WeakMap<object, { run: Run; switches: string; result: ReturnType<Run> }[]>();

function resolveOnce(
  run: Run,
  args: ExecutionArgs,
  switches: string,
  notice: object,
): ReturnType<Run> {
  const known = resolved
    .get(notice)
    ?.find((entry) => entry.run === run && entry.switches === switches);
  if (known) return known.result;
  const result = run({ ...args, rootValue: notice });
  resolved.set(notice, [...(resolved.get(notice) ?? []).slice(-15), { run, switches, result }]);
  return result;
}

export async function subscribe(
  args: ExecutionArgs,
): Promise<ExecutionResult | AsyncIterableIterator<ExecutionResult>> {
  const run = prepare(args);
  if (typeof run !== "function") return run;
  const source = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in source)) return source;

  // Shared notices have no fields with arguments, so only @skip and @include can tell them apart.
  const switches = JSON.stringify(
    Object.entries(args.variableValues ?? {}).filter(([, value]) => typeof value === "boolean"),
  );
  const notices = (source as AsyncIterable<object>)[Symbol.asyncIterator]();
  const done = { done: true, value: undefined } as const;
  const results: AsyncIterableIterator<ExecutionResult> = {
    [Symbol.asyncIterator]: () => results,
    async next() {
      try {
        const notice = await notices.next();
        return notice.done
          ? done
          : { done: false, value: await resolveOnce(run, args, switches, notice.value) };
      } catch (error) {
        // As a last result it is masked like any other, and keeps its code. Thrown, it would do neither.
        await notices.return?.();
        return { done: false, value: { errors: [locatedError(error, undefined)] } };
      }
    },
    async return() {
      await notices.return?.();
      return done;
    },
  };
  return results;
}

export const useCompiledExecution = (): Plugin => ({
  onExecute: ({ setExecuteFn }) => setExecuteFn(execute),
  onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(subscribe),
});
