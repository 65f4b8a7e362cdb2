/** Starts an audit protocol over a random sample of finished reviews. */
import { randomInt } from "node:crypto";
import Big from "big.js";
import { z } from "zod";
import { Outcome, type Prisma } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import type { Transaction } from "../db/store.js";
import type { Protocol } from "../engine/process.js";
import { Refusal, refuse } from "../engine/refusal.js";
import type { ProcessView } from "../engine/visibility.js";
import { action } from "./action.js";
import { type Context, currentTime, type SignedInContext } from "./context.js";
import { findScope } from "./find.js";
import { idempotencyKey, reference } from "./inputs.js";
import { present } from "./loaders.js";
import { pageInput, pageOfRows, pageOfViews } from "./pages.js";
import { protocolFilter, runnableProtocol } from "./protocols.js";
import { idempotently } from "./repeats.js";
import { start } from "./start.js";
import { useCase } from "./use-case.js";
import { blindingFor, showProcess } from "./views.js";

export const MAX_SAMPLE_SIZE = 1000;

const sampleInput = z
  .object({
    protocol: reference,
    size: z.int().min(1).max(MAX_SAMPLE_SIZE).nullish(),
    rate: z.number().positive().max(1).nullish(),
    reviewedUnder: reference.nullish(),
    campaign: reference.nullish(),
    problem: reference.nullish(),
    outcome: z.enum(Outcome).nullish(),
    finishedFrom: z.date().nullish(),
    finishedBefore: z.date().nullish(),
    distinctReviewers: z.boolean().nullish(),
    idempotencyKey,
  })
  .refine(({ size, rate }) => (size == null) !== (rate == null), "Give either a size or a rate.");

type SampleInput = z.output<typeof sampleInput>;

export type SkippedReview = { processId: string; reason: string };

export const startAuditSample = action(
  "startAuditSample",
  "operate",
  sampleInput,
  (context, input) =>
    idempotently(context, "startAuditSample", input, {
      find: (id) => context.store.prisma.auditSample.findUniqueOrThrow({ where: { id } }),
      async create(keyFor) {
        const protocol = await auditProtocol(context, input.protocol);
        const where = await populationOf(context, protocol, input);
        const visible = learnsOutcomes(context, input) ? await unblinded(context, where) : null;
        return context.store.transaction(async (tx) => {
          const { prisma } = tx;
          // One draw at a time, so that two cannot pick the same review.
          await prisma.$queryRaw`SELECT 1 FROM "ReviewProtocol" WHERE id = ${protocol.id} FOR NO KEY UPDATE`;
          const population = await prisma.reviewProcess.findMany({ where, select: { id: true } });
          const ids = population.map(({ id }) => id).filter((id) => visible?.has(id) ?? true);
          const drawn = draw(ids, sizeOf(input, ids.length));
          const { audits, skipped } = await startAudits(tx, protocol, drawn, {
            distinctReviewers: input.distinctReviewers ?? false,
            barredUserIds: learnsOutcomes(context, input) ? [context.caller.id] : [],
          });
          const id = newId("smp");
          await prisma.idempotencyKey.createMany({ data: keyFor(id) });
          return prisma.auditSample.create({
            data: {
              id,
              protocolId: protocol.id,
              populationSize: ids.length,
              size: audits.length,
              skipped,
              createdAt: currentTime(context),
              audits: { createMany: { data: audits } },
            },
          });
        });
      },
    }),
);

async function auditProtocol(context: Context, idOrSlug: string): Promise<Protocol> {
  const protocol = await runnableProtocol(context, idOrSlug);
  const { purpose, subject_kind: kind } = protocol.document;
  if (purpose !== "audit") {
    refuse("INVALID_INPUT", `The protocol's purpose is ${purpose}. It must be audit.`, "/protocol");
  }
  if (kind === "rlhf_record") {
    refuse("INVALID_INPUT", "Reviews of RLHF records cannot be sampled.", "/protocol");
  }
  return protocol;
}

/** Filtering by outcome tells the caller each outcome, which matters if they can take a seat. */
const learnsOutcomes = ({ caller }: Context, { outcome }: SampleInput): boolean =>
  outcome != null && caller.pools.length > 0;

async function populationOf(
  context: SignedInContext,
  protocol: Protocol,
  input: SampleInput,
): Promise<Prisma.ReviewProcessWhereInput> {
  return {
    protocol: await protocolFilter(context, input.reviewedUnder, "/reviewedUnder"),
    outcome: input.outcome ?? { not: null },
    finishedAt: { gte: input.finishedFrom ?? undefined, lt: input.finishedBefore ?? undefined },
    subject: {
      ...(await findScope(context, input)),
      kind: protocol.document.subject_kind,
      withdrawnAt: null,
    },
    auditOf: { is: null },
    audits: { none: { process: { protocolId: protocol.id, inconclusiveReason: null } } },
  };
}

/** An outcome that is withheld matches no filter, or the filter would reveal it. */
async function unblinded(
  context: Context,
  where: Prisma.ReviewProcessWhereInput,
): Promise<Set<string>> {
  const select = { id: true, subjectId: true };
  const reviews = await context.store.prisma.reviewProcess.findMany({ where, select });
  const shown = reviews.map(async ({ id, subjectId }) =>
    (await blindingFor(context, subjectId)).length === 0 ? id : [],
  );
  return new Set((await Promise.all(shown)).flat());
}

function sizeOf({ size, rate }: SampleInput, populationSize: number): number {
  // In doubles, 7% of 100 would round up to 8.
  const wanted =
    size ??
    Big(rate ?? 0)
      .times(populationSize)
      .round(0, Big.roundUp)
      .toNumber();
  if (wanted <= MAX_SAMPLE_SIZE) return Math.min(wanted, populationSize);
  const message = `That rate would draw ${wanted} reviews, and the limit is ${MAX_SAMPLE_SIZE}. Lower it, or narrow the filters.`;
  return refuse("INVALID_INPUT", message, "/rate");
}

/** Every subset of that size is equally likely, and nobody can predict which it will be. */
function draw(ids: string[], size: number): string[] {
  const chosen = new Set<number>();
  while (chosen.size < size) chosen.add(randomInt(ids.length));
  return ids.filter((_, index) => chosen.has(index));
}

async function startAudits(
  tx: Transaction,
  protocol: Protocol,
  ids: string[],
  terms: { distinctReviewers: boolean; barredUserIds: string[] },
) {
  const originals = await tx.prisma.reviewProcess.findMany({
    where: { id: { in: ids } },
    select: {
      id: true,
      subjectId: true,
      assignments: { where: { status: "completed" }, select: { reviewerId: true } },
    },
  });
  return tx.run({
    subjectIds: originals.map(({ subjectId }) => subjectId),
    run(workspace) {
      const audits: { processId: string; originalId: string }[] = [];
      const skipped: SkippedReview[] = [];
      for (const { id: originalId, subjectId, assignments } of originals) {
        const reviewers = assignments.flatMap(({ reviewerId }) => reviewerId ?? []);
        const barredUserIds = [...terms.barredUserIds, ...reviewers];
        try {
          const { id } = start(workspace, protocol, subjectId, { ...terms, barredUserIds });
          audits.push({ processId: id, originalId });
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          skipped.push({ processId: originalId, reason: error.message });
        }
      }
      return { audits, skipped };
    },
  });
}

export const getAuditSample = useCase("operate", z.object({ id: reference }), ({ store }, { id }) =>
  store.prisma.auditSample.findUnique({ where: { id } }),
);

export const listAuditSamples = useCase("operate", pageInput, ({ store }, input) =>
  pageOfRows(input, {}, (slice) => store.prisma.auditSample.findMany(slice)),
);

export interface AuditView {
  process: ProcessView;
  original: ProcessView;
}

export const listAudits = useCase(
  "operate",
  pageInput.extend({ sampleId: reference }),
  (context, { sampleId, ...page }) =>
    pageOfViews(
      page,
      { auditOf: { sampleId } },
      (slice) => context.store.prisma.reviewProcess.findMany({ ...slice, select: { id: true } }),
      async ({ id }): Promise<AuditView> => ({
        process: await present(showProcess(context, await context.load.process(id))),
        original: await present(showOriginal(context, id)),
      }),
    ),
);

/** The review that a process audits, if it is an audit and the caller may see that review. */
export async function showOriginal(context: Context, processId: string) {
  const audit = await context.load.auditOfProcess(processId);
  return audit ? showProcess(context, await context.load.process(audit.originalId)) : null;
}
