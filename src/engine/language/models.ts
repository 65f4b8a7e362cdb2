import type { AgentSpec, Effort } from "./document.js";
import { shapeProblems } from "./shape-problems.js";
import { agentSpecShape, EFFORTS } from "./shape.js";
import { allOf, didYouMean, either, show } from "./wording.js";

/** The models that an agent node may name, each with the effort levels it takes. */
export type ModelTable = Readonly<Record<string, readonly Effort[]>>;

const WITHOUT_XHIGH = EFFORTS.filter((effort) => effort !== "xhigh");

export const DEFAULT_MODELS: ModelTable = {
  "claude-opus-5-6": EFFORTS,
  "claude-opus-5-5": EFFORTS,
  "claude-opus-5": EFFORTS,
  "claude-opus-4-8": EFFORTS,
  "claude-opus-4-7": EFFORTS,
  "claude-opus-4-6": WITHOUT_XHIGH,
  "claude-sonnet-5-6": EFFORTS,
  "claude-sonnet-5-5": EFFORTS,
  "claude-sonnet-5": EFFORTS,
  "claude-sonnet-4-6": WITHOUT_XHIGH,
  "claude-fable-5-2": EFFORTS,
  "claude-fable-5-1": EFFORTS,
  "claude-fable-5": EFFORTS,
  "claude-mythos-5-2": EFFORTS,
  "claude-mythos-5-1": EFFORTS,
  "claude-mythos-5": EFFORTS,
  "claude-haiku-5-5": EFFORTS,
  "claude-haiku-4-5": [],
};

/** A specification with nothing left to a default. Only a model with no effort levels has no effort. */
export interface Agent extends AgentSpec {
  config: { effort?: Effort; max_tokens: number };
}

/** Thinking counts towards it, so it leaves more room than a judgment needs. */
const DEFAULT_MAX_TOKENS = 16_000;
const DEFAULT_EFFORTS: Effort[] = ["high", "medium", "low", "xhigh", "max"];

/** The provider's own defaults differ from model to model, so none is relied on. */
export function resolveSpec(
  { provider, model, config }: AgentSpec,
  models = DEFAULT_MODELS,
): Agent {
  const levels = Object.hasOwn(models, model) ? models[model] : undefined;
  const effort = config?.effort ?? DEFAULT_EFFORTS.find((level) => levels?.includes(level));
  const max_tokens = config?.max_tokens ?? DEFAULT_MAX_TOKENS;
  return { provider, model, config: effort ? { effort, max_tokens } : { max_tokens } };
}

/** Why a specification cannot be run exactly as written, if it cannot. */
export function whyUnsupported(spec: AgentSpec, models: ModelTable): string | undefined {
  return (
    shapeProblems(agentSpecShape, spec, "The specification")[0]?.message ??
    whyNotModel(spec.model, models) ??
    whyNotEffort(spec.model, spec.config?.effort, models)
  );
}

export function whyNotModel(model: string, models: ModelTable): string | undefined {
  if (Object.hasOwn(models, model)) return undefined;
  const known = Object.keys(models);
  return `The model ${show(model)} is not supported.${didYouMean(model, known)} The supported models are ${allOf(known)}.`;
}

export function whyNotEffort(
  model: string,
  effort: Effort | undefined,
  models: ModelTable,
): string | undefined {
  const levels = Object.hasOwn(models, model) ? models[model] : undefined;
  if (!levels || effort === undefined || levels.includes(effort)) return undefined;
  return levels.length === 0
    ? `The model ${show(model)} has no effort levels. Remove "effort".`
    : `The model ${show(model)} does not take the effort ${show(effort)}. Use ${either(levels)}.`;
}
