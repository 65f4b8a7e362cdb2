import { setMaxListeners } from "node:events";
import type { App } from "../services/context.js";
import { lease, runTask, type TaskKind } from "../services/tasks.js";
import { startWorker, type Worker } from "./worker.js";

/** Runs the tasks of one kind as they fall due. A `task` event says that there is a new one. */
export function startTasks(app: App, kind: TaskKind): Pick<Worker, "stop"> {
  const running = new Map<string, Promise<void>>();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const worker = startWorker(app, kind.kind, 5000, async () => {
    const { tasks, next } = await lease(app, kind, [...running.keys()]);
    for (const task of tasks) {
      const finished = runTask(app, kind, task, stopping.signal)
        .catch((err: unknown) => app.log.error({ err, task: kind.kind }, "task not settled"))
        .finally(() => {
          running.delete(task.key);
          worker.wake();
        });
      running.set(task.key, finished);
    }
    return next;
  });
  const unwatch = app.feed.watchAll((event) => {
    if (event.type === "task" && event.kind === kind.kind) worker.wake();
  });

  return {
    async stop() {
      unwatch();
      await worker.stop();
      stopping.abort();
      await Promise.all(running.values());
    },
  };
}
