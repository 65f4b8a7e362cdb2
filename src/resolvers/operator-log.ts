import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import { ActionConnection } from "../schema/operator-log.js";
import { listOperatorActions } from "../services/operator-log.js";

builder.queryField("operatorActions", (t) =>
  t.field({
    type: ActionConnection,
    description: "For operators. The log of their actions, which nobody can change.",
    args: { userId: t.arg.id(), tokenId: t.arg.id(), action: t.arg.string(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => listOperatorActions(context, args),
  }),
);
