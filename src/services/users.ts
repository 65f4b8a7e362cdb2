import { z } from "zod";
import type { User } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import { refuse } from "../engine/refusal.js";
import { action } from "./action.js";
import { currentTime } from "./context.js";
import { changePools } from "./eligibility.js";
import { findScope, findUser, since } from "./find.js";
import { containing, reference, text, unchangedIfNull, whenSet } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { createOrFind, refusingDuplicate } from "./repeats.js";
import { newSecret } from "./sign-in.js";
import { leavesNoOperator, REVIEWER_SCOPES, tokenRow } from "./tokens.js";
import { useCase } from "./use-case.js";

const handle = z.string().regex(/^[^\s\p{C}]{1,100}$/u, "use 1 to 100 characters, with no spaces");
const email = text(320)
  .toLowerCase()
  .regex(/^[^\s@]+@[^\s@]+$/, "give an address such as name@example.com");

const TAKEN = "Another user has this handle or email.";

export const createUser = action(
  "createUser",
  "operate",
  z.object({ handle, email: email.nullish() }),
  async (context, input): Promise<{ user: User; token: string | null }> => {
    const { user: users } = context.store.prisma;
    const given = { handle: input.handle, email: input.email ?? null };
    const id = newId("usr");
    const secret = newSecret();
    const tokens = { create: tokenRow(context, secret, REVIEWER_SCOPES) };
    const user = await createOrFind(
      users.create({ data: { ...given, id, createdAt: currentTime(context), tokens } }),
      () => users.findFirst({ where: given }),
      TAKEN,
    );
    return { user, token: user.id === id ? secret : null };
  },
);

export const updateUser = action(
  "updateUser",
  "operate",
  z.object({
    userId: reference,
    handle: unchangedIfNull(handle),
    email: email.nullish(),
    disabled: unchangedIfNull(z.boolean()),
  }),
  async (context, { userId: id, disabled, ...fields }) => {
    const before = await findUser(context, id);
    if (disabled && before.firstParty) {
      refuse(
        "INVALID_INPUT",
        "The first-party account cannot be disabled. Revoke its tokens instead.",
        "/disabled",
      );
    }
    const update = context.store.transaction(async (tx) => {
      if (disabled && (await leavesNoOperator(tx.prisma, { userId: id }))) {
        refuse(
          "INVALID_INPUT",
          "This user has the last operator token. Give someone else one first.",
          "/disabled",
        );
      }
      if (disabled !== undefined) {
        await changePools(tx, id, async () => {
          const where = { id, disabledAt: whenSet(!disabled) };
          const data = { disabledAt: since(disabled, null, currentTime(context)) };
          return (await tx.prisma.user.updateMany({ where, data })).count > 0;
        });
      }
      // Single sign-on goes by the email.
      if (disabled || fields.email !== undefined) tx.emit({ type: "access", userId: id });
      return tx.prisma.user.update({ where: { id }, data: fields });
    });
    return refusingDuplicate(update, TAKEN);
  },
);

export const getUser = useCase(
  "operate",
  z.object({ user: reference }),
  async ({ load, store }, { user }) =>
    (await load.user(user)) ?? store.prisma.user.findUnique({ where: { handle: user } }),
);

export const listUsers = useCase(
  "operate",
  pageInput.extend({
    search: text(320).nullish(),
    disabled: z.boolean().nullish(),
    organizationId: reference.nullish(),
    campaign: reference.nullish(),
  }),
  async (context, input) => {
    const { organizationId, search } = input;
    const { campaignId } = await findScope(context, input);
    const filter = {
      OR: search ? [{ handle: containing(search) }, { email: containing(search) }] : undefined,
      disabledAt: whenSet(input.disabled),
      memberships: organizationId ? { some: { organizationId } } : undefined,
      reviewerOf: campaignId ? { some: { campaignId } } : undefined,
    };
    return pageOfRows(input, filter, (slice) => context.store.prisma.user.findMany(slice));
  },
);
