/** A method for each operation in `operations/`, typed by code generation. */
import { type CoreClient, createCoreClient } from "./core.js";
import { type Arguments, type RootField, rootField } from "./documents.js";
import * as generated from "./generated/graphql.js";
import type { ClientOptions, RequestOptions } from "./http.js";
import type { SubscribeOptions } from "./subscribe.js";

export { ApiError } from "./errors.js";

type Documents = typeof generated;

type Method<Document> =
  Document extends generated.TypedDocumentString<infer Result, infer Variables>
    ? keyof Result extends keyof generated.Subscription
      ? (...rest: Arguments<Variables, SubscribeOptions>) => AsyncGenerator<RootField<Result>, void>
      : (...rest: Arguments<Variables, RequestOptions>) => Promise<RootField<Result>>
    : never;

export type Client = CoreClient & {
  [
    Name in keyof Documents as Name extends `${infer Operation}Document`
      ? Uncapitalize<Operation>
      : never
  ]: Method<Documents[Name]>;
};

export function createClient(options: ClientOptions): Client {
  const core = createCoreClient(options);
  const methodOf =
    (document: string) =>
    (variables: Record<string, unknown> = {}, rest?: SubscribeOptions) =>
      /^\s*subscription\b/.test(document)
        ? core.subscribe(document, variables, rest)
        : core.request(document, variables, rest).then(rootField);

  const methods = Object.entries(generated)
    .filter(([name]) => name.endsWith("Document"))
    .map(([name, document]) => [
      name.replace(/^./, (initial) => initial.toLowerCase()).replace(/Document$/, ""),
      methodOf(String(document)),
    ]);
  return { ...Object.fromEntries(methods), ...core };
}
