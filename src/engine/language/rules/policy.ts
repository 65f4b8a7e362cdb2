/** Rule 14: a hold ends before the node's deadline. */
import Big from "big.js";
import { DEFAULT_HOLD_MINUTES } from "../document.js";
import { policyShape } from "../shape.js";
import type { Fault } from "./fault.js";
import { dig } from "./outline.js";

const durations = policyShape.omit({ max_replacements_per_node: true }).strip();

export function policyFaults(document: unknown): Fault[] {
  const policy = durations.safeParse(dig(document, "policy")).data;
  if (!policy) return [];
  const given = policy.claim_hold_minutes;
  const hold = given ?? DEFAULT_HOLD_MINUTES;
  const timeout = new Big(policy.assignment_timeout_hours).times(60);
  if (timeout.gt(hold)) return [];
  const message = `The hold (${hold} minutes${given ? "" : " by default"}) must be shorter than the timeout (${timeout.toNumber()} minutes). Lower claim_hold_minutes, to 15 at the least, or raise assignment_timeout_hours.`;
  return [{ rule: 14, path: "/policy/claim_hold_minutes", message }];
}
