/** Set-up and signals for tests of hosted reviewers. */
import { vi } from "vitest";
import type { CreateSubjectInput } from "../../src/client/generated/graphql.js";
import { edit, single } from "../engine/language/documents.js";
import type { Deployment } from "./deployment.js";
import { newCampaign } from "./scenes.js";

export const OPUS = { provider: "anthropic", model: "claude-opus-5-5" };
export const REPORT = { filename: "report.txt", mediaType: "text/plain", text: "It was measured." };

/** One agent node, `review`, that must be unanimous. */
export const hosted = (count = 1, changes: Record<string, unknown> = {}) =>
  edit(single, {
    "/nodes/0/reviewers": { kind: "agent", count, allowed: [OPUS] },
    "/nodes/1/config/accept/k": count,
    "/nodes/1/config/reject/k": count,
    ...changes,
  });

/** For what a worker does, of which no event tells. The timeout only bounds a hang. */
export const eventually = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** Starts a review, and gives the ways to follow it as an operator. */
export async function startHosted(
  app: Deployment,
  document: unknown = hosted(),
  subject: Partial<CreateSubjectInput> = {},
) {
  const scene = await newCampaign(app, { document });
  const { id } = await scene.start({ artifacts: [REPORT], ...subject });
  return { ...scene, ...follow(app, id) };
}

export function follow(app: Deployment, id: string) {
  const read = async () => (await app.operator.reviewProcess({ id }))!;
  const assignments = async () => (await read()).nodeResults.flatMap((node) => node.assignments);
  const latest = async () =>
    (await app.operator.hostedAssignment({ id: (await assignments()).at(-1)!.id }))!;
  return {
    id,
    read,
    assignments,
    latest,
    finished: () =>
      eventually(async () => {
        const process = await read();
        if (process.status !== "FINISHED") throw new Error("The process has not finished.");
        return process;
      }),
    /** Waits until the latest assignment is put off by this long, and says why it is. */
    putOffBy: (ms: number) =>
      eventually(async () => {
        const { waiting } = await latest();
        const wait = Date.parse(waiting?.nextCallAt ?? "") - app.clock.now();
        if (wait !== ms) throw new Error(`It waits ${wait} ms: ${waiting?.reason}`);
        return waiting!.reason;
      }),
  };
}
