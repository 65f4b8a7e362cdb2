/** What an operator can learn of hosted work: why it waits, and what it has cost. */
import { z } from "zod";
import { type ModelUsage, usageByModel } from "../../db/hosted-usage.js";
import type { Assignment } from "../../engine/process.js";
import type { Context } from "../context.js";
import { useCase } from "../use-case.js";

export interface Wait {
  reason: string;
  nextCallAt: Date | null;
}

export async function showWait(
  { caller, clock, load, provider }: Context,
  assignment: Assignment,
): Promise<Wait | null> {
  if (!caller.operator || assignment.status !== "pending") return null;
  const task = await load.hostedTask(assignment.id);
  // It was settled after the assignment was read.
  if (!task?.runAt) return null;

  const because = (reason: string): Wait => ({ reason, nextCallAt: null });
  if (task.runAt.getTime() <= clock.now()) {
    return provider.canInvoke()
      ? because("It is due, and waits its turn under EMPANEL_HOSTED_CONCURRENCY.")
      : because(`${provider.credentialsSetting} is not set.`);
  }
  if (task.lastError) return { reason: task.lastError, nextCallAt: task.runAt };
  if (task.attempts > 0) return because("A call is under way.");
  return { reason: "The last reply for its seat was invalid.", nextCallAt: task.runAt };
}

export const getHostedUsage = useCase(
  "operate",
  z.object({ since: z.date().nullish() }),
  ({ store }, { since }): Promise<ModelUsage[]> =>
    usageByModel(store.query, since?.getTime() ?? null),
);
