/** What the tests already have, and the waiting that faults need. */
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

async function fromTests(name) {
  const file = fileURLToPath(new URL(`../../test/support/${name}.ts`, import.meta.url));
  return (await runnerImport(file)).module;
}

export const { MessagesApi } = await fromTests("messages-api");
export const { hosted } = await fromTests("hosted");
export const { panel } = await fromTests("documents");
export const { draft } = await fromTests("rlhf");
export const { ACCEPT, REJECT, ok, unique } = await fromTests("scenes");

/** Longer than a frozen instance can hold a lock, or a dead one a task, twice over. */
export const PATIENCE_MS = 150_000;

export async function until(what, check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(25);
  }
}
