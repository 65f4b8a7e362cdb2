/** Takes a short way with documents that have been run before. */
import { type DocumentNode, getOperationAST, type GraphQLSchema, OperationTypeNode } from "graphql";
import type { Plugin } from "graphql-yoga";
import type { App } from "../../services/context.js";
import { isSignInFailure } from "../../services/errors.js";
import { signIn } from "../../services/sign-in.js";
import { execute } from "./execution.js";
import type { Transport } from "./http-limits.js";
import { maskResult } from "./masking.js";

interface Documents {
  get(text: string): DocumentNode | undefined;
}

/**
 * Whether a document is valid depends on its text alone, so one that has reached execution need not
 * pass every plugin's hooks again.
 */
export function useKnownDocuments(
  app: App,
  schema: GraphQLSchema,
  documents: Documents,
): Plugin<object, Transport> {
  const valid = new WeakSet<DocumentNode>();
  return {
    onExecute: ({ args }) => void valid.add(args.document),
    onParams({ params, request, setParamsHandler, context: { req } }) {
      // It is a parsing hook that refuses a mutation sent by GET.
      const document = request.method === "POST" ? documents.get(params.query ?? "") : undefined;
      if (!document || !valid.has(document)) return;
      const { operationName, variables: variableValues } = params;
      const kind = getOperationAST(document, operationName)?.operation;
      if (kind !== OperationTypeNode.QUERY && kind !== OperationTypeNode.MUTATION) return;

      setParamsHandler(async () => {
        const contextValue = await signIn(app, req.headers.authorization, {
          from: req.socket,
          // Every mutation begins with its use case.
          recall: kind === OperationTypeNode.MUTATION,
        });
        const args = { schema, document, operationName, variableValues, contextValue };
        const result = await execute(args);
        // A sign-in from memory that is not confirmed fails the request, as a fresh one would.
        const cause = result.errors?.[0]?.originalError;
        if (contextValue.caller.recalled !== undefined && isSignInFailure(cause)) throw cause;
        return maskResult(result, app.log);
      });
    },
  };
}
