import { present } from "../services/loaders.js";
import type { ActionView } from "../services/operator-log.js";
import { builder } from "./builder.js";
import { connectionOf, enumOf } from "./common.js";
import { UserType } from "./people.js";

const ActionResult = enumOf("ActionResult", {
  done: null,
  refused: "It changed nothing.",
  failed: "An outage or an internal error cut it short, and it may have taken effect.",
});

const ActionType = builder.objectRef<ActionView>("OperatorAction").implement({
  description: "A change that someone asked for with an operator's token.",
  fields: (t) => ({
    id: t.exposeID("id"),
    action: t.exposeString("action", { description: "The mutation's name, on any surface." }),
    user: t.field({
      type: UserType,
      resolve: ({ userId }, _, { load }) => present(load.user(userId)),
    }),
    tokenId: t.exposeID("tokenId", {
      nullable: true,
      description: "Null for `recoverOperatorToken`, which is run on the database itself.",
    }),
    ids: t.exposeIDList("ids", {
      nullable: true,
      description:
        "What it named, made or changed. Null if that would tell a caller who can take seats who wrote a subject or a record.",
    }),
    result: t.expose("result", {
      type: ActionResult,
      nullable: true,
      description: "Null while it is under way, or if its instance died. It may have taken effect.",
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const ActionConnection = connectionOf("OperatorAction", ActionType);
