import { show } from "../../engine/language/wording.js";
import { protocolProblems } from "../../rlhf/protocol.js";
import { readAll } from "../lists.js";
import type { Plan } from "./plan.js";
import type { Entry } from "./shape.js";

const ROLES = [
  ["authors", "AUTHOR"],
  ["annotators", "ANNOTATOR"],
  ["readers", "READER"],
  ["managers", "MANAGER"],
] as const;

export async function planProgram(plan: Plan, path: string, entry: Entry<"programs">) {
  const { client } = plan;
  const { slug: program, authors, annotators, readers, managers, ...settings } = entry;
  const what = `program ${program}`;
  const current = await client.rlhfProgram({ program });
  if (
    !current &&
    (plan.campaigns.has(program) || (await client.getCampaign({ campaign: program })))
  ) {
    plan.fault(`${path}/slug`, `A campaign is already called ${show(program)}.`);
  }
  const protocolId =
    settings.protocol && (await pinnable(plan, `${path}/protocol`, settings.protocol));
  if (current) {
    // The program pins a version, which the slug may no longer name.
    const protocol = protocolId === current.protocol.id ? settings.protocol : null;
    plan.update(what, { ...current, protocol }, settings, (fields) =>
      client.updateRlhfProgram({ input: { program, ...fields } }),
    );
  } else {
    plan.change("create", what, () =>
      client.createRlhfProgram({ input: { slug: program, ...settings } }),
    );
  }

  const wanted = { authors, annotators, readers, managers };
  const members = current
    ? await readAll((page) => client.programMembers({ program, ...page }))
    : [];
  for (const [key, role] of ROLES) {
    const held = members.filter(({ roles }) => roles.includes(role)).map(({ user }) => user);
    await plan.members(
      `${path}/${key}`,
      `${role.toLowerCase()} in ${program}`,
      wanted[key],
      held,
      (userId) => client.grantProgramRole({ program, userId, role }),
    );
  }
}

async function pinnable(plan: Plan, path: string, name: string): Promise<string | undefined> {
  const protocol = await plan.protocol(path, name);
  if (!protocol) return undefined;
  if (protocol.yanked) plan.fault(path, `The protocol ${show(name)} was yanked.`);
  for (const { message } of protocolProblems(protocol.document)) {
    plan.fault(path, `${show(name)} cannot review records. ${message}`);
  }
  return protocol.id;
}
