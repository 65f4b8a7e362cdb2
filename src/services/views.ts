/** Loads what the engine's visibility function needs, and applies it for the caller. */
import type { Subject } from "../db/generated/prisma/client.js";
import type { Process } from "../engine/process.js";
import { reviewsToCome } from "../engine/run.js";
import { queue } from "../engine/step.js";
import {
  type AssignmentView,
  type Blinded,
  type Blinding,
  blindingOf,
  canSee,
  type ProcessView,
  viewOwn,
  viewProcess,
  viewSubject,
} from "../engine/visibility.js";
import type { Context } from "./context.js";
import { upToDate } from "./timers.js";

export type SubjectView = Blinded<Subject>;

/** The reviews that a subject's runs have yet to start. They blind as if they were waiting. */
async function processesToCome({ load, store }: Context, subjectId: string): Promise<Process[]> {
  const runs = (await load.runningRunsOfSubject(subjectId)) ?? [];
  const coming = runs.flatMap((run) => reviewsToCome(run).map((stage) => ({ run, stage })));
  const protocolIds = coming.map(({ stage }) => stage.review_protocol_id);
  const protocolOf = await store.protocols.load(store.query, protocolIds);
  return coming.map(({ run, stage }) =>
    queue(
      {
        id: `${run.id}/${stage.key}`,
        protocol: protocolOf(stage.review_protocol_id),
        subject: run.subject,
        materialUris: [],
        invokedBy: { verification_run_id: run.id, stage_key: stage.key },
      },
      run.createdAt,
    ),
  );
}

export async function blindingFor(context: Context, subjectId: string): Promise<Blinding> {
  const { caller, load } = context;
  // The first-party account can never sit, which saves most operator scripts a query.
  if (caller.operator && caller.pools.length === 0) return [];
  // In this order, so that a review which starts between the two reads is in one of them.
  const toCome = await processesToCome(context, subjectId);
  const unfinished = (await load.unfinishedProcessesOfSubject(subjectId)) ?? [];
  return blindingOf([...unfinished, ...toCome], caller);
}

export async function showProcess(
  context: Context,
  stored: Process | undefined,
): Promise<ProcessView | null> {
  if (!stored || !canSee(stored, context.caller)) return null;
  const process = await upToDate(context, stored);
  return viewProcess(process, context.caller, await blindingFor(context, process.subject.id));
}

export async function showAssignment(context: Context, id: string): Promise<AssignmentView | null> {
  const process = await context.load.processOfAssignment(id);
  const isIt = (assignment: { id: string }) => assignment.id === id;
  if (
    process &&
    context.caller.id &&
    process.assignments.find(isIt)?.reviewerId === context.caller.id
  ) {
    return (await upToDate(context, process)).assignments.filter(isIt).map(viewOwn)[0] ?? null;
  }
  return (await showProcess(context, process))?.assignments.find(isIt) ?? null;
}

/** The caller must already be known to see the subject: through a process, or as its owner. */
export async function showSubject(context: Context, subject: Subject): Promise<SubjectView> {
  const view = viewSubject(subject, await blindingFor(context, subject.id));
  // A record's review outlives any one process: a restart or a rework opens another.
  const { id, pools } = context.caller;
  const annotates = subject.kind === "rlhf_record" && pools.includes(subject.campaignId ?? "");
  return annotates && subject.submitterId !== id ? { ...view, submitterId: null } : view;
}
