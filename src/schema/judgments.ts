/** What reviewers and reducers put out. */
import type { Citation, Judgment, Reduction } from "../engine/process.js";
import { builder } from "./builder.js";
import { enumOf } from "./common.js";

export const Outcome = enumOf("Outcome", { accept: null, reject: null, unresolved: null });

const CitationType = builder.objectRef<Citation>("Citation").implement({
  fields: (t) => ({
    resourceUri: t.exposeString("resource_uri"),
    locator: t.exposeString("locator", { nullable: true }),
    quote: t.exposeString("quote", { nullable: true }),
    artifactId: t.exposeID("artifact_id", { nullable: true }),
  }),
});

export const JudgmentType = builder.objectRef<Judgment>("Judgment").implement({
  description: "Where `prior_scores` is hidden, `response` and `confidence` are null.",
  fields: (t) => ({
    response: t.expose("response", { type: "JSON", nullable: true }),
    rationaleMd: t.exposeString("rationale_md", { nullable: true }),
    citations: t.expose("citations", { type: [CitationType] }),
    confidence: t.exposeFloat("confidence", { nullable: true }),
  }),
});

export const ReductionType = builder.objectRef<Reduction>("Reduction").implement({
  fields: (t) => ({
    op: t.exposeString("op"),
    configHash: t.exposeString("configHash", {
      description: "Of the configuration as executed, with its defaults.",
    }),
    inputs: t.exposeStringList("inputs", {
      description: "The assignment ids or node ids that were read.",
    }),
    outcome: t.expose("outcome", { type: Outcome }),
    value: t.expose("value", { type: "JSON" }),
  }),
});

const CitationInput = builder.inputType("CitationInput", {
  description: "One of the assignment's materials, with a locator, a quote or both.",
  fields: (t) => ({
    resourceUri: t.string({ required: true }),
    locator: t.string(),
    quote: t.string(),
  }),
});

const AssistanceInput = builder.inputType("AssistanceInput", {
  description:
    "The agent that helped. It is recorded as given, and the reviewer stays accountable.",
  fields: (t) => ({
    provider: t.string({ required: true }),
    model: t.string({ required: true }),
    config: t.field({ type: "JSON" }),
  }),
});

export const RespondInput = builder.inputType("RespondInput", {
  fields: (t) => ({
    assignmentId: t.id({ required: true }),
    response: t.field({
      type: "JSON",
      required: true,
      description: "It must match the bundle's `responseSchema`.",
    }),
    rationaleMd: t.string(),
    citations: t.field({ type: [CitationInput] }),
    confidence: t.float({ description: "From 0 to 1." }),
    assistance: t.field({ type: AssistanceInput }),
  }),
});
