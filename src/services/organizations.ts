import { z } from "zod";
import { newId } from "../db/ids.js";
import { action } from "./action.js";
import { currentTime } from "./context.js";
import { changeMembership } from "./eligibility.js";
import { checkActive, findOrganization, findUser, since } from "./find.js";
import { containing, reference, slug, text, title, unchangedIfNull, whenSet } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { createOrFind } from "./repeats.js";
import { useCase } from "./use-case.js";

export const createOrganization = action(
  "createOrganization",
  "operate",
  z.object({ slug, name: title.nullish() }),
  (context, input) => {
    const { organization } = context.store.prisma;
    const given = { slug: input.slug, name: input.name ?? null };
    return createOrFind(
      organization.create({
        data: { ...given, id: newId("org"), createdAt: currentTime(context) },
      }),
      () => organization.findFirst({ where: given }),
      `The organization "${input.slug}" exists with another name. Change it with updateOrganization.`,
    );
  },
);

export const updateOrganization = action(
  "updateOrganization",
  "operate",
  z.object({
    organizationId: reference,
    name: title.nullish(),
    retired: unchangedIfNull(z.boolean()),
  }),
  async (context, { organizationId: id, name, retired }) => {
    const retiredAt = since(
      retired,
      (await findOrganization(context, id)).retiredAt,
      currentTime(context),
    );
    return context.store.prisma.organization.update({ where: { id }, data: { name, retiredAt } });
  },
);

const membership = z.object({ organizationId: reference, userId: reference });

export const addOrganizationMember = action(
  "addOrganizationMember",
  "operate",
  membership,
  async (context, data) => {
    const organization = await findOrganization(context, data.organizationId);
    checkActive(organization, "organization", "/organizationId");
    await findUser(context, data.userId);
    await changeMembership(context, data.userId, (prisma) =>
      prisma.membership.createMany({ data, skipDuplicates: true }),
    );
    return organization;
  },
);

export const removeOrganizationMember = action(
  "removeOrganizationMember",
  "operate",
  membership,
  async (context, where) => {
    const organization = await findOrganization(context, where.organizationId);
    await findUser(context, where.userId);
    await changeMembership(context, where.userId, (prisma) =>
      prisma.membership.deleteMany({ where }),
    );
    return organization;
  },
);

/** Operators see all of them, and others their own. */
export const listOrganizations = useCase(
  "read",
  pageInput.extend({ search: text(100).nullish(), retired: z.boolean().nullish() }),
  ({ caller, store }, input) => {
    const filter = {
      slug: containing(input.search),
      retiredAt: whenSet(input.retired),
      members: caller.operator ? undefined : { some: { userId: caller.id } },
    };
    return pageOfRows(input, filter, (slice) => store.prisma.organization.findMany(slice));
  },
);
