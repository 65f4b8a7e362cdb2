import { readFileSync } from "node:fs";
import type { ProtocolDocument } from "../../../src/engine/language/document.js";
import { DEFAULT_MODELS } from "../../../src/engine/language/models.js";
import type { World } from "../../../src/engine/language/validate.js";

export const world: World = { skillExists: (id) => id === "skv_known", models: DEFAULT_MODELS };

const example = (name: string): ProtocolDocument => {
  const file = new URL(`../../../schemas/examples/review-protocol.${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8"));
};

/** Nodes: review, decision. */
export const single = example("campaign-reviewer");
/** Nodes: panel, panel_vote, expert, expert_call, decision. */
export const escalate = example("escalate");

/** A copy with the value at each JSON Pointer replaced, or removed where it is undefined. */
export function edit(document: object, changes: Record<string, unknown>): any {
  const copy: any = structuredClone(document);
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split("/").slice(1);
    const last = keys.pop()!;
    const parent = keys.reduce((at, key) => at[key], copy);
    if (value === undefined) delete parent[last];
    else parent[last] = structuredClone(value);
  }
  return copy;
}
