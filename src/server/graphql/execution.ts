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
import { sizeOf } from "../../engine/json.js";
import type { Context } from "../../services/context.js";
import { MAX_QUERY_COST, MAX_REPLY_CHARACTERS } from "../limits.js";
import { compile, type Run } from "./compile.js";
import { costOf } from "./cost.js";
import { checkLargeVariables } from "./variables.js";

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
  const errors = checkLargeVariables(args, operation);
  if (errors) return { errors };
  const run = compiled.get(operation) ?? compile(args.schema, document, operation);
  compiled.set(operation, run);
  return run;
}

/** Aliases and shared rows can repeat one long text many times, which only serialising would copy. */
const withinSize = (result: ExecutionResult): ExecutionResult =>
  sizeOf(result.data, MAX_REPLY_CHARACTERS) <= MAX_REPLY_CHARACTERS
    ? result
    : refusal(
        `The operation ran, but a reply can have at most ${MAX_REPLY_CHARACTERS} characters. Ask for fewer fields or smaller pages.`,
        "LIMIT_EXCEEDED",
      );

export async function execute(args: ExecutionArgs): Promise<ExecutionResult> {
  const run = prepare(args);
  return typeof run === "function" ? withinSize(await run(args)) : run;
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
  const running = run({ ...args, rootValue: notice });
  const result = running instanceof Promise ? running.then(withinSize) : withinSize(running);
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
  const { quotas, caller } = args.contextValue as Context;
  let release: (() => void) | undefined;
  let ended = false;
  const done = { done: true, value: undefined } as const;
  const results: AsyncIterableIterator<ExecutionResult> = {
    [Symbol.asyncIterator]: () => results,
    async next() {
      if (ended) return done;
      try {
        // Not before: a stream that is never read is never ended either.
        release ??= quotas.subscriptions.take(caller);
        const notice = await notices.next();
        return notice.done
          ? done
          : { done: false, value: await resolveOnce(run, args, switches, notice.value) };
      } catch (error) {
        // As a last result it is masked like any other, and keeps its code. Thrown, it would do neither.
        await results.return?.();
        return { done: false, value: { errors: [locatedError(error, undefined)] } };
      }
    },
    async return() {
      ended = true;
      release?.();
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
