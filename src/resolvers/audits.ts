import * as types from "../schema/audits.js";
import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as audits from "../services/audits.js";
import { inputMutation, required } from "./fields.js";

builder.queryFields((t) => ({
  auditSample: t.field({
    type: types.AuditSampleType,
    nullable: true,
    description: "For operators.",
    args: { id: t.arg.id(required) },
    resolve: (_, args, context) => audits.getAuditSample(context, args),
  }),
  auditSamples: t.field({
    type: types.AuditSampleConnection,
    description: "For operators.",
    args: pageArgs(t.arg),
    resolve: (_, args, context) => audits.listAuditSamples(context, args),
  }),
  audits: t.field({
    type: types.AuditConnection,
    description: "For operators. The audits of one sample, each beside its original review.",
    args: { sampleId: t.arg.id(required), ...pageArgs(t.arg) },
    resolve: (_, args, context) => audits.listAudits(context, args),
  }),
}));

inputMutation(
  "startAuditSample",
  {
    description:
      "For operators. Reviews a random sample of decided reviews again, without their reviewers.",
    type: types.AuditSamplePayload,
    input: types.StartAuditSampleInput,
  },
  audits.startAuditSample,
);
