import { z } from "zod";
import { newId } from "../db/ids.js";
import { contentHash } from "../engine/hash.js";
import { refuse } from "../engine/refusal.js";
import type { Stage } from "../engine/run.js";
import { action } from "./action.js";
import { type App, currentTime } from "./context.js";
import { reference, slug } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { findProtocol } from "./protocols.js";
import { createOrFind } from "./repeats.js";
import { useCase } from "./use-case.js";

const MAX_STAGES = 32;
export const DEFAULT_TIMEOUT_HOURS = 72;

const count = `give 1 to ${MAX_STAGES} stages`;
const hours = "give more than 0 hours, and at most 8,760";

const stageInput = z.discriminatedUnion("kind", [
  z.object({
    key: slug,
    kind: z.literal("review"),
    protocol: z.string("a review stage needs a protocol").pipe(reference),
    timeoutHours: z.null("a review stage has the deadlines of its protocol").optional(),
  }),
  z.object({
    key: slug,
    kind: z.literal("external"),
    protocol: z.null("only a review stage has a protocol").optional(),
    timeoutHours: z.number().positive(hours).max(8760, hours).nullish(),
  }),
]);

// GraphQL has no input unions, so the kind is narrowed only once it has been checked.
const anyStage = z.object({
  key: z.string(),
  kind: z.enum(["review", "external"]),
  protocol: z.string().nullish(),
  timeoutHours: z.number().nullish(),
});

async function pin(app: App, stage: z.output<typeof stageInput>, index: number): Promise<Stage> {
  const { key, kind } = stage;
  if (kind === "external")
    return { key, kind, timeout_hours: stage.timeoutHours ?? DEFAULT_TIMEOUT_HOURS };
  const { id } = await findProtocol(app, stage.protocol, `/stages/${index}/protocol`);
  return { key, kind, review_protocol_id: id };
}

export const publishContract = action(
  "publishVerifierContract",
  "operate",
  z.object({
    slug,
    stages: z.array(anyStage.pipe(stageInput)).min(1, count).max(MAX_STAGES, count),
  }),
  async (context, input) => {
    const stages: Stage[] = [];
    for (const [index, stage] of input.stages.entries()) {
      if (stages.some(({ key }) => key === stage.key))
        refuse("INVALID_INPUT", `Two stages have the key "${stage.key}".`, `/stages/${index}/key`);
      stages.push(await pin(context, stage, index));
    }
    const { verifierContract: contracts, contractSlug } = context.store.prisma;
    const identity = { slug: input.slug, contentHash: contentHash(stages) };
    const contract = await createOrFind(
      contracts.create({
        data: { id: newId("vct"), ...identity, stages, createdAt: currentTime(context) },
      }),
      () => contracts.findFirst({ where: identity }),
      "This contract already exists.",
    );
    const named = { slug: input.slug, contractId: contract.id };
    await contractSlug.upsert({ where: { slug: input.slug }, create: named, update: named });
    return contract;
  },
);

export async function lookUpContract({ load, store }: App, idOrSlug: string) {
  const byId = await load.contract(idOrSlug);
  return (
    byId ?? store.prisma.verifierContract.findFirst({ where: { namedBy: { slug: idOrSlug } } })
  );
}

export const getContract = useCase("read", z.object({ id: reference }), (context, { id }) =>
  lookUpContract(context, id),
);

export const listContracts = useCase(
  "read",
  pageInput.extend({ slug: reference.nullish() }),
  ({ store }, input) =>
    pageOfRows(input, { slug: input.slug ?? undefined }, (slice) =>
      store.prisma.verifierContract.findMany(slice),
    ),
);
