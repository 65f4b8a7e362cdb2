import { humanNode } from "../engine/seats.js";
import { present } from "../services/loaders.js";
import { STALL_DEPTH, type Stall } from "../services/stalls.js";
import { showProcess } from "../services/views.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf } from "./common.js";
import { ProcessType } from "./processes.js";

const StallReason = enumOf("StallReason", {
  too_few_reviewers: "It has more open seats than there are users who may claim one.",
  hosted_waiting: "A hosted reviewer cannot be called, or is backing off after a failure.",
  due_soon: "It is due soon, or overdue, and has seats that nobody has claimed.",
});

const StallType = builder.objectRef<Stall>("Stall").implement({
  description: "A running node that needs an operator.",
  fields: (t) => ({
    id: t.exposeID("id"),
    reason: t.expose("reason", { type: StallReason }),
    detail: t.exposeString("detail", { description: "What holds it up, in a sentence." }),
    nodeId: t.exposeString("nodeId"),
    dueAt: t.expose("dueAt", {
      type: "DateTime",
      description: "When the work is wanted. It is never after the deadline.",
    }),
    eligibility: t.field({
      type: "JSON",
      nullable: true,
      description: "On a human node, its `{rule, organization_id, user_ids}`.",
      async resolve({ processId, nodeId, reason }, _, { load }) {
        if (reason === "hosted_waiting") return null;
        const { protocol } = await present(load.process(processId));
        return humanNode(protocol, nodeId).reviewers.eligibility;
      },
    }),
    process: t.field({
      type: ProcessType,
      resolve: async ({ processId }, _, context) =>
        present(showProcess(context, await context.load.process(processId))),
    }),
  }),
});

export const StallConnection = connectionOf<typeof StallType, { partial: boolean }>(
  "Stall",
  StallType,
);
builder.objectField(StallConnection, "partial", (t) =>
  t.exposeBoolean("partial", {
    description: `There may be more. Only the ${STALL_DEPTH} most urgent open nodes of each pool of reviewers are examined, and ${STALL_DEPTH} hosted assignments.`,
  }),
);
