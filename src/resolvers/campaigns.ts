import { builder } from "../schema/builder.js";
import * as types from "../schema/campaigns.js";
import { pageArgs } from "../schema/common.js";
import * as campaigns from "../services/campaigns.js";
import * as problems from "../services/problems.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  campaign: t.field({
    type: types.CampaignType,
    nullable: true,
    args: { campaign: t.arg.string(required) },
    resolve: (_, args, context) => campaigns.getCampaign(context, args),
  }),
  campaigns: t.field({
    type: types.CampaignConnection,
    description: "Those that are public or that the caller reviews; for an operator, all.",
    args: {
      search: t.arg.string(),
      public: t.arg.boolean(),
      retired: t.arg.boolean(),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => campaigns.listCampaigns(context, args),
  }),
  problem: t.field({
    type: types.ProblemType,
    nullable: true,
    args: { problem: t.arg.string(required) },
    resolve: (_, args, context) => problems.getProblem(context, args),
  }),
  problems: t.field({
    type: types.ProblemConnection,
    description: "The problems of the campaigns that `campaigns` lists.",
    args: { campaign: t.arg.string(), retired: t.arg.boolean(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => problems.listProblems(context, args),
  }),
}));

inputMutation(
  "createCampaign",
  {
    description: "For operators. The same input again returns the same campaign.",
    type: types.CampaignPayload,
    input: types.CreateCampaignInput,
  },
  campaigns.createCampaign,
);

inputMutation(
  "updateCampaign",
  {
    description: "For operators.",
    type: types.CampaignPayload,
    input: types.UpdateCampaignInput,
  },
  campaigns.updateCampaign,
);

mutation(
  "nameCampaignReviewer",
  {
    description: "For operators.",
    type: types.CampaignPayload,
    args: builder.args((arg) => ({ campaign: arg.string(required), userId: arg.id(required) })),
  },
  campaigns.nameCampaignReviewer,
);

mutation(
  "removeCampaignReviewer",
  {
    description: "For operators. It releases the reviewer's holds. Their judgments stay.",
    type: types.CampaignPayload,
    args: builder.args((arg) => ({ campaign: arg.string(required), userId: arg.id(required) })),
  },
  campaigns.removeCampaignReviewer,
);

inputMutation(
  "createProblem",
  {
    description: "For operators. The same input again returns the same problem.",
    type: types.ProblemPayload,
    input: types.CreateProblemInput,
  },
  problems.createProblem,
);

inputMutation(
  "updateProblem",
  {
    description: "For operators. A new priority applies to open seats too.",
    type: types.ProblemPayload,
    input: types.UpdateProblemInput,
  },
  problems.updateProblem,
);

inputMutation(
  "reviseProblem",
  {
    description:
      "For operators. Later subjects are bound to the new revision, and earlier ones keep theirs. A statement that is left out is kept. Reference inputs must be listed again.",
    type: types.ProblemRevisionPayload,
    input: types.ReviseProblemInput,
  },
  problems.reviseProblem,
);
