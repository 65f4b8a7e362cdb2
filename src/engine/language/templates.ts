/** Templates turn a few parameters into an ordinary document, which runs like any other. */
import { z } from "zod";
import type { Problem } from "../json.js";
import { Refusal, refuse } from "../refusal.js";
import { DEFAULT_HOLD_MINUTES, type ProtocolDocument } from "./document.js";
import type { ModelTable } from "./models.js";
import { shapeProblems } from "./shape-problems.js";
import { OUTPUT, type Template, TEMPLATES } from "./templates/catalogue.js";
import { type Common, commonParameters } from "./templates/parameters.js";
import { allOf, didYouMean, show } from "./wording.js";

export interface TemplateSummary {
  name: string;
  title: string;
  description: string;
  parametersSchema: z.core.JSONSchema.BaseSchema;
}

type Given = Common & { reviewers?: number; k?: number; pass_score?: number };

const shapeOf = (template: Template, models: ModelTable) =>
  z.strictObject({ ...template.own, ...commonParameters(models) });

export const describeTemplates = (models: ModelTable): TemplateSummary[] =>
  Object.entries(TEMPLATES).map(([name, template]) => ({
    name,
    title: template.title,
    description: template.description,
    parametersSchema: z.toJSONSchema(shapeOf(template, models), { io: "input" }),
  }));

export function expandTemplate(name: string, sent: unknown, models: ModelTable): ProtocolDocument {
  const template = findTemplate(name);
  const shape = shapeOf(template, models);
  refuseAny(shapeProblems(shape, sent, "The parameters"));
  const given = shape.parse(sent);
  refuseAny([...clashes(given)]);
  return {
    language: "tfp.review/v0.1",
    purpose: given.purpose,
    subject_kind: given.subject_kind,
    nodes: template.nodes(given),
    output: OUTPUT,
    policy: {
      assignment_timeout_hours: given.timeout_hours,
      // At most half the time, so that a seat whose hold lapses can still be filled.
      claim_hold_minutes: Math.min(DEFAULT_HOLD_MINUTES, Math.floor(given.timeout_hours * 30)),
    },
  };
}

function findTemplate(name: string): Template {
  const names = Object.keys(TEMPLATES);
  const [, template] = Object.entries(TEMPLATES).find(([key]) => key === name) ?? [];
  if (template) return template;
  const hint = didYouMean(name, names) || ` The templates are ${allOf(names)}.`;
  return refuse("NOT_FOUND", `There is no template ${show(name)}.${hint}`, "/template");
}

function refuseAny(problems: Problem[]): void {
  if (problems.length === 0) return;
  throw new Refusal(
    problems
      .slice(0, 100)
      .map(({ path, message }) => ({ code: "INVALID_INPUT", path: `/parameters${path}`, message })),
  );
}

/** Parameters that are each in range, but do not go together. */
function* clashes(given: Given): Iterable<Problem> {
  const needs = { organization_id: "organization_members", user_ids: "named_users" } as const;
  for (const key of ["organization_id", "user_ids"] as const) {
    if ((given[key] !== undefined) === (given.eligibility === needs[key])) continue;
    const message = `Give ${key} when eligibility is "${needs[key]}", and only then.`;
    yield { path: `/${key}`, message };
  }
  const { k, reviewers = 1 } = given;
  if (k === undefined) return;
  if (k > reviewers) {
    yield { path: "/k", message: `k must be at most reviewers, which is ${reviewers}, not ${k}.` };
  }
  if (given.pass_score !== undefined) {
    yield { path: "/k", message: "Give k for a vote or pass_score for scores, and not both." };
  }
}
