import { z } from "zod";
import type { Problem, ProblemRevision } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import { reprioritizeSeats } from "../db/seats.js";
import type { Transaction } from "../db/store.js";
import { referenceInputUri } from "../engine/materials.js";
import { refuse } from "../engine/refusal.js";
import { action } from "./action.js";
import { browsableCampaigns } from "./campaigns.js";
import { type App, currentTime, type SignedInContext } from "./context.js";
import { fileFields, MAX_FILES, storeFile } from "./files.js";
import { checkActive, findCampaign, findProblem, findScope, since } from "./find.js";
import { priority, prose, reference, slug, title, unchangedIfNull, whenSet } from "./inputs.js";
import { present } from "./loaders.js";
import { pageInput, pageOfRows, pageOfViews } from "./pages.js";
import { createOrFind } from "./repeats.js";
import { parseInput, useCase } from "./use-case.js";

export const createProblem = action(
  "createProblem",
  "operate",
  z.object({ campaign: reference, slug, title, priority: priority.nullish() }),
  async (context, input) => {
    const campaign = await findCampaign(context, input.campaign);
    checkActive(campaign, "campaign", "/campaign");
    const { problem } = context.store.prisma;
    const given = {
      campaignId: campaign.id,
      slug: input.slug,
      title: input.title,
      priority: input.priority ?? 0,
    };
    return createOrFind(
      problem.create({ data: { ...given, id: newId("prb"), createdAt: currentTime(context) } }),
      () => problem.findFirst({ where: given }),
      `The problem "${input.slug}" exists with other settings. Change it with updateProblem.`,
    );
  },
);

export const updateProblem = action(
  "updateProblem",
  "operate",
  z.object({
    problem: reference,
    title: unchangedIfNull(title),
    priority: unchangedIfNull(priority),
    retired: unchangedIfNull(z.boolean()),
  }),
  async (context, { problem, retired, ...fields }) => {
    const { id, retiredAt } = await findProblem(context, problem);
    const data = { ...fields, retiredAt: since(retired, retiredAt, currentTime(context)) };
    return context.store.transaction(async ({ prisma, query, emit }) => {
      const updated = await prisma.problem.update({ where: { id }, data });
      if (fields.priority !== undefined) {
        await reprioritizeSeats(query, id, fields.priority);
        emit({ type: "terms" });
      }
      return updated;
    });
  },
);

const revisionInput = z.object({
  problem: reference,
  statementMd: prose.nullish(),
  referenceInputs: z
    .array(z.object({ key: slug, ...fileFields }))
    .max(MAX_FILES)
    .refine(
      (files) => new Set(files.map(({ key }) => key)).size === files.length,
      "give each its own key",
    )
    .nullish(),
});

/** Later subjects are bound to the new revision. Earlier ones keep theirs. */
export const reviseProblem = action(
  "reviseProblem",
  "operate",
  revisionInput,
  async (context, input) => {
    const problem = await findProblem(context, input.problem);
    checkActive(problem, "problem", "/problem");
    return context.store.transaction((tx) => addRevision(context, tx, problem, input));
  },
);

async function addRevision(
  context: SignedInContext,
  tx: Transaction,
  { id: problemId }: Problem,
  { statementMd, referenceInputs }: z.output<typeof revisionInput>,
): Promise<ProblemRevision> {
  const { prisma } = tx;
  await prisma.$queryRaw`SELECT 1 FROM "Problem" WHERE id = ${problemId} FOR NO KEY UPDATE`;
  const latest = await prisma.problemRevision.findFirst({
    where: { problemId },
    orderBy: { number: "desc" },
    include: { referenceInputs: { select: { id: true }, take: 1 } },
  });
  if (!referenceInputs && latest?.referenceInputs.length) {
    const message =
      "The last revision has reference inputs. List those to keep, or send [] for none.";
    refuse("INVALID_INPUT", message, "/referenceInputs");
  }
  const id = newId("prv");
  const materials = [];
  for (const [index, file] of (referenceInputs ?? []).entries()) {
    const stored = await storeFile(context, tx, file, `/referenceInputs/${index}`);
    const resourceUri = referenceInputUri(id, file.key);
    materials.push({
      ...stored,
      id: newId("ref"),
      kind: "reference_input" as const,
      key: file.key,
      resourceUri,
    });
  }
  return prisma.problemRevision.create({
    data: {
      id,
      problemId,
      number: (latest?.number ?? 0) + 1,
      statementMd: statementMd === undefined ? latest?.statementMd : statementMd,
      createdAt: currentTime(context),
      referenceInputs: { createMany: { data: materials } },
    },
  });
}

/** The caller must already be known to see the problem. */
export function revisionsOf({ load }: App, problemId: string, page: z.input<typeof pageInput>) {
  return pageOfViews(
    parseInput(pageInput, page),
    {},
    async ({ take }, before) => {
      const revisions = (await load.revisionIdsOfProblem(problemId)) ?? [];
      return revisions.filter(({ id }) => !before || id < before).slice(0, take);
    },
    ({ id }) => present(load.problemRevision(id)),
  );
}

export const getProblem = useCase("read", z.object({ problem: reference }), ({ store }, input) =>
  store.prisma.problem.findUnique({ where: { slug: input.problem } }),
);

export const listProblems = useCase(
  "read",
  pageInput.extend({ campaign: reference.nullish(), retired: z.boolean().nullish() }),
  async (context, input) => {
    const { campaignId } = await findScope(context, input);
    const filter = {
      campaignId,
      campaign: browsableCampaigns(context),
      retiredAt: whenSet(input.retired),
    };
    return pageOfRows(input, filter, (slice) => context.store.prisma.problem.findMany(slice));
  },
);
