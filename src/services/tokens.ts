import { z } from "zod";
import { type Prisma, Scope } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import { refuse } from "../engine/refusal.js";
import { action } from "./action.js";
import { type App, currentTime } from "./context.js";
import { RequestError } from "./errors.js";
import { findUser } from "./find.js";
import { line, reference, whenSet } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { hashOfSecret, newSecret } from "./sign-in.js";
import { useCase } from "./use-case.js";

export const REVIEWER_SCOPES: Scope[] = ["read", "contribute"];

export const tokenRow = (
  app: Pick<App, "clock">,
  secret: string,
  scopes: Scope[],
  label?: string | null,
) => ({
  id: newId("tok"),
  hash: hashOfSecret(secret),
  scopes,
  label,
  createdAt: currentTime(app),
});

export const createToken = action(
  "createToken",
  "operate",
  z.object({
    userId: reference,
    scopes: z.array(z.enum(Scope)).min(1).nullish(),
    label: line(200).nullish(),
  }),
  async (context, { userId, scopes, label }) => {
    await findUser(context, userId);
    // Every mutation answers with data, so every token can read.
    const granted = [...new Set<Scope>(["read", ...(scopes ?? REVIEWER_SCOPES)])];
    const secret = newSecret();
    const data = { ...tokenRow(context, secret, granted, label), userId };
    return { token: await context.store.prisma.token.create({ data }), secret };
  },
);

/** Whether nobody could operate without these tokens. The answer holds until the commit. */
export async function leavesNoOperator(
  prisma: Prisma.TransactionClient,
  ending: { id: string } | { userId: string },
): Promise<boolean> {
  // One at a time, or two operators could each leave the other's token as the last.
  await prisma.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('empanel last operator'))`;
  const working = { revokedAt: null, scopes: { has: Scope.operate }, user: { disabledAt: null } };
  return !(await prisma.token.findFirst({ where: { ...working, NOT: ending } }));
}

export const revokeToken = action(
  "revokeToken",
  ["contribute", "operate"],
  z.object({ tokenId: reference }),
  (context, { tokenId: id }) =>
    context.store.transaction(async ({ prisma, emit }) => {
      const { caller } = context;
      const token = await prisma.token.findUnique({
        where: { id, userId: caller.operator ? undefined : caller.id },
      });
      if (!token) refuse("NOT_FOUND", "There is no such token.", "/tokenId");
      if (token.revokedAt) return token;
      if (token.scopes.includes("operate") && (await leavesNoOperator(prisma, { id })))
        refuse(
          "INVALID_INPUT",
          "This is the last operator token. Create another first.",
          "/tokenId",
        );
      emit({ type: "access", userId: token.userId });
      // A twin of this request may have got there first, and its time stands.
      const data = { revokedAt: currentTime(context) };
      await prisma.token.updateMany({ where: { id, revokedAt: null }, data });
      return prisma.token.findUniqueOrThrow({ where: { id } });
    }),
);

export const listTokens = useCase(
  "read",
  pageInput.extend({ userId: reference.nullish(), revoked: z.boolean().nullish() }),
  ({ caller, store }, input) => {
    const userId = input.userId ?? (caller.operator ? undefined : caller.id);
    if (!caller.operator && userId !== caller.id) {
      throw new RequestError("FORBIDDEN", "Only operators can list another user's tokens.");
    }
    const filter = { userId, revokedAt: whenSet(input.revoked) };
    return pageOfRows(input, filter, (slice) => store.prisma.token.findMany(slice));
  },
);
