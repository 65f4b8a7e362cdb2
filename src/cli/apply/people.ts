import { show } from "../../engine/language/wording.js";
import { readAll } from "../lists.js";
import { lookUpOrganization } from "../operator/find.js";
import type { Named, Plan } from "./plan.js";
import type { Entry } from "./shape.js";

export async function planUser(plan: Plan, path: string, { handle, email }: Entry<"users">) {
  const { client } = plan;
  const current = await client.getUser({ user: handle });
  const user: Named = { id: current?.id };
  plan.users.set(handle, user);
  if (email && email !== current?.email) {
    const similar = await readAll((page) => client.users({ search: email, ...page }));
    const owner = similar.find((other) => other.email === email);
    if (owner) plan.fault(`${path}/email`, `The user ${show(owner.handle)} has this email.`);
  }
  if (current) {
    plan.update(`user ${handle}`, current, { email }, (fields) =>
      client.updateUser({ input: { userId: current.id, ...fields } }),
    );
    return;
  }
  plan.change("create", `user ${handle}`, async () => {
    const payload = await client.createUser({ input: { handle, email } });
    user.id = payload.user?.id;
    if (payload.token) plan.tokens.set(handle, payload.token);
    return payload;
  });
}

export async function planOrganization(
  plan: Plan,
  path: string,
  { slug, name, members }: Entry<"organizations">,
) {
  const { client } = plan;
  const what = `organization ${slug}`;
  const current = await lookUpOrganization(client, slug);
  const organization: Named = { id: current?.id };
  plan.organizations.set(slug, organization);
  if (current?.retired) plan.fault(path, `The ${what} is retired.`);
  if (current) {
    plan.update(what, current, { name }, (fields) =>
      client.updateOrganization({ input: { organizationId: current.id, ...fields } }),
    );
  } else {
    plan.change("create", what, async () => {
      const payload = await client.createOrganization({ input: { slug, name } });
      organization.id = payload.organization?.id;
      return payload;
    });
  }
  const held = current
    ? await readAll((page) => client.users({ organizationId: current.id, ...page }))
    : [];
  await plan.members(`${path}/members`, `member of ${slug}`, members, held, (userId) =>
    client.addOrganizationMember({ organizationId: organization.id ?? slug, userId }),
  );
}
