import type { AuditSample } from "../db/generated/prisma/client.js";
import {
  type AuditView,
  MAX_SAMPLE_SIZE,
  showOriginal,
  type SkippedReview,
} from "../services/audits.js";
import { present } from "../services/loaders.js";
import { builder } from "./builder.js";
import { connectionOf, payloadOf } from "./common.js";
import { Outcome } from "./judgments.js";
import { ProcessType } from "./processes.js";
import { ProtocolType } from "./protocols.js";

builder.objectField(ProcessType, "auditOf", (t) =>
  t.field({
    type: ProcessType,
    nullable: true,
    description: "The review that this one audits, if it was sampled and the caller may see it.",
    resolve: ({ id }, _, context) => showOriginal(context, id),
  }),
);

const AuditType = builder.objectRef<AuditView>("Audit").implement({
  description: "A second review of a subject, beside the one that was sampled.",
  fields: (t) => ({
    process: t.expose("process", { type: ProcessType }),
    original: t.expose("original", { type: ProcessType }),
    agrees: t.boolean({
      nullable: true,
      description: "Whether their outcomes are the same. Null unless the caller can see both.",
      resolve: ({ process, original }) =>
        process.outcome && original.outcome ? process.outcome === original.outcome : null,
    }),
  }),
});

const SkippedReviewType = builder.objectRef<SkippedReview>("SkippedReview").implement({
  fields: (t) => ({ processId: t.exposeID("processId"), reason: t.exposeString("reason") }),
});

export const AuditSampleType = builder.objectRef<AuditSample>("AuditSample").implement({
  description: "One random draw of finished reviews. `audits` lists what it started.",
  fields: (t) => ({
    id: t.exposeID("id"),
    protocol: t.field({
      type: ProtocolType,
      resolve: ({ protocolId }, _, { load }) => present(load.protocol(protocolId)),
    }),
    populationSize: t.exposeInt("populationSize", { description: "How many could be drawn." }),
    size: t.exposeInt("size", { description: "How many audits were started." }),
    skipped: t.field({
      type: [SkippedReviewType],
      description: "Those that were drawn, but whose subject the audit protocol cannot review.",
      resolve: ({ skipped }) => skipped as SkippedReview[],
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const AuditConnection = connectionOf("Audit", AuditType);
export const AuditSampleConnection = connectionOf("AuditSample", AuditSampleType);
export const AuditSamplePayload = payloadOf("AuditSamplePayload", "sample", AuditSampleType);

export const StartAuditSampleInput = builder.inputType("StartAuditSampleInput", {
  description: "Give either a size or a rate.",
  fields: (t) => ({
    protocol: t.string({ required: true, description: "An id or a slug. Its purpose is audit." }),
    size: t.int({ description: `At most ${MAX_SAMPLE_SIZE}.` }),
    rate: t.float({ description: "A share of the population, up to 1. The size is rounded up." }),
    reviewedUnder: t.string({ description: "Only reviews on this protocol: an id or a slug." }),
    campaign: t.string(),
    problem: t.string(),
    outcome: t.field({ type: Outcome }),
    finishedFrom: t.field({ type: "DateTime" }),
    finishedBefore: t.field({ type: "DateTime" }),
    distinctReviewers: t.boolean({
      defaultValue: false,
      description: "Bars anyone from sitting on two nodes of an audit.",
    }),
    idempotencyKey: t.string(),
  }),
});
