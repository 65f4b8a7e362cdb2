/** People type handles and slugs where the API takes ids. */
import type { Client } from "../../client/client.js";
import { found } from "../answers.js";
import { readAll } from "../lists.js";

export const userIdOf = async (client: Client, user: string): Promise<string> =>
  (await found(client.getUser({ user }), "user", user)).id;

/** All are found before any is used, so that a misspelt one changes nothing. */
export async function userIdsOf(client: Client, users: string[]): Promise<string[]> {
  const ids = [];
  for (const user of users) ids.push(await userIdOf(client, user));
  return ids;
}

export async function lookUpOrganization(client: Client, name: string) {
  const search = name.startsWith("org_") ? undefined : name;
  const similar = await readAll((page) => client.organizations({ search, ...page }));
  return similar.find(({ id, slug }) => slug === name || id === name);
}

export const organizationIdOf = async (client: Client, name: string): Promise<string> =>
  (await found(lookUpOrganization(client, name), "organization", name)).id;
