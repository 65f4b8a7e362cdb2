import type { ProgramRole } from "../../client/generated/graphql.js";
import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { UsageError } from "../errors.js";
import { type ListOptions, printList, words } from "../lists.js";
import { count, note, type OutputOptions, printResult } from "../output.js";

interface Settings extends OutputOptions {
  secondAnnotatorRate?: number;
  timeZone?: string;
  protocol?: string;
}

export async function create(slug: string, { json, ...settings }: Settings) {
  const result = await accepted(
    connect().client.createRlhfProgram({ input: { slug, ...settings } }),
  );
  printResult({ json }, result, `The program ${slug} is ${result.program.id}.`);
}

export async function list(options: ListOptions) {
  await printList(options, "programs", connect().client.rlhfPrograms, {
    slug: (one) => one.slug,
    protocol: (one) => one.protocol.slug,
    "time zone": (one) => one.timeZone,
    "your roles": (one) => words(one.myRoles.join(",")),
  });
}

export async function members(program: string, options: ListOptions) {
  const { client } = connect();
  await printList(options, "members", (page) => client.programMembers({ program, ...page }), {
    id: (one) => one.user.id,
    handle: (one) => one.user.handle,
    roles: (one) => words(one.roles.join(",")),
  });
}

const setRole =
  (held: boolean) =>
  async (program: string, name: string, users: string[], options: OutputOptions) => {
    const { client } = connect();
    const send = held ? client.grantProgramRole : client.revokeProgramRole;
    const role = name.toUpperCase() as ProgramRole;
    const sentence = (done: string[]) =>
      `${held ? "Now" : "No longer"} ${name} in ${program}: ${done.join(", ")}`;
    for (const [index, userId] of users.entries()) {
      // A manager cannot look users up beforehand, so a misspelt one is met only here.
      await accepted(send({ program, role, userId })).catch((error: unknown) => {
        if (index > 0) note(sentence(users.slice(0, index)));
        throw error;
      });
    }
    printResult(options, { program, role, users }, sentence(users));
  };

export const grant = setRole(true);
export const revoke = setRole(false);

interface Withdrawal extends OutputOptions {
  program: string;
  ticket?: string;
  customer?: string;
  dryRun?: boolean;
}

export async function withdrawConsent(options: Withdrawal) {
  const { program, ticket: sourceTicketId, customer: customerRef, dryRun = false } = options;
  if (!sourceTicketId && !customerRef) throw new UsageError("Give --ticket, --customer or both.");
  const result = await accepted(
    connect().client.withdrawConsent({ program, sourceTicketId, customerRef, dryRun }),
  );
  const records = count(result.recordIds.length, "record");
  const heading = dryRun
    ? `Would withdraw ${records}. Nothing was changed.`
    : `Withdrew ${records}. Later drafts will be refused.`;
  printResult(options, { ...result, dryRun }, [heading, ...result.recordIds].join("\n"));
  if (result.recordIds.length === 0)
    note("No record has that id. If you expected one, spell it as it was imported.");
  if (result.recordsWithoutCustomer > 0) {
    note(
      `No customer is known for ${count(result.recordsWithoutCustomer, "other record")}. Withdraw this customer's by ticket too.`,
    );
  }
}
