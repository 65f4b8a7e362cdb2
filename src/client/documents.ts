import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";

/** An operation's text: a plain string, or what GraphQL Code Generator makes with `documentMode: "string"`. */
export type Document<Result = Record<string, unknown>, Variables = Record<string, unknown>> =
  | string
  | (DocumentTypeDecoration<Result, Variables> & { length: number; toString(): string });

/** The variables can be left out if none is required. */
export type Arguments<Variables, Options> =
  Record<string, never> extends Variables
    ? [variables?: Variables, options?: Options]
    : [variables: Variables, options?: Options];

export type RootField<Result> = Result[keyof Result];

export const rootField = <Result>(result: Result): RootField<Result> =>
  Object.values(result as object)[0];
