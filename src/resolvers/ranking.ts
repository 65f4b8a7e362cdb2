import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import { RankingConnection } from "../schema/ranking.js";
import { rankSubjects } from "../services/ranking.js";
import { required } from "./fields.js";

builder.queryField("ranking", (t) =>
  t.field({
    type: RankingConnection,
    description:
      "Subjects by their threshold value, highest first. It covers what `reviewProcesses` lists for the caller, less what is blinded.",
    args: {
      protocol: t.arg.string({ ...required, description: "An id or a slug." }),
      nodeId: t.arg.string({ description: "By default the only threshold node, or the output." }),
      campaign: t.arg.string(),
      problem: t.arg.string(),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => rankSubjects(context, args),
  }),
);
