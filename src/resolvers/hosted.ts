import { builder } from "../schema/builder.js";
import { ModelUsageType } from "../schema/hosted.js";
import { getHostedUsage } from "../services/hosted/status.js";

builder.queryField("hostedUsage", (t) =>
  t.field({
    type: [ModelUsageType],
    description: "For operators: what hosted reviewers have used, in order of model.",
    args: {
      since: t.arg({ type: "DateTime", description: "Counts assignments issued from then." }),
    },
    resolve: (_, args, context) => getHostedUsage(context, args),
  }),
);
