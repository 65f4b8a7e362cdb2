import { z } from "zod";
import { AssignmentStatus } from "../db/generated/prisma/client.js";
import type { Assignment, Process } from "../engine/process.js";
import { refuse } from "../engine/refusal.js";
import type { AssignmentCommand } from "../engine/step.js";
import { type AssignmentView, viewOwn } from "../engine/visibility.js";
import { action } from "./action.js";
import type { SignedInContext } from "./context.js";
import { findScope } from "./find.js";
import { followUpNow } from "./follow-up.js";
import { json, prose, reference, text } from "./inputs.js";
import { pageInput, pageOfViews } from "./pages.js";
import { stepOrRefuse } from "./processes.js";
import { redactCommand } from "./rlhf/answers.js";
import { stepDueProcesses } from "./timers.js";
import { useCase } from "./use-case.js";
import { showAssignment } from "./views.js";

async function settle(
  context: SignedInContext,
  command: AssignmentCommand,
  isRedacted = false,
): Promise<AssignmentView | null> {
  const { caller, store } = context;
  const { assignmentId } = command;
  const mayActForOthers = caller.operator && command.type === "release";
  const { assignment, process, unredacted } = await store.submit<{
    process: Process;
    assignment?: Assignment;
    unredacted?: true;
  }>({
    assignmentIds: [assignmentId],
    recalled: caller.recalled,
    run(workspace) {
      const held = workspace.assignment(assignmentId);
      if (!held?.reviewerId || (held.reviewerId !== caller.id && !mayActForOthers)) {
        refuse("NOT_FOUND", "You have no such assignment.", "/assignmentId");
      }
      // Only here is it known what the answer is about, and most are about no record.
      const process = workspace.process(held.processId);
      if (process?.subject.kind === "rlhf_record" && !isRedacted)
        return { process, unredacted: true };
      return stepOrRefuse(workspace, held.processId, command);
    },
  });
  if (unredacted) return settle(context, await redactCommand(context, process, command), true);
  await followUpNow(context, process);
  return assignment?.reviewerId === caller.id
    ? viewOwn(assignment)
    : showAssignment(context, assignmentId);
}

export const MAX_CITATIONS = 200;

export const answerInput = z.object({
  response: json(256),
  rationaleMd: prose.nullish(),
  citations: z
    .array(
      z.object({
        resourceUri: reference,
        locator: text(2000).nullish(),
        quote: text(20_000).nullish(),
      }),
    )
    .max(MAX_CITATIONS)
    .nullish(),
  confidence: z.number().nullish(),
  assistance: z
    .object({ provider: text(200), model: text(200), config: json(16).optional() })
    .refine(
      ({ config }) => config == null || (typeof config === "object" && !Array.isArray(config)),
      {
        path: ["config"],
        message: "give an object, or null",
      },
    )
    .nullish(),
});

export const respondToAssignment = useCase(
  "contribute",
  answerInput.extend({ assignmentId: reference }),
  (context, { assignmentId, ...answer }) =>
    settle(context, { type: "respond", assignmentId, answer }),
  { confirmedByCommit: true },
);

export const declineAssignment = useCase(
  "contribute",
  z.object({ assignmentId: reference, reason: text(10_000).nullish() }),
  (context, { assignmentId, reason }) =>
    settle(context, { type: "decline", assignmentId, reason: reason ?? null }),
  { confirmedByCommit: true },
);

export const releaseAssignment = action(
  "releaseAssignment",
  ["contribute", "operate"],
  z.object({ assignmentId: reference }),
  (context, { assignmentId }) => settle(context, { type: "release", assignmentId }),
);

export const getAssignment = useCase("anyone", z.object({ id: reference }), (context, { id }) =>
  showAssignment(context, id),
);

const assignmentFilter = pageInput.extend({
  status: z.enum(AssignmentStatus).nullish(),
  campaign: reference.nullish(),
});

async function pageOfAssignments(
  context: SignedInContext,
  input: z.output<typeof assignmentFilter>,
  reviewerId: string | undefined,
) {
  if (input.status) await stepDueProcesses(context);
  const { campaignId } = await findScope(context, input);
  const filter = {
    reviewerId,
    status: input.status ?? undefined,
    process: campaignId ? { subject: { campaignId } } : undefined,
  };
  return pageOfViews(
    input,
    filter,
    (slice) => context.store.prisma.reviewAssignment.findMany({ ...slice, select: { id: true } }),
    ({ id }) => showAssignment(context, id),
  );
}

export const listMyAssignments = useCase("read", assignmentFilter, (context, input) =>
  pageOfAssignments(context, input, context.caller.id),
);

export const listAssignments = useCase(
  "operate",
  assignmentFilter.extend({ reviewerId: reference.nullish() }),
  (context, input) => pageOfAssignments(context, input, input.reviewerId ?? undefined),
);
