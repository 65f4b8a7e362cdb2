/** The figures that an operator watches. They are read when asked for, so claims pay nothing. */
import { z } from "zod";
import { earliestTasks, openSeats } from "../db/gauges.js";
import { FOLLOW_UP, HOSTED_REVIEW } from "../db/tasks.js";
import { WEBHOOK } from "../db/webhook-messages.js";
import { stageTimeoutTasks } from "./run-steps.js";
import { useCase } from "./use-case.js";

export type Metrics = Awaited<ReturnType<typeof getMetrics>>;

export const getMetrics = useCase(
  "operate",
  z.object({}),
  async ({ store, feed, clock, counters }) => {
    const eventLag = await feed.lag();
    const { seats, since } = await openSeats(store.query);
    const kinds = [FOLLOW_UP, HOSTED_REVIEW, stageTimeoutTasks.kind, WEBHOOK];
    const tasks = await earliestTasks(store.query, kinds);
    const secondsSince = (instant: number | null) =>
      instant === null ? 0 : Math.max(0, clock.now() - instant) / 1000;
    return {
      ...counters,
      eventLag,
      openSeats: seats,
      oldestWaitSeconds: secondsSince(since),
      taskDelays: tasks.map(({ kind, runAt }) => ({ kind, seconds: secondsSince(runAt) })),
    };
  },
);
