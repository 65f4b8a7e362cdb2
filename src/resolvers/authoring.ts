import * as types from "../schema/authoring.js";
import { builder } from "../schema/builder.js";
import { attempt } from "../schema/common.js";
import * as authoring from "../services/authoring.js";
import { required } from "./fields.js";

builder.queryFields((t) => ({
  protocolTemplates: t.field({
    type: [types.TemplateType],
    description: "Simplest first.",
    resolve: (_, __, context) => authoring.listTemplates(context, {}),
  }),
  expandTemplate: t.field({
    type: types.TemplateExpansion,
    description: "Makes a document that is ready to edit or publish, and stores nothing.",
    args: { template: t.arg.string(required), parameters: t.arg({ type: "JSON" }) },
    resolve: (_, args, context) => attempt(authoring.expandTemplate(context, args)),
  }),
  simulateProtocol: t.field({
    type: types.SimulationPayload,
    description: "Runs a document on made-up responses, and stores nothing.",
    args: {
      document: t.arg({ type: "JSON", ...required }),
      responses: t.arg({ type: [types.MadeUpResponseInput] }),
      campaign: t.arg.string({ description: "For operators: whose reviewers to count." }),
    },
    resolve: (_, args, context) => attempt(authoring.simulateProtocol(context, args)),
  }),
}));
