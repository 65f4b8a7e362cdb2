/** Loads what the engine's visibility function needs, and applies it for the caller. */
import type { Subject } from "../db/generated/prisma/client.js";
import type { Process } from "../engine/process.js";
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

async function blindingFor({ caller, load }: Context, subjectId: string): Promise<Blinding> {
  // The first-party account can never sit, which saves most operator scripts a query.
  if (caller.operator && caller.pools.length === 0) return [];
  return blindingOf((await load.unfinishedProcessesOfSubject(subjectId)) ?? [], caller);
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
  return viewSubject(subject, await blindingFor(context, subject.id));
}
