import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import { StallConnection } from "../schema/stalls.js";
import { listStalls } from "../services/stalls.js";

builder.queryField("stalls", (t) =>
  t.field({
    type: StallConnection,
    description:
      "For operators. Nodes with too few reviewers, then hosted ones that wait, then those due soon, each by `dueAt`.",
    args: {
      campaign: t.arg.string(),
      dueWithinHours: t.arg.float({ description: "What counts as soon. 24 by default." }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => listStalls(context, args),
  }),
);
