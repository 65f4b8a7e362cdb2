/** A program is the boundary of access. Everything about it starts with the caller's roles in it. */
import { z } from "zod";
import type { RlhfProgram, User } from "../../db/generated/prisma/client.js";
import { groupBy } from "../../db/batcher.js";
import { hasRole, type Member, type ProgramRole } from "../../rlhf/access.js";
import { action } from "../action.js";
import type { App, Caller, SignedInContext } from "../context.js";
import { changeMembership } from "../eligibility.js";
import { RequestError } from "../errors.js";
import { found } from "../find.js";
import { reference } from "../inputs.js";
import { pageInput, pageOfViews } from "../pages.js";
import { useCase } from "../use-case.js";

export const ROLES = ["author", "annotator", "reader", "manager"] as const;

/** Reviewers change things with `contribute`, and an operator's token need not have it. */
export const WRITE = ["contribute", "operate"] satisfies Caller["scopes"];

export function memberOf(caller: Caller, programId: string): Member {
  const roles: ProgramRole[] = caller.operator
    ? ["author", "reader", "manager"]
    : caller.roles.filter((held) => held.programId === programId).map(({ role }) => role);
  if (caller.pools.includes(programId)) roles.push("annotator");
  return { id: caller.id ?? "", roles };
}

export function requireRole(member: Member, roles: readonly ProgramRole[]): void {
  if (hasRole(member, ...roles)) return;
  throw new RequestError("FORBIDDEN", `This needs the ${roles.join(" or ")} role in the program.`);
}

export async function enter(
  { store, caller }: SignedInContext,
  slug: string,
  roles: readonly ProgramRole[],
): Promise<{ program: RlhfProgram; member: Member }> {
  const program = await found(
    store.prisma.rlhfProgram.findUnique({ where: { slug } }),
    "program",
    slug,
    "/program",
  );
  const member = memberOf(caller, program.id);
  requireRole(member, roles);
  return { program, member };
}

/** Managers cannot list users, so a handle does as well as an id. */
const findPerson = ({ store }: App, name: string): Promise<User> =>
  found(
    store.prisma.user.findFirst({
      where: name.startsWith("usr_") ? { id: name } : { handle: name },
    }),
    "user",
    name,
    "/userId",
  );

const setRole = (held: boolean) =>
  action(
    held ? "grantProgramRole" : "revokeProgramRole",
    WRITE,
    z.object({ program: reference, userId: reference, role: z.enum(ROLES) }),
    async (context, input, touch) => {
      const { program } = await enter(context, input.program, ["manager"]);
      const { id: userId } = await findPerson(context, input.userId);
      touch(userId);
      const { role } = input;
      if (role === "annotator") {
        const row = { campaignId: program.id, userId };
        await changeMembership(context, userId, ({ campaignReviewer: table }) =>
          held
            ? table.createMany({ data: row, skipDuplicates: true })
            : table.deleteMany({ where: row }),
        );
      } else {
        const row = { programId: program.id, userId, role };
        await context.store.transaction(async ({ prisma: { programMember: table }, emit }) => {
          const { count } = await (held
            ? table.createMany({ data: row, skipDuplicates: true })
            : table.deleteMany({ where: row }));
          if (count > 0) emit({ type: "access", userId });
        });
      }
      return program;
    },
  );

export const grantProgramRole = setRole(true);
export const revokeProgramRole = setRole(false);

export interface ProgramMembership {
  userId: string;
  roles: ProgramRole[];
}

export async function membersOf(
  { store: { prisma } }: App,
  programId: string,
): Promise<Map<string, ProgramRole[]>> {
  const members = await prisma.programMember.findMany({ where: { programId } });
  const annotators = await prisma.campaignReviewer.findMany({ where: { campaignId: programId } });
  const all = [
    ...members,
    ...annotators.map(({ userId }) => ({ userId, role: "annotator" as const })),
  ];
  const byUser = groupBy(all, ({ userId }) => userId);
  return new Map(
    [...byUser].map(([userId, held]) => [
      userId,
      ROLES.filter((role) => held.some((one) => one.role === role)),
    ]),
  );
}

export const listProgramMembers = useCase(
  "read",
  pageInput.extend({ program: reference }),
  async (context, input) => {
    const { program } = await enter(context, input.program, ["manager"]);
    const members = await membersOf(context, program.id);
    const ids = [...members.keys()].toSorted().toReversed();
    return pageOfViews(
      input,
      {},
      async ({ take }, before) =>
        ids
          .filter((id) => !before || id < before)
          .slice(0, take)
          .map((id) => ({ id })),
      async ({ id }): Promise<ProgramMembership> => ({ userId: id, roles: members.get(id) ?? [] }),
    );
  },
);
