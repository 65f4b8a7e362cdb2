import type { CreateRlhfProgramInput, ProgramRole } from "../../src/client/generated/graphql.js";
import { checklistOf } from "../../src/rlhf/submission.js";
import type { Actor, Deployment } from "./deployment.js";
import { newUser, ok, review, unique } from "./scenes.js";

export const TICKED = checklistOf(() => true);

/** A clean draft that its author vouches for, on a ticket of its own. */
export const draft = (changes: Record<string, unknown> = {}) => ({
  source_ticket_id: unique("ZD"),
  prompt: "Make the live site serve the latest build",
  stated_objective: "The latest build is live",
  rejected_output: "Clear your browser cache",
  preferred_output: "Rebind the target, purge the edge cache, and check for HTTP 200",
  rubric_score_rejected: 2,
  rubric_score_preferred: 5,
  engineer_remediation: ["Rebind the target", "Purge the edge cache"],
  consent: { training_use: true, opt_out: false },
  redaction: { checklist: TICKED },
  preferred_verified: true,
  ...changes,
});

/** One that its author does not vouch for, so it always goes to a second annotator. */
export const unverified = (changes: Record<string, unknown> = {}) =>
  draft({ preferred_verified: false, ...changes });

/** An annotator's answer. */
export const verdict = (verdict: string, changes: object = {}, rationaleMd = "I checked it.") => ({
  response: {
    verdict,
    score_rejected: 2,
    score_preferred: 5,
    preferred_works: true,
    checklist: TICKED,
    ...changes,
  },
  rationaleMd,
});

/** A program with one member in each role, and a second annotator. */
export async function newProgram(app: Deployment, settings: Partial<CreateRlhfProgramInput> = {}) {
  const program = unique("program");
  await ok(app.operator.createRlhfProgram({ input: { slug: program, ...settings } }));

  async function join(...roles: ProgramRole[]): Promise<Actor> {
    const member = await newUser(app, roles.join("-").toLowerCase());
    for (const role of roles)
      await ok(app.operator.grantProgramRole({ program, userId: member.id, role }));
    return member;
  }
  const [author, annotator, adjudicator, reader, manager] = await Promise.all([
    join("AUTHOR"),
    join("ANNOTATOR"),
    join("ANNOTATOR"),
    join("READER"),
    join("MANAGER"),
  ]);

  const read = async (id: string) => (await manager.rlhfRecord({ id }))!;

  /** The payload for one draft. */
  const send = async (sent: unknown, by = author) =>
    (await by.importRlhfRecords({ program, drafts: [sent] }))[0]!;

  const submit = async (sent: unknown = draft(), by = author) =>
    read((await ok(send(sent, by))).record.id);

  /** Gives a record its second annotator's answer, if it is waiting for one. */
  async function annotate(id: string, answer = verdict("accept")) {
    const { status, reviewProcess } = await read(id);
    if (status === "IN_REVIEW") await review(annotator, reviewProcess!.id, answer, "second");
    return read(id);
  }

  const accept = async (sent: unknown = draft()) => annotate((await submit(sent)).id);

  return {
    program,
    author,
    annotator,
    adjudicator,
    reader,
    manager,
    join,
    read,
    send,
    submit,
    annotate,
    accept,
  };
}

/** The names of the tables in which a pattern stands, in text or in bytes. */
export async function tablesHolding(app: Deployment, pattern: RegExp): Promise<string[]> {
  return app.inspect(async ({ prisma }) => {
    const columns = await prisma.$queryRaw<{ table: string; column: string; type: string }[]>`
      SELECT table_name::text AS table, column_name::text AS column, data_type::text AS type
      FROM information_schema.columns WHERE table_schema = 'public'`;
    const holding = new Set<string>();
    for (const { table, column, type } of columns) {
      const value = type === "bytea" ? `encode("${column}", 'escape')` : `"${column}"::text`;
      const rows = await prisma.$queryRawUnsafe<{ text: string | null }[]>(
        `SELECT ${value} AS text FROM "${table}"`,
      );
      if (rows.some(({ text }) => pattern.test(text ?? ""))) holding.add(table);
    }
    return [...holding].toSorted();
  });
}
