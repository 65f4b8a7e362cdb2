import { maxAliasesPlugin } from "@escape.tech/graphql-armor-max-aliases";
import { maxDepthPlugin } from "@escape.tech/graphql-armor-max-depth";
import { maxTokensPlugin } from "@escape.tech/graphql-armor-max-tokens";
import { GraphQLError } from "graphql";
import { createYoga, type Plugin } from "graphql-yoga";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { schema } from "../../resolvers/index.js";
import type { App } from "../../services/context.js";
import { signInFrom } from "../../services/sign-in.js";
import { faultOf, statusOf } from "../faults.js";
import { MAX_ALIASES, MAX_QUERY_CHARACTERS, MAX_QUERY_DEPTH, MAX_QUERY_TOKENS } from "../limits.js";
import { withoutDraftText } from "./draft-errors.js";
import { useCompiledExecution } from "./execution.js";
import { type Transport, useHttpLimits } from "./http-limits.js";
import { limitPages } from "./page-limits.js";

export type Yoga = ReturnType<typeof createGraphQL>;

/** GraphQL's own errors pass. All others become what `faultOf` allows. */
export function maskError(error: unknown, log: Logger): GraphQLError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  if (error instanceof GraphQLError && cause instanceof GraphQLError)
    return withoutDraftText(error);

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

/** The token limit counts no comments, and leaves room for enough brackets to exhaust the stack. */
const useParserGuard = (): Plugin => ({
  onParse({ parseFn, setParseFn }) {
    setParseFn((source, options) => {
      if ((typeof source === "string" ? source : source.body).length > MAX_QUERY_CHARACTERS) {
        throw new GraphQLError(
          `A document can have at most ${MAX_QUERY_CHARACTERS} characters. Send long values as variables.`,
          { extensions: { code: "LIMIT_EXCEEDED" } },
        );
      }
      try {
        return parseFn(source, options);
      } catch (error) {
        throw error instanceof RangeError
          ? new GraphQLError("The document is nested too deeply.")
          : error;
      }
    });
  },
});

/** Yoga's own keeps 1,024 of any size. Parsed and compiled, one takes hundreds of times its text. */
const cacheOfDocuments = <Value extends object>() =>
  new LRUCache<string, Value>({
    maxSize: 256 * 1024,
    maxEntrySize: 32 * 1024,
    sizeCalculation: (_value, text) => text.length + 200,
  });

const GRAPHIQL = {
  title: "Empanel",
  subscriptionsProtocol: "SSE",
  headers: JSON.stringify({ Authorization: "Bearer TOKEN" }, null, 2),
  defaultQuery:
    "# Put your token under Headers, below.\n{\n  me { handle }\n  openSeats { nodes { processId nodeId subjectTitle } emptyReason }\n}\n",
} as const;

const limitedSchema = limitPages(schema);

export const createGraphQL = (app: App) =>
  createYoga<Transport>({
    schema: limitedSchema,
    context: ({ req }) => signInFrom(app, req.headers.authorization, req.socket.remoteAddress),
    plugins: [
      maxTokensPlugin({ n: MAX_QUERY_TOKENS }),
      useParserGuard(),
      maxDepthPlugin({ n: MAX_QUERY_DEPTH, flattenFragments: true }),
      maxAliasesPlugin({ n: MAX_ALIASES }),
      useHttpLimits(),
      useCompiledExecution(),
    ],
    parserAndValidationCache: { documentCache: cacheOfDocuments(), errorCache: cacheOfDocuments() },
    maskedErrors: { maskError: (error) => maskError(error, app.log) },
    graphiql: GRAPHIQL,
    // The page carries its own scripts, several megabytes of them, so it is loaded on demand.
    renderGraphiQL: async (options) =>
      (await import("@graphql-yoga/render-graphiql")).renderGraphiQL(options),
    maxRequestBodySize: false,
    multipart: false,
    cors: false,
    landingPage: false,
    logging: false,
  });
