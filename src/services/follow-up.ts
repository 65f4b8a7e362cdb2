/** When a process finishes, whatever invoked it goes on. A task makes sure of it, across a crash too. */
import { FOLLOW_UP } from "../db/tasks.js";
import type { Process } from "../engine/process.js";
import type { App } from "./context.js";
import { present } from "./loaders.js";
import { concludeReview } from "./rlhf/decisions.js";
import { resumeRun } from "./run-steps.js";
import type { TaskKind } from "./tasks.js";

/** Each invoker checks, under its own lock, that it is still waiting on this process. */
async function followUp(app: App, process: Process): Promise<void> {
  const { invokedBy } = process;
  if (!invokedBy || process.status !== "finished") return;
  if ("verification_run_id" in invokedBy) await resumeRun(app, invokedBy.verification_run_id);
  else await concludeReview(app, invokedBy.rlhf_record_id, process);
}

/** Does the task's work before answering, so that the caller reads what their request led to. */
export async function followUpNow(app: App, process: Process): Promise<void> {
  // Their own change is committed, and the task will see to the rest.
  await followUp(app, process).catch((err: unknown) => app.log.warn({ err }, "follow-up deferred"));
}

export const followUpTasks: TaskKind = {
  kind: FOLLOW_UP,
  concurrency: 4,
  run: async (app, { key }) => followUp(app, await present(app.load.process(key))),
};
