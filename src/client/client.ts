/** A method for each query and mutation in `operations/`, typed by code generation. */
import * as generated from "./generated/graphql.js";

type Documents = typeof generated;
type RootField<Result> = Result[keyof Result];

type Method<Document> =
  Document extends generated.TypedDocumentString<infer Result, infer Variables>
    ? object extends Variables
      ? (variables?: Variables) => Promise<RootField<Result>>
      : (variables: Variables) => Promise<RootField<Result>>
    : never;

export type Client = {
  [
    Name in keyof Documents as Name extends `${infer Operation}Document`
      ? Uncapitalize<Operation>
      : never
  ]: Method<Documents[Name]>;
};

export interface ClientOptions {
  /** The server's address, such as `http://127.0.0.1:4000`. */
  url: string;
  token?: string;
}

interface Reply {
  data?: Record<string, unknown> | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

/** A GraphQL error. A refusal is not one: it comes back in the payload's `userErrors`. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

async function request(
  { url, token }: ClientOptions,
  query: string,
  variables: unknown,
): Promise<unknown> {
  const response = await fetch(new URL("/graphql", url), {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors }: Reply = await response.json();
  if (errors?.[0]) throw new ApiError(errors[0].message, errors[0].extensions?.code);
  return Object.values(data ?? {})[0];
}

export function createClient(options: ClientOptions): Client {
  const methods = Object.entries(generated)
    .filter(([name]) => name.endsWith("Document"))
    .map(([name, document]) => [
      name.replace(/^./, (initial) => initial.toLowerCase()).replace(/Document$/, ""),
      (variables: unknown) => request(options, String(document), variables),
    ]);
  return Object.fromEntries(methods);
}
