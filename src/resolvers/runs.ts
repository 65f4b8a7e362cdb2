import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import { ProcessStatus } from "../schema/processes.js";
import * as types from "../schema/runs.js";
import * as contracts from "../services/contracts.js";
import * as runs from "../services/runs.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  verifierContract: t.field({
    type: types.ContractType,
    nullable: true,
    args: { id: t.arg.id({ ...required, description: "An id or a slug." }) },
    resolve: (_, args, context) => contracts.getContract(context, args),
  }),
  verifierContracts: t.field({
    type: types.ContractConnection,
    args: { slug: t.arg.string(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => contracts.listContracts(context, args),
  }),
  verificationRun: t.field({
    type: types.RunType,
    nullable: true,
    description: "Null if the caller may not see it.",
    args: { id: t.arg.id(required) },
    resolve: (_, args, context) => runs.getRun(context, args),
  }),
  verificationRuns: t.field({
    type: types.RunConnection,
    description:
      "Those that are public, or whose subject the caller submitted or reviewed; for an operator, all.",
    args: {
      campaign: t.arg.string(),
      problem: t.arg.string(),
      contractId: t.arg.id(),
      subjectId: t.arg.id(),
      status: t.arg({ type: ProcessStatus }),
      result: t.arg({ type: types.VerificationResult }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => runs.listRuns(context, args),
  }),
}));

inputMutation(
  "publishVerifierContract",
  {
    description:
      "For operators. The same stages under a slug are the same contract, and others are a new one. Either way, the slug then names it.",
    type: types.ContractPayload,
    input: types.PublishContractInput,
  },
  contracts.publishContract,
);

mutation(
  "startVerification",
  {
    description: "For operators. The subject must be a submission, and is frozen from then on.",
    type: types.RunPayload,
    args: builder.args((arg) => ({
      contractId: arg.id({ ...required, description: "An id or a slug." }),
      subjectId: arg.id(required),
      idempotencyKey: arg.string(),
    })),
  },
  runs.startVerification,
);

mutation(
  "reportStageResult",
  {
    description: "For operators. It settles an external stage, and is safe to send again.",
    type: types.RunPayload,
    args: builder.args((arg) => ({
      runId: arg.id(required),
      stageKey: arg.string(required),
      result: arg.field({ type: types.VerificationResult, ...required }),
      evidence: arg.field({ type: "JSON" }),
    })),
  },
  runs.reportStageResult,
);

mutation(
  "cancelVerification",
  {
    description: "For operators. The run finishes inconclusive, and so does its review.",
    type: types.RunPayload,
    args: builder.args((arg) => ({ runId: arg.id(required) })),
  },
  runs.cancelVerification,
);
