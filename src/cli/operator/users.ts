import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { type ListOptions, printList } from "../lists.js";
import { type OutputOptions, printResult } from "../output.js";
import { organizationIdOf, userIdOf } from "./find.js";

export async function create(handle: string, options: OutputOptions & { email?: string }) {
  const result = await accepted(
    connect().client.createUser({ input: { handle, email: options.email } }),
  );
  const text = result.token
    ? `Created ${handle} (${result.user.id}).\nToken, shown only this once: ${result.token}`
    : `${handle} already exists. \`empanel token create\` gives them another token.`;
  printResult(options, result, text);
}

export async function list(
  options: ListOptions & { search?: string; campaign?: string; organization?: string },
) {
  const { client } = connect();
  const { search, campaign, organization } = options;
  const organizationId = organization && (await organizationIdOf(client, organization));
  await printList(
    options,
    "users",
    (page) => client.users({ search, campaign, organizationId, ...page }),
    {
      id: (user) => user.id,
      handle: (user) => user.handle,
      email: (user) => user.email,
      state: (user) => (user.disabled ? "disabled" : "active"),
    },
  );
}

const setDisabled = (disabled: boolean) => async (user: string, options: OutputOptions) => {
  const { client } = connect();
  const input = { userId: await userIdOf(client, user), disabled };
  const result = await accepted(client.updateUser({ input }));
  printResult(options, result, `${disabled ? "Disabled" : "Enabled"} ${user}.`);
};

export const disable = setDisabled(true);
export const enable = setDisabled(false);
