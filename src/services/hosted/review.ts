/** The task that takes a pending assignment through one call to its provider. */
import { HOSTED_REVIEW } from "../../db/tasks.js";
import { waitBeforeCall } from "../../engine/hosted.js";
import type { Assignment, Process } from "../../engine/process.js";
import type { Command, Step } from "../../engine/step.js";
import type { App } from "../context.js";
import { present } from "../loaders.js";
import { redactAnswer } from "../rlhf/answers.js";
import type { Retry, TaskKind } from "../tasks.js";
import { readReply } from "./answers.js";
import { promptOf } from "./prompt.js";
import type { Failure, Reply } from "./provider.js";

const MINUTE = 60_000;
const LONGEST_RETRY_AFTER_MS = 60 * MINUTE;

export const hostedTasks = ({ settings }: App): TaskKind => ({
  kind: HOSTED_REVIEW,
  concurrency: settings.hostedConcurrency,
  run: (app, { key }, stopping) => run(app, key, stopping),
});

async function run(app: App, assignmentId: string, stopping: AbortSignal): Promise<Retry | void> {
  const process = await present(app.load.processOfAssignment(assignmentId));
  const issued = process.assignments.find(({ id }) => id === assignmentId);
  if (issued?.status !== "pending") return;

  // Nobody will read the reply once the process has ended, so stop paying for it.
  const ended = new AbortController();
  const unwatch = app.feed.watchAll((event) => {
    if (event.type !== "process" || event.processId !== process.id) return;
    if (event.change === "finished") ended.abort();
  });
  try {
    return await review(app, process, issued, AbortSignal.any([stopping, ended.signal]));
  } catch (error) {
    if (!ended.signal.aborted) throw error;
  } finally {
    unwatch();
  }
}

async function review(
  app: App,
  process: Process,
  issued: Assignment,
  signal: AbortSignal,
): Promise<Retry | void> {
  const { provider, clock } = app;
  const { id: assignmentId, agent } = issued;
  if (!agent || !provider.supports(agent)) {
    const { assignment: passed } = await send(app, issued, { type: "pass_over", assignmentId });
    if (passed) return app.log.warn({ assignmentId }, "hosted model no longer supported");
    return { at: clock.now() + MINUTE, reason: "The provider does not support its model." };
  }
  const { prompt, omitted } = await promptOf(app, process, issued);
  signal.throwIfAborted();
  const counted = await send(app, issued, { type: "call", assignmentId, omitted });
  if (!counted.assignment) return;
  if (omitted.length > 0)
    app.log.warn({ assignmentId, count: omitted.length }, "materials omitted from a prompt");

  const result = await provider.invoke(agent, prompt, signal);
  if ("failure" in result) return putOff(app, counted.process, counted.assignment, result);
  await settle(app, process, issued, result);
}

const send = ({ store }: App, { processId }: Assignment, command: Command): Promise<Step> =>
  store.submit({ processIds: [processId], run: (workspace) => workspace.step(processId, command) });

async function settle(app: App, process: Process, issued: Assignment, reply: Reply): Promise<void> {
  const { id: assignmentId } = issued;
  const { answer: sent, fault = "It fails the rubric." } = readReply(reply);
  const answer =
    process.subject.kind === "rlhf_record" ? await redactAnswer(app, process, sent) : sent;
  const { usage } = reply;
  const { assignment } = await send(app, issued, { type: "reply", assignmentId, answer, usage });
  if (assignment?.status === "invalid") {
    app.counters.hostedFailures.invalid_reply++;
    app.log.warn({ assignmentId, reason: fault }, "hosted reply invalid");
  }
}

async function putOff(
  app: App,
  process: Process,
  issued: Assignment,
  { failure: reason, retryAfterMs = 0, usage }: Failure,
): Promise<Retry> {
  const { id: assignmentId } = issued;
  app.counters.hostedFailures.call_failed++;
  app.log.warn({ assignmentId, reason }, "hosted call failed");
  if (usage) await send(app, issued, { type: "spend", assignmentId, usage });
  const asked = Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
  return { at: app.clock.now() + Math.max(waitBeforeCall(process, issued), asked), reason };
}
