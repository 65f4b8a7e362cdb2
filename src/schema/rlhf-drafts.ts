import { isJsonObject, type Json } from "../engine/json.js";
import type { RedactedSpan, Redaction } from "../redaction/span.js";
import type { previewRlhfDraft } from "../services/rlhf/drafts.js";
import { builder } from "./builder.js";
import { payloadType } from "./common.js";
import { Preference } from "./rlhf-records.js";

const SpanType = builder.objectRef<RedactedSpan & { path?: string }>("RedactedSpan").implement({
  description: "Offsets count UTF-16 units of the text that was sent.",
  fields: (t) => ({
    start: t.exposeInt("start"),
    end: t.exposeInt("end"),
    category: t.exposeString("category", { description: "One of the six checklist items." }),
    placeholder: t.exposeString("placeholder"),
    path: t.exposeString("path", {
      nullable: true,
      description: "In a draft, a JSON Pointer to the text.",
    }),
  }),
});

export const RedactionType = builder.objectRef<Redaction>("Redaction").implement({
  fields: (t) => ({ text: t.exposeString("text"), spans: t.expose("spans", { type: [SpanType] }) }),
});

export const DraftPreview =
  payloadType<Awaited<ReturnType<typeof previewRlhfDraft>>>("RlhfDraftPreview");
builder.objectFields(DraftPreview, (t) => ({
  draft: t.field({
    type: "JSON",
    nullable: true,
    description: "Redacted, and ready to submit.",
    resolve: ({ result }) => result?.draft,
  }),
  spans: t.field({ type: [SpanType], resolve: ({ result }) => result?.spans ?? [] }),
  pairProblem: t.string({
    nullable: true,
    description: "Why the pair check would reject it.",
    resolve: ({ result }) => result?.pairProblem,
  }),
}));

const required = true;

const ChecklistInput = builder.inputType("RedactionChecklistInput", {
  fields: (t) => ({
    personalData: t.boolean(),
    credentials: t.boolean(),
    apiKeys: t.boolean(),
    secrets: t.boolean(),
    endUserData: t.boolean(),
    customerIdentifiers: t.boolean(),
  }),
});

const RedactionInput = builder.inputType("RecordRedactionInput", {
  fields: (t) => ({ checklist: t.field({ type: ChecklistInput }), notes: t.string() }),
});

const ConsentInput = builder.inputType("ConsentInput", {
  fields: (t) => ({
    trainingUse: t.boolean({ required }),
    optOut: t.boolean({ required }),
    lawfulBasis: t.string(),
  }),
});

export const DraftInput = builder.inputType("RlhfDraftInput", {
  description: "The fields of `rlhf-draft.schema.json`, whose names a refusal uses.",
  fields: (t) => ({
    sourceTicketId: t.string({ required }),
    prompt: t.string({ required }),
    statedObjective: t.string({ required }),
    platformOutputOrDiagnosis: t.string(),
    rejectedOutput: t.string({ required }),
    preferredOutput: t.string({ required }),
    rubricScoreRejected: t.int({ required }),
    rubricScorePreferred: t.int({ required }),
    preference: t.field({ type: Preference }),
    engineerDiagnosis: t.string(),
    engineerRemediation: t.stringList({ required }),
    labels: t.field({ type: "JSON" }),
    consent: t.field({ type: ConsentInput, required }),
    redaction: t.field({ type: RedactionInput }),
    preferredVerified: t.boolean(),
    ticketClosedAt: t.field({ type: "DateTime" }),
    customerRef: t.string(),
    knownIdentifiers: t.stringList(),
    author: t.string(),
  }),
});

/** A typed draft in its JSON form. The keys of `labels` are the caller's own, and stay. */
export function toDraft(input: object): Json {
  const entries = Object.entries(input).flatMap(([name, value]) => {
    if (value == null) return [];
    const key = name.replaceAll(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    if (value instanceof Date) return [[key, value.toISOString()]];
    return [[key, isJsonObject(value) && key !== "labels" ? toDraft(value) : value]];
  });
  return Object.fromEntries(entries);
}
