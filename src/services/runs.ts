import { z } from "zod";
import { ProcessStatus, VerificationResult } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import type { StoredRun } from "../db/runs.js";
import { refuse } from "../engine/refusal.js";
import { type RunCommand, type Stage, startRun } from "../engine/run.js";
import { canSeeRun, type RunView, viewRun } from "../engine/visibility.js";
import { action } from "./action.js";
import { lookUpContract } from "./contracts.js";
import { type Context, currentTime } from "./context.js";
import { findScope } from "./find.js";
import { idempotencyKey, json, reference } from "./inputs.js";
import { present } from "./loaders.js";
import { pageInput, pageOfViews } from "./pages.js";
import { idempotently } from "./repeats.js";
import { commitRun, moveRun, runUpToDate } from "./run-steps.js";
import { useCase } from "./use-case.js";
import { blindingFor } from "./views.js";

async function showRun(context: Context, stored: StoredRun | undefined): Promise<RunView | null> {
  if (!stored) return null;
  const processIds = stored.stages.flatMap(({ review }) => review?.processId ?? []);
  const processes = await Promise.all(processIds.map((id) => present(context.load.process(id))));
  if (!canSeeRun(stored.subject, processes, context.caller)) return null;
  const { subject: _subject, ...run } = await runUpToDate(context, stored);
  return viewRun(run, await blindingFor(context, run.subjectId));
}

export const startVerification = action(
  "startVerification",
  "operate",
  z.object({ contractId: reference, subjectId: reference, idempotencyKey }),
  async (context, input) => {
    const { contractId, subjectId } = input;
    const id = await idempotently(context, "startVerification", input, {
      find: async (first) => first,
      async create(keyFor) {
        const found =
          (await lookUpContract(context, contractId)) ??
          refuse("NOT_FOUND", "There is no such contract.", "/contractId");
        const contract = { id: found.id, stages: found.stages as Stage[] };
        return context.store.transaction(async (tx) => {
          const subject =
            (await tx.run({
              subjectIds: [subjectId],
              run: (locked) => locked.subject(subjectId),
            })) ?? refuse("NOT_FOUND", "There is no such subject.", "/subjectId");
          if (subject.withdrawn)
            refuse("INVALID_INPUT", "The subject was withdrawn.", "/subjectId");
          if (subject.facts.kind !== "submission") {
            const message = `A run verifies a submission, and the subject is a ${subject.facts.kind}.`;
            refuse("INVALID_INPUT", message, "/subjectId");
          }
          const run = startRun({ id: newId("vrn"), contract, subjectId }, context.clock.now());
          await tx.prisma.idempotencyKey.createMany({ data: keyFor(run.id) });
          return (await commitRun(context, tx, run)).id;
        });
      },
    });
    return showRun(context, await context.load.run(id));
  },
);

const command = async (context: Context, runId: string, sent: RunCommand) =>
  showRun(context, await context.store.transaction((tx) => moveRun(context, tx, runId, sent)));

export const reportStageResult = action(
  "reportStageResult",
  "operate",
  z.object({
    runId: reference,
    stageKey: reference,
    result: z.enum(VerificationResult),
    evidence: json(256).nullish(),
  }),
  (context, { runId, evidence = null, ...report }) =>
    command(context, runId, { type: "report", ...report, evidence, reporterId: context.caller.id }),
);

export const cancelVerification = action(
  "cancelVerification",
  "operate",
  z.object({ runId: reference }),
  (context, { runId }) => command(context, runId, { type: "cancel", reason: "cancelled" }),
);

export const getRun = useCase("anyone", z.object({ id: reference }), async (context, { id }) =>
  showRun(context, await context.load.run(id)),
);

export const listRuns = useCase(
  "read",
  pageInput.extend({
    campaign: reference.nullish(),
    problem: reference.nullish(),
    contractId: reference.nullish(),
    subjectId: reference.nullish(),
    status: z.enum(ProcessStatus).nullish(),
    result: z.enum(VerificationResult).nullish(),
  }),
  async (context, input) => {
    const { caller } = context;
    const { status, result } = input;
    const listed = [
      { submitterId: caller.id },
      { campaign: { public: true } },
      { processes: { some: { assignments: { some: { reviewerId: caller.id } } } } },
    ];
    const filter = {
      contractId: input.contractId ?? undefined,
      subjectId: input.subjectId ?? undefined,
      subject: { ...(await findScope(context, input)), OR: caller.operator ? undefined : listed },
      // A run that has timed out may not have been stored as finished yet.
      OR:
        status || result
          ? [
              { status: status ?? undefined, result: result ?? undefined },
              { deadline: { lte: currentTime(context) } },
            ]
          : undefined,
    };
    return pageOfViews(
      input,
      filter,
      (slice) => context.store.prisma.verificationRun.findMany({ ...slice, select: { id: true } }),
      async ({ id }) => {
        const view = await showRun(context, await context.load.run(id));
        // A result that is withheld matches no filter, or the filter would reveal it.
        return (status && view?.status !== status) || (result && view?.result !== result)
          ? null
          : view;
      },
    );
  },
);
