import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import { Outcome } from "../schema/judgments.js";
import * as types from "../schema/processes.js";
import * as processes from "../services/processes.js";
import { followProcesses, type ProcessNotice } from "../services/subscriptions.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  reviewProcess: t.field({
    type: types.ProcessType,
    nullable: true,
    description: "Null if the caller may not see it.",
    args: { id: t.arg.id(required) },
    resolve: (_, args, context) => processes.getProcess(context, args),
  }),
  reviewProcesses: t.field({
    type: types.ProcessConnection,
    description:
      "Those that are public, or that the caller submitted or sat on; for an operator, all.",
    args: {
      campaign: t.arg.string(),
      problem: t.arg.string(),
      protocol: t.arg.string(),
      subjectId: t.arg.id(),
      status: t.arg({ type: types.ProcessStatus }),
      outcome: t.arg({ type: Outcome }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => processes.listProcesses(context, args),
  }),
}));

inputMutation(
  "startReview",
  {
    description: "For operators, so that nobody picks the protocol that judges their own work.",
    type: types.ProcessPayload,
    input: types.StartReviewInput,
  },
  processes.startReview,
);

mutation(
  "cancelReview",
  {
    description: "For operators. The process finishes inconclusive.",
    type: types.ProcessPayload,
    args: builder.args((arg) => ({ processId: arg.id(required) })),
  },
  processes.cancelReview,
);

builder.subscriptionField("processEvents", (t) =>
  t.field({
    type: types.ProcessEvent,
    description: "Changes to the processes that the caller may see.",
    args: { processId: t.arg.id(), campaign: t.arg.string(), after: t.arg.string() },
    subscribe: (_, args, context) => followProcesses(context, args),
    resolve: (notice: ProcessNotice) => notice,
  }),
);
