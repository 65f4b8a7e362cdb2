/** Applies the run's step to the database: starts its reviews, and keeps its timeout as a task. */
import { lockRun, readRuns, RUNNING_BY_SUBJECT, saveRun, type StoredRun } from "../db/runs.js";
import type { Transaction } from "../db/store.js";
import { toTaskRow } from "../db/tasks.js";
import { skillIdsOf } from "../engine/language/validate.js";
import type { Protocol } from "../engine/process.js";
import { Refusal, refuse } from "../engine/refusal.js";
import { currentStage, reviewsToCome, type Run, type RunCommand, stepRun } from "../engine/run.js";
import type { App } from "./context.js";
import { present } from "./loaders.js";
import { start } from "./start.js";
import type { TaskKind } from "./tasks.js";
import { upToDate } from "./timers.js";

const STAGE_TIMEOUT = "stage_timeout";

/** Safe to repeat: under the run's lock, it takes up only the process that the run is waiting on. */
export async function moveRun(
  app: App,
  tx: Transaction,
  id: string,
  command: RunCommand,
): Promise<StoredRun> {
  const before =
    (await lockRun(tx.query, id)) ?? refuse("NOT_FOUND", "There is no such run.", "/runId");
  let run: Run = before;
  const processId = currentStage(run)?.review?.processId;
  if (processId) {
    const { process } = await tx.run({
      processIds: [processId],
      run: (workspace) =>
        workspace.step(processId, command.type === "cancel" ? command : { type: "tick" }),
    });
    run = stepRun(run, { type: "review_finished", process }, app.clock.now());
  }
  run = stepRun(run, command, app.clock.now());
  return run === before ? before : { ...before, ...(await commitRun(app, tx, run, before)) };
}

/** Stores a run that has moved, with whatever its new stage sets going. */
export async function commitRun(app: App, tx: Transaction, moved: Run, before?: Run): Promise<Run> {
  const opening = await startReviewStage(app, tx, moved);
  const run = opening ? stepRun(moved, opening, app.clock.now()) : moved;
  await saveRun(tx.query, run);

  const [past, next] = [before && timeoutOf(before), timeoutOf(run)];
  if (past) await tx.prisma.task.deleteMany({ where: { kind: past.kind, key: past.key } });
  if (next) {
    await tx.prisma.task.create({ data: { ...toTaskRow(next), payload: run.id } });
    tx.emit({ type: "task", kind: next.kind });
  }
  if (run.status === "finished") {
    tx.emit({ type: "run", runId: run.id, contractId: run.contract.id, subjectId: run.subjectId });
  }
  return run;
}

function timeoutOf(run: Run) {
  const stage = currentStage(run);
  if (stage?.deadline == null) return undefined;
  return { kind: STAGE_TIMEOUT, key: `${run.id}/${stage.key}`, runAt: stage.deadline };
}

async function startReviewStage(
  { store }: App,
  tx: Transaction,
  run: Run,
): Promise<RunCommand | undefined> {
  const [stage] = reviewsToCome(run);
  if (!stage || stage.key !== currentStage(run)?.key) return undefined;
  const { review_protocol_id: protocolId, key } = stage;
  const protocol = (await store.protocols.load(tx.query, [protocolId]))(protocolId);
  const detail = await whyUnusable(tx, protocol);
  if (detail) return { type: "review_refused", reason: "protocol_unusable", detail };

  const invokedBy = { verification_run_id: run.id, stage_key: key };
  try {
    const process = await tx.run({
      subjectIds: [run.subjectId],
      run: (workspace) => start(workspace, protocol, run.subjectId, { invokedBy }),
    });
    return { type: "review_started", process };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { type: "review_refused", reason: "subject_unfit", detail: error.message };
  }
}

async function whyUnusable(
  { prisma }: Transaction,
  { id, document }: Protocol,
): Promise<string | undefined> {
  if (document.purpose !== "acceptance" || document.subject_kind !== "submission")
    return "The protocol is not an acceptance protocol for submissions.";
  const yanked = { yankedAt: { not: null } };
  if (await prisma.reviewProtocol.count({ where: { id, ...yanked } }))
    return "The protocol was yanked.";
  const skill = await prisma.skillVersion.findFirst({
    where: { id: { in: skillIdsOf(document) }, ...yanked },
  });
  return skill ? `The protocol's Skill version ${skill.id} was yanked.` : undefined;
}

export const resumeRun = (app: App, id: string): Promise<StoredRun> =>
  app.store.transaction((tx) => moveRun(app, tx, id, { type: "tick" }));

/** A stage ends at its instant, so a read that comes before the task does its work. */
export async function runUpToDate(app: App, run: StoredRun): Promise<StoredRun> {
  const stage = currentStage(run);
  const process =
    stage?.review && (await upToDate(app, await present(app.load.process(stage.review.processId))));
  const over = process?.status === "finished" || (stage?.deadline ?? Infinity) <= app.clock.now();
  return over ? resumeRun(app, run.id) : run;
}

export async function endRunsOf(app: App, tx: Transaction, subjectId: string): Promise<void> {
  for (const { id } of await readRuns(tx.query, RUNNING_BY_SUBJECT, [subjectId])) {
    await moveRun(app, tx, id, { type: "cancel", reason: "subject_withdrawn" });
  }
}

export const stageTimeoutTasks: TaskKind = {
  kind: STAGE_TIMEOUT,
  concurrency: 4,
  async run(app, { payload }) {
    await resumeRun(app, payload as string);
  },
};
