import type { App } from "../services/context.js";
import { sweepUploads } from "../services/files.js";
import { followUpTasks } from "../services/follow-up.js";
import { hostedTasks } from "../services/hosted/review.js";
import { stageTimeoutTasks } from "../services/run-steps.js";
import { sweepTasks } from "../services/tasks.js";
import { pruneEventLog, stepDueProcesses } from "../services/timers.js";
import { webhookTasks } from "../services/webhook-delivery.js";
import { startTasks } from "./tasks.js";
import { startWorker, type Worker } from "./worker.js";

export const startWorkers = (app: App): Pick<Worker, "stop">[] => [
  startTasks(app, followUpTasks),
  startTasks(app, stageTimeoutTasks),
  // Without a key the tasks stay due, for an instance that has one.
  ...(app.provider.canInvoke() ? [startTasks(app, hostedTasks(app))] : []),
  startTasks(app, webhookTasks()),
  // The beat only learns of timers that other instances set. Each then fires at its own instant.
  startWorker(app, "timers", 1000, async () => (await stepDueProcesses(app)).next),
  startWorker(app, "housekeeping", 3_600_000, async () => {
    await pruneEventLog(app);
    await sweepUploads(app);
    await sweepTasks(app);
  }),
];
