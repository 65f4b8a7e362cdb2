/** Rule 13: the Skills and models that a document names exist. */
import { whyNotEffort, whyNotModel, type ModelTable } from "../models.js";
import { EFFORTS } from "../shape.js";
import { show } from "../wording.js";
import type { Fault } from "./fault.js";
import { dig, listAt } from "./outline.js";

export interface World {
  /** False for a Skill version that is unknown or yanked. */
  skillExists(id: string): boolean;
  models: ModelTable;
}

/** The entries of one list in every node, with their paths. */
const entriesOf = (document: unknown, ...keys: string[]) =>
  listAt(document, "nodes").flatMap((node, index) =>
    listAt(node, ...keys).map((entry, position) => ({
      node,
      entry,
      path: `/nodes/${index}/${keys.join("/")}/${position}`,
    })),
  );

export const skillsOf = (document: unknown): { id: string; path: string }[] =>
  entriesOf(document, "skills").flatMap(({ entry, path }) => {
    const id = dig(entry, "skill_version_id");
    return typeof id === "string" && id !== "" ? { id, path: `${path}/skill_version_id` } : [];
  });

export const resourceFaults = (document: unknown, world: World): Fault[] => [
  ...skillsOf(document)
    .filter(({ id }) => !world.skillExists(id))
    .map(({ id, path }) => ({
      rule: 13,
      path,
      message: `The Skill version ${show(id)} does not exist or was yanked. Name a current one.`,
    })),
  ...unsupportedModels(document, world.models),
];

const unsupportedModels = (document: unknown, models: ModelTable): Fault[] =>
  entriesOf(document, "reviewers", "allowed").flatMap(({ node, entry, path }) => {
    const model = dig(entry, "model");
    const isHosted =
      dig(node, "reviewers", "kind") === "agent" && dig(entry, "provider") === "anthropic";
    if (!isHosted || typeof model !== "string" || model === "") return [];
    const effort = EFFORTS.find((level) => level === dig(entry, "config", "effort"));
    return [
      { path: `${path}/model`, message: whyNotModel(model, models) },
      { path: `${path}/config/effort`, message: whyNotEffort(model, effort, models) },
    ].flatMap(({ path, message }) => (message ? { rule: 13, path, message } : []));
  });
