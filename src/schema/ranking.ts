import type { Ranked } from "../services/ranking.js";
import { builder } from "./builder.js";
import { connectionOf } from "./common.js";
import { ProcessType } from "./processes.js";

const RankedType = builder.objectRef<Ranked>("RankedSubject").implement({
  fields: (t) => ({
    rank: t.exposeInt("rank", {
      description: "Among those that the caller is shown. Equal values share one: 1, 2, 2, 4.",
    }),
    value: t.exposeFloat("value", { description: "The threshold node's aggregate." }),
    process: t.expose("process", {
      type: ProcessType,
      description: "The subject's latest process on the protocol that has an outcome.",
    }),
  }),
});

export const RankingConnection = connectionOf("Ranking", RankedType);
