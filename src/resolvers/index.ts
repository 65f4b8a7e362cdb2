import { builder } from "../schema/builder.js";
import { currentTime } from "../services/context.js";
import { cursorAt } from "../services/follow.js";
import "./assignments.js";
import "./audits.js";
import "./authoring.js";
import "./campaigns.js";
import "./hosted.js";
import "./materials.js";
import "./operator-log.js";
import "./people.js";
import "./processes.js";
import "./protocols.js";
import "./ranking.js";
import "./rlhf-programs.js";
import "./rlhf-records.js";
import "./runs.js";
import "./seats.js";
import "./sign-in.js";
import "./stalls.js";
import "./subjects.js";
import "./webhooks.js";

builder.queryType({
  description: "Lists are newest first, unless they say otherwise.",
  fields: (t) => ({
    eventCursor: t.string({
      description:
        "The event log's position as this request began: after every acknowledged change, and no later than what it reads. Subscribe after it to miss nothing.",
      resolve: (_, __, { caller }) => cursorAt(caller.position),
    }),
    now: t.field({
      type: "DateTime",
      description: "The clock that holds and deadlines run on. Count down from it, not your own.",
      resolve: (_, __, context) => currentTime(context),
    }),
  }),
});

builder.mutationType({
  description: "A refusal is data, in `userErrors`, and has changed nothing.",
});

builder.subscriptionType({
  description:
    "Every event has a cursor. With `after`, a subscription first replays what came since, in order, with no gap or repeat, on any instance. A cursor too old to serve is the error CURSOR_EXPIRED.",
});

export const schema = builder.toSchema();
