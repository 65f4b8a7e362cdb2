import { builder } from "../schema/builder.js";
import { attempt, pageArgs } from "../schema/common.js";
import * as types from "../schema/protocols.js";
import * as protocols from "../services/protocols.js";
import { inputMutation, mutation, required } from "./fields.js";

const idOrSlug = { ...required, description: "An id or a slug." };

builder.queryFields((t) => ({
  checkProtocol: t.field({
    type: types.ProtocolCheck,
    description: "Names every fault of a document, and stores nothing.",
    args: { document: t.arg({ type: "JSON", ...required }) },
    resolve: (_, args, context) => attempt(protocols.checkProtocol(context, args)),
  }),
  reviewProtocol: t.field({
    type: types.ProtocolType,
    nullable: true,
    args: { protocol: t.arg.string(idOrSlug) },
    resolve: (_, args, context) => protocols.getProtocol(context, args),
  }),
  reviewProtocols: t.field({
    type: types.ProtocolConnection,
    args: {
      slug: t.arg.string(),
      current: t.arg.boolean(),
      yanked: t.arg.boolean(),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => protocols.listProtocols(context, args),
  }),
}));

inputMutation(
  "publishProtocol",
  {
    description:
      "For operators. The slug then names this document, so publishing an earlier one rolls back.",
    type: types.ProtocolPayload,
    input: types.PublishProtocolInput,
  },
  protocols.publishProtocol,
);

mutation(
  "yankProtocol",
  {
    description: "For operators. It stops new processes, not running ones.",
    type: types.ProtocolPayload,
    args: builder.args((arg) => ({ protocol: arg.string(idOrSlug) })),
  },
  protocols.yankProtocol,
);

mutation(
  "restoreProtocol",
  {
    description: "For operators. It undoes a yank.",
    type: types.ProtocolPayload,
    args: builder.args((arg) => ({ protocol: arg.string(idOrSlug) })),
  },
  protocols.restoreProtocol,
);
