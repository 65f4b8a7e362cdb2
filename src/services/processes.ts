import { z } from "zod";
import { Outcome, ProcessStatus } from "../db/generated/prisma/client.js";
import type { Workspace } from "../db/workspace.js";
import { refuse } from "../engine/refusal.js";
import type { Command, Step } from "../engine/step.js";
import { action } from "./action.js";
import type { SignedInContext } from "./context.js";
import { findScope } from "./find.js";
import { followUpNow } from "./follow-up.js";
import { idempotencyKey, reference } from "./inputs.js";
import { present } from "./loaders.js";
import { pageInput, pageOfViews } from "./pages.js";
import { protocolFilter, runnableProtocol } from "./protocols.js";
import { idempotently } from "./repeats.js";
import { start } from "./start.js";
import { stepDueProcesses } from "./timers.js";
import { useCase } from "./use-case.js";
import { showProcess } from "./views.js";

export const noSuchProcess = (): never =>
  refuse("NOT_FOUND", "There is no such process.", "/processId");

/** Steps a locked process, and throws its refusal if there is one. */
export function stepOrRefuse(workspace: Workspace, processId: string, command: Command): Step {
  const step = workspace.step(processId, command);
  if (step.refusal) throw step.refusal;
  return step;
}

export const startReview = action(
  "startReview",
  "operate",
  z.object({
    protocol: reference,
    subjectId: reference,
    distinctReviewers: z.boolean().nullish(),
    idempotencyKey,
  }),
  async (context, input) => {
    const process = await idempotently(context, "startReview", input, {
      find: (id) => present(context.load.process(id)),
      async create(keyFor) {
        const protocol = await runnableProtocol(context, input.protocol);
        return context.store.submit({
          subjectIds: [input.subjectId],
          run(workspace) {
            const started = start(workspace, protocol, input.subjectId, {
              distinctReviewers: input.distinctReviewers ?? false,
            });
            workspace.idempotencyKeys.push(...keyFor(started.id));
            return started;
          },
        });
      },
    });
    return showProcess(context, process);
  },
);

export const cancelReview = action(
  "cancelReview",
  "operate",
  z.object({ processId: reference }),
  async (context, { processId }) => {
    const { process } = await context.store.submit({
      processIds: [processId],
      run: (workspace) =>
        workspace.process(processId)
          ? stepOrRefuse(workspace, processId, { type: "cancel", reason: "cancelled" })
          : noSuchProcess(),
    });
    await followUpNow(context, process);
    return showProcess(context, process);
  },
);

export const getProcess = useCase("anyone", z.object({ id: reference }), async (context, { id }) =>
  showProcess(context, await context.load.process(id)),
);

/** Operators list all. Others list what they submitted, have sat on, or anyone can see. */
const listedFor = ({ caller }: SignedInContext) =>
  caller.operator
    ? undefined
    : [
        { subject: { submitterId: caller.id } },
        { subject: { campaign: { public: true } } },
        { assignments: { some: { reviewerId: caller.id } } },
      ];

export const listProcesses = useCase(
  "read",
  pageInput.extend({
    campaign: reference.nullish(),
    problem: reference.nullish(),
    protocol: reference.nullish(),
    subjectId: reference.nullish(),
    status: z.enum(ProcessStatus).nullish(),
    outcome: z.enum(Outcome).nullish(),
  }),
  async (context, input) => {
    const { status, outcome, protocol } = input;
    if (status) await stepDueProcesses(context);
    const filter = {
      OR: listedFor(context),
      subject: await findScope(context, input),
      subjectId: input.subjectId ?? undefined,
      protocol: await protocolFilter(context, protocol),
      status: status ?? undefined,
      outcome: outcome ?? undefined,
    };
    return pageOfViews(
      input,
      filter,
      (slice) => context.store.prisma.reviewProcess.findMany({ ...slice, select: { id: true } }),
      async ({ id }) => {
        const view = await showProcess(context, await context.load.process(id));
        // An outcome that is withheld matches no filter, or the filter would reveal it.
        return outcome && view?.outcome !== outcome ? null : view;
      },
    );
  },
);
