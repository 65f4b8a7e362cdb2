import { z } from "zod";
import type { Prisma } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import { refuse } from "../engine/refusal.js";
import { action } from "./action.js";
import { currentTime, type SignedInContext } from "./context.js";
import { changeMembership } from "./eligibility.js";
import { checkActive, findCampaign, findUser, since } from "./find.js";
import { containing, reference, slug, text, title, unchangedIfNull, whenSet } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { createOrFind } from "./repeats.js";
import { useCase } from "./use-case.js";

export const createCampaign = action(
  "createCampaign",
  "operate",
  z.object({ slug, title: title.nullish(), public: z.boolean().nullish() }),
  (context, input) => {
    const { campaign } = context.store.prisma;
    const given = { slug: input.slug, title: input.title ?? null, public: input.public ?? false };
    return createOrFind(
      campaign.create({ data: { ...given, id: newId("cmp"), createdAt: currentTime(context) } }),
      () => campaign.findFirst({ where: given }),
      `The campaign "${input.slug}" exists with other settings. Change it with updateCampaign.`,
    );
  },
);

export const updateCampaign = action(
  "updateCampaign",
  "operate",
  z.object({
    campaign: reference,
    title: title.nullish(),
    public: unchangedIfNull(z.boolean()),
    retired: unchangedIfNull(z.boolean()),
  }),
  async (context, { campaign, retired, ...fields }) => {
    const { id, retiredAt } = await findCampaign(context, campaign);
    if (fields.public && (await context.load.rlhfProgram(id))) {
      refuse("INVALID_INPUT", "An RLHF program can never be public.", "/public");
    }
    const data = { ...fields, retiredAt: since(retired, retiredAt, currentTime(context)) };
    return context.store.transaction(({ prisma, emit }) => {
      if (fields.public !== undefined) emit({ type: "terms" });
      return prisma.campaign.update({ where: { id }, data });
    });
  },
);

const reviewer = z.object({ campaign: reference, userId: reference });

export const nameCampaignReviewer = action(
  "nameCampaignReviewer",
  "operate",
  reviewer,
  async (context, input) => {
    const campaign = await findCampaign(context, input.campaign);
    checkActive(campaign, "campaign", "/campaign");
    const data = { campaignId: campaign.id, userId: (await findUser(context, input.userId)).id };
    await changeMembership(context, data.userId, (prisma) =>
      prisma.campaignReviewer.createMany({ data, skipDuplicates: true }),
    );
    return campaign;
  },
);

export const removeCampaignReviewer = action(
  "removeCampaignReviewer",
  "operate",
  reviewer,
  async (context, input) => {
    const campaign = await findCampaign(context, input.campaign);
    const where = { campaignId: campaign.id, userId: (await findUser(context, input.userId)).id };
    await changeMembership(context, where.userId, (prisma) =>
      prisma.campaignReviewer.deleteMany({ where }),
    );
    return campaign;
  },
);

/** Operators browse all campaigns, and others those that are public or that they review. */
export const browsableCampaigns = ({ caller }: SignedInContext): Prisma.CampaignWhereInput =>
  caller.operator ? {} : { OR: [{ public: true }, { reviewers: { some: { userId: caller.id } } }] };

export const getCampaign = useCase("read", z.object({ campaign: reference }), (context, input) =>
  context.store.prisma.campaign.findFirst({
    where: { slug: input.campaign, ...browsableCampaigns(context) },
  }),
);

export const listCampaigns = useCase(
  "read",
  pageInput.extend({
    search: text(100).nullish(),
    public: z.boolean().nullish(),
    retired: z.boolean().nullish(),
  }),
  (context, input) => {
    const filter = {
      ...browsableCampaigns(context),
      slug: containing(input.search),
      public: input.public ?? undefined,
      retiredAt: whenSet(input.retired),
    };
    return pageOfRows(input, filter, (slice) => context.store.prisma.campaign.findMany(slice));
  },
);
