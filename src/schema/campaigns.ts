import { revisionsOf } from "../services/problems.js";
import { builder } from "./builder.js";
import { connectionOf, pageArgs, payloadOf } from "./common.js";
import { ReferenceInputInput } from "./materials.js";

export const CampaignType = builder.prismaObject("Campaign", {
  description: "A body of work with its own named reviewers.",
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    title: t.exposeString("title", { nullable: true }),
    public: t.exposeBoolean("public", {
      description: "Its process records are open to everyone, signed in or not.",
    }),
    retired: t.boolean({
      description: "It takes no new subjects, problems or reviewers.",
      resolve: (campaign) => campaign.retiredAt !== null,
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const ProblemType = builder.prismaObject("Problem", {
  description: "What a campaign's submissions answer.",
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    title: t.exposeString("title"),
    priority: t.exposeInt("priority", {
      description: "Among seats due at the same time, higher comes first.",
    }),
    retired: t.boolean({ resolve: (problem) => problem.retiredAt !== null }),
    campaign: t.relation("campaign"),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const ProblemRevisionType = builder.prismaObject("ProblemRevision", {
  description: "A problem's statement and reference inputs. It never changes.",
  fields: (t) => ({
    id: t.exposeID("id"),
    number: t.exposeInt("number"),
    statementMd: t.exposeString("statementMd", { nullable: true }),
    referenceInputs: t.relation("referenceInputs", { query: { orderBy: { id: "asc" } } }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const ProblemRevisionConnection = connectionOf("ProblemRevision", ProblemRevisionType);
builder.objectField(ProblemType, "revisions", (t) =>
  t.field({
    type: ProblemRevisionConnection,
    description: "Newest first.",
    args: pageArgs(t.arg),
    resolve: (problem, page, context) => revisionsOf(context, problem.id, page),
  }),
);

export const CampaignConnection = connectionOf("Campaign", CampaignType);
export const ProblemConnection = connectionOf("Problem", ProblemType);

export const CampaignPayload = payloadOf("CampaignPayload", "campaign", CampaignType);
export const ProblemPayload = payloadOf("ProblemPayload", "problem", ProblemType);
export const ProblemRevisionPayload = payloadOf(
  "ProblemRevisionPayload",
  "revision",
  ProblemRevisionType,
);

export const CreateCampaignInput = builder.inputType("CreateCampaignInput", {
  fields: (t) => ({
    slug: t.string({ required: true }),
    title: t.string(),
    public: t.boolean({ defaultValue: false }),
  }),
});

export const UpdateCampaignInput = builder.inputType("UpdateCampaignInput", {
  fields: (t) => ({
    campaign: t.string({ required: true }),
    title: t.string(),
    public: t.boolean(),
    retired: t.boolean(),
  }),
});

export const CreateProblemInput = builder.inputType("CreateProblemInput", {
  fields: (t) => ({
    campaign: t.string({ required: true }),
    slug: t.string({ required: true, description: "Unique across campaigns." }),
    title: t.string({ required: true }),
    priority: t.int({ defaultValue: 0 }),
  }),
});

export const UpdateProblemInput = builder.inputType("UpdateProblemInput", {
  fields: (t) => ({
    problem: t.string({ required: true }),
    title: t.string(),
    priority: t.int(),
    retired: t.boolean(),
  }),
});

export const ReviseProblemInput = builder.inputType("ReviseProblemInput", {
  fields: (t) => ({
    problem: t.string({ required: true }),
    statementMd: t.string(),
    referenceInputs: t.field({ type: [ReferenceInputInput] }),
  }),
});
