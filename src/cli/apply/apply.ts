import { dirname } from "node:path";
import { show } from "../../engine/language/wording.js";
import { connect } from "../connection.js";
import { EXIT, Failure } from "../errors.js";
import { table } from "../lists.js";
import { note, type OutputOptions, printResult } from "../output.js";
import { planCampaign, planProblem } from "./campaigns.js";
import { planOrganization, planUser } from "./people.js";
import { type Change, Plan } from "./plan.js";
import { planProgram } from "./programs.js";
import { planContract, planProtocol } from "./protocols.js";
import { readSetUp } from "./read.js";
import type { Entry, SetUp } from "./shape.js";

const DONE = { create: "Created", update: "Updated", add: "Added", publish: "Published" };

export async function apply(file: string, options: OutputOptions & { dryRun?: boolean }) {
  const { dryRun = false } = options;
  const plan = new Plan(connect().client, dirname(file));
  const { setUp, refusal } = await readSetUp(file);
  // Only an operator may ask this. Anyone else would be told that existing things are missing.
  await plan.client.users({ first: 1 });
  await planAll(plan, setUp);
  if (plan.problems.length > 0) throw refusal(plan.problems);

  // However it ends, what was made is printed, since a new user's token cannot be read again.
  const { made, failure } = dryRun ? { made: plan.changes } : await makeAll(plan.changes);
  const { tokens, unlisted } = plan;
  const lines = made.map(
    ({ action, what }) => `${dryRun ? `Would ${action}` : DONE[action]} ${what}`,
  );
  if (tokens.size > 0) {
    lines.push(
      "",
      table([...tokens], {
        user: ([user]) => user,
        "token, shown only this once": ([, token]) => token,
      }),
    );
  }
  const changes = made.map(({ action, what }) => ({ action, what }));
  const error = failure && { code: failure.code, message: failure.message };
  printResult(
    options,
    { dryRun, changes, tokens: Object.fromEntries(tokens), unlisted, error },
    lines.join("\n") || "No changes.",
  );
  for (const access of unlisted) note(`Not in the file, and not removed: ${access}`);
  if (failure) {
    note(`${failure.message}\nRun the command again to make the remaining changes.`);
    process.exitCode = EXIT.failed;
  }
}

/** Each section comes after those that it can name. */
async function planAll(plan: Plan, setUp: SetUp): Promise<void> {
  async function each<Section extends keyof SetUp>(
    section: Section,
    planOne: (plan: Plan, path: string, entry: Entry<Section>) => Promise<void>,
  ): Promise<void> {
    const seen = new Set<string>();
    for (const [index, entry] of (setUp[section] ?? []).entries()) {
      const path = `/${section}/${index}`;
      const names =
        "handle" in entry
          ? [`handle ${show(entry.handle)}`, entry.email && `email ${show(entry.email)}`]
          : [`slug ${show(entry.slug)}`];
      for (const name of names) {
        if (name && seen.has(name)) plan.fault(path, `The ${name} is given twice.`);
        if (name) seen.add(name);
      }
      await planOne(plan, path, entry);
    }
  }
  await each("users", planUser);
  await each("organizations", planOrganization);
  await each("campaigns", planCampaign);
  await each("problems", planProblem);
  await each("protocols", planProtocol);
  await each("programs", planProgram);
  await each("contracts", planContract);
}

async function makeAll(changes: Change[]): Promise<{ made: Change[]; failure?: Failure }> {
  let interrupted = false;
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => (interrupted = true));
  for (const [index, { action, what, make }] of changes.entries()) {
    try {
      if (interrupted) throw new Failure("Interrupted.", "INTERRUPTED");
      await make();
    } catch (error) {
      const code = error instanceof Failure ? error.code : undefined;
      const failure = new Failure(`Could not ${action} ${what}. ${(error as Error).message}`, code);
      return { made: changes.slice(0, index), failure };
    }
  }
  return { made: changes };
}
