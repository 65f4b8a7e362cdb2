import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEFAULT_MODELS } from "../../../src/engine/language/models.js";
import { describeTemplates, expandTemplate } from "../../../src/engine/language/templates.js";
import { validateProtocol } from "../../../src/engine/language/validate.js";
import { Refusal } from "../../../src/engine/refusal.js";
import { simulate } from "../../../src/engine/simulate.js";
import { world } from "./documents.js";

const SEED = 20_270_102;
const expand = (name: string, parameters = {}) => expandTemplate(name, parameters, DEFAULT_MODELS);

/** Drawn from the published schema, so that a new parameter is covered as soon as it exists. */
function arbitraryOf(schema: any): fc.Arbitrary<any> {
  const { minimum: min, maximum: max } = schema;
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "integer") return fc.integer({ min, max });
  if (schema.type === "number") return fc.double({ min, max, noNaN: true });
  if (schema.type === "string") return fc.string({ minLength: schema.minLength });
  if (schema.type === "array") {
    const maxLength = Math.min(schema.maxItems, 25);
    return fc.array(arbitraryOf(schema.items), { minLength: schema.minItems, maxLength });
  }
  const fields = Object.entries(schema.properties).map(([key, one]) => [key, arbitraryOf(one)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: [] });
}

function withoutClashes({ organization_id = "org", user_ids = ["usr"], k, ...rest }: any) {
  return {
    ...rest,
    ...(rest.eligibility === "organization_members" && { organization_id }),
    ...(rest.eligibility === "named_users" && { user_ids }),
    ...(k && !rest.pass_score && { k: 1 + (k % (rest.reviewers ?? 3)) }),
  };
}

describe.each(describeTemplates(DEFAULT_MODELS))("$name", ({ name, parametersSchema }) => {
  const parameters = arbitraryOf(parametersSchema).map(withoutClashes);

  test("every expansion validates", () => {
    const admits = new Ajv2020().compile(parametersSchema);
    const property = fc.property(parameters, (given) => {
      expect(admits(given)).toBe(true);
      expect(validateProtocol(expand(name, given), world)).toEqual([]);
    });
    fc.assert(property, { seed: SEED, numRuns: 200, examples: [[{}]] });
  });

  test("the last reducer to run always accepts or rejects, and its word is the result", () => {
    const property = fc.property(parameters, fc.gen(), (given, gen) => {
      const document = expand(name, given);
      const responses = document.nodes
        .filter((node) => node.type === "review")
        .flatMap(({ id, reviewers, rubric }) => {
          const [field, schema] = Object.entries(rubric.response_schema.properties!)[0]!;
          return Array.from({ length: reviewers.count }, () => ({
            nodeId: id,
            response: { [field]: gen(arbitraryOf, schema) },
          }));
        });
      const { outcome, nodes } = simulate(document, responses);
      const last = nodes.findLast(({ reduction }) => reduction && reduction.op !== "coalesce");
      expect(["accept", "reject"]).toContain(outcome);
      expect(outcome).toBe(last?.reduction?.outcome);
    });
    fc.assert(property, { seed: SEED, numRuns: 40 });
  });
});

test.each<[string, object, Record<string, string>, string]>([
  ["single_reviewer", {}, { review: "reject" }, "reject"],
  ["parallel_k_of_n", {}, { panel: "accept reject accept" }, "accept"],
  ["parallel_k_of_n", { k: 3 }, { panel: "accept reject accept" }, "reject"],
  ["parallel_k_of_n", { reviewers: 2 }, { panel: "accept reject" }, "reject"],
  [
    "panel_with_meta_review",
    { reviewers: 1 },
    { panel: "accept", meta_review: "reject" },
    "reject",
  ],
  ["sequential_escalation", {}, { tier_1: "accept accept" }, "accept"],
  ["sequential_escalation", {}, { tier_1: "accept unsure", tier_2: "reject" }, "reject"],
  ["triage_then_panel", {}, { triage: "reject" }, "reject"],
  ["triage_then_panel", {}, { triage: "accept", panel: "reject accept reject" }, "reject"],
])("%s with %j turns %j into %s", (name, parameters, verdicts, outcome) => {
  const responses = Object.entries(verdicts).flatMap(([nodeId, all]) =>
    all.split(" ").map((verdict) => ({ nodeId, response: { verdict } })),
  );
  expect(simulate(expand(name, parameters), responses)).toMatchObject({ outcome, warnings: [] });
});

test("hosted models take the first review, and senior reviewers the last", () => {
  const { nodes } = expand("sequential_escalation", {
    tiers: [3, 2, 1],
    models: ["claude-haiku-4-5"],
    senior_user_ids: ["usr_senior"],
  });
  expect(nodes.filter((node) => node.type === "review").map((node) => node.reviewers)).toEqual([
    { kind: "agent", count: 3, allowed: [{ provider: "anthropic", model: "claude-haiku-4-5" }] },
    { kind: "human", count: 2, eligibility: { rule: "campaign_reviewers" } },
    { kind: "human", count: 1, eligibility: { rule: "named_users", user_ids: ["usr_senior"] } },
  ]);
});

test.each([
  [{ reviewers: 26 }, "reviewers must be at most 25, not 26."],
  [{ reviewer: 2 }, '"reviewer" is not a field here. Did you mean "reviewers"?'],
  [{ k: 4 }, "k must be at most reviewers, which is 3, not 4."],
  [{ k: 2, pass_score: 3 }, "and not both"],
  [{ eligibility: "named_users" }, "Give user_ids when"],
  [{ organization_id: "org_1" }, "Give organization_id when"],
  [{ models: ["claude-haiku-4-6"] }, "Did you mean"],
  [[], "The parameters must be an object"],
])("%j is refused", (parameters, message) => {
  expect(() => expand("parallel_k_of_n", parameters)).toThrow(Refusal);
  expect(() => expand("parallel_k_of_n", parameters)).toThrow(message);
});
