import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { type ListOptions, printList } from "../lists.js";
import { type OutputOptions, printResult } from "../output.js";
import { organizationIdOf, userIdsOf } from "./find.js";

export async function create(slug: string, options: OutputOptions & { name?: string }) {
  const result = await accepted(
    connect().client.createOrganization({ input: { slug, name: options.name } }),
  );
  printResult(options, result, `The organization ${slug} is ${result.organization.id}.`);
}

export async function list(options: ListOptions) {
  await printList(options, "organizations", connect().client.organizations, {
    id: (one) => one.id,
    slug: (one) => one.slug,
    state: (one) => (one.retired ? "retired" : "active"),
    name: (one) => one.name,
  });
}

const setMembers =
  (held: boolean) => async (slug: string, users: string[], options: OutputOptions) => {
    const { client } = connect();
    const send = held ? client.addOrganizationMember : client.removeOrganizationMember;
    const organizationId = await organizationIdOf(client, slug);
    const userIds = await userIdsOf(client, users);
    for (const userId of userIds) await accepted(send({ organizationId, userId }));
    const text = `${held ? "Now" : "No longer"} in ${slug}: ${users.join(", ")}`;
    printResult(options, { organizationId, userIds }, text);
  };

export const add = setMembers(true);
export const remove = setMembers(false);
