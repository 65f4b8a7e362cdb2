import type { Fault } from "./rules/fault.js";
import { graphFaults } from "./rules/graph.js";
import { outlineOf } from "./rules/outline.js";
import { policyFaults } from "./rules/policy.js";
import { reducerFaults } from "./rules/reducers.js";
import { resourceFaults, skillsOf, type World } from "./rules/resources.js";
import { rubricFaults } from "./rules/rubrics.js";
import { shapeFaults } from "./rules/shape.js";

export type { Fault, World };

const MAX_FAULTS = 200;

/** Every fault that can be found in any storable JSON, in rule order. Empty for a valid protocol. */
export function validateProtocol(document: unknown, world: World): Fault[] {
  const outline = outlineOf(document);
  return [
    ...shapeFaults(document),
    ...graphFaults(outline),
    ...reducerFaults(outline),
    ...rubricFaults(outline),
    ...resourceFaults(document, world),
    ...policyFaults(document),
  ]
    .sort((a, b) => a.rule - b.rule)
    .slice(0, MAX_FAULTS);
}

/** The Skill versions that `validateProtocol` will ask the world about. */
export const skillIdsOf = (document: unknown): string[] => [
  ...new Set(skillsOf(document).map(({ id }) => id)),
];
