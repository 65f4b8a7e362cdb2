import type { Scope } from "../../client/generated/graphql.js";
import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { type ListOptions, printList, words } from "../lists.js";
import { note, type OutputOptions, printResult } from "../output.js";
import { userIdOf } from "./find.js";

export async function create(
  user: string,
  options: OutputOptions & { scope?: Scope[]; label?: string },
) {
  const { client } = connect();
  const input = {
    userId: await userIdOf(client, user),
    scopes: options.scope,
    label: options.label,
  };
  const result = await accepted(client.createToken({ input }));
  note(`Created ${result.token.id}. Its secret is shown only this once.`);
  printResult(options, result, result.secret);
}

export async function list(user: string | undefined, options: ListOptions) {
  const { client } = connect();
  const userId = user && (await userIdOf(client, user));
  await printList(options, "tokens", (page) => client.tokens({ userId, ...page }), {
    id: (token) => token.id,
    user: (token) => token.user.handle,
    scopes: (token) => words(token.scopes.join(",")),
    created: (token) => token.createdAt,
    revoked: (token) => token.revokedAt,
    label: (token) => token.label,
  });
}

export async function revoke(tokenId: string, options: OutputOptions) {
  const result = await accepted(connect().client.revokeToken({ tokenId }));
  printResult(options, result, `Revoked ${result.token.id}.`);
}
