import { maxAliasesPlugin } from "@escape.tech/graphql-armor-max-aliases";
import { maxDepthPlugin } from "@escape.tech/graphql-armor-max-depth";
import { maxTokensPlugin } from "@escape.tech/graphql-armor-max-tokens";
import { type DocumentNode, GraphQLError } from "graphql";
import { createYoga, type Plugin } from "graphql-yoga";
import { LRUCache } from "lru-cache";
import { schema } from "../../resolvers/index.js";
import type { App } from "../../services/context.js";
import { signIn } from "../../services/sign-in.js";
import { MAX_ALIASES, MAX_QUERY_CHARACTERS, MAX_QUERY_DEPTH, MAX_QUERY_TOKENS } from "../limits.js";
import { useCompiledExecution } from "./execution.js";
import { type Transport, useHttpLimits } from "./http-limits.js";
import { useKnownDocuments } from "./known.js";
import { maskError } from "./masking.js";
import { limitPages } from "./page-limits.js";

export type Yoga = ReturnType<typeof createGraphQL>;

const onReject = [
  (_context: unknown, error: GraphQLError) => void (error.extensions.code = "LIMIT_EXCEEDED"),
];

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

export function createGraphQL(app: App) {
  const documentCache = cacheOfDocuments<DocumentNode>();
  return createYoga<Transport>({
    schema: limitedSchema,
    context: ({ req }) => signIn(app, req.headers.authorization, { from: req.socket }),
    plugins: [
      maxTokensPlugin({ n: MAX_QUERY_TOKENS, onReject }),
      useParserGuard(),
      maxDepthPlugin({ n: MAX_QUERY_DEPTH, flattenFragments: true, onReject }),
      maxAliasesPlugin({ n: MAX_ALIASES, onReject }),
      useHttpLimits(),
      useCompiledExecution(),
      useKnownDocuments(app, limitedSchema, documentCache),
    ],
    parserAndValidationCache: { documentCache, errorCache: cacheOfDocuments() },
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
}
