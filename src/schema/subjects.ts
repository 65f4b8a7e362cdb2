import type { ObjectFieldBuilder } from "@pothos/core";
import { optional } from "../services/loaders.js";
import { artifactsOf } from "../services/materials.js";
import type { SubjectView } from "../services/views.js";
import { builder, type SchemaTypes } from "./builder.js";
import { CampaignType, ProblemRevisionType, ProblemType } from "./campaigns.js";
import { connectionOf, enumOf, payloadOf } from "./common.js";
import { ArtifactInput, MaterialType } from "./materials.js";
import { OrganizationType, UserType } from "./people.js";

export const SubjectKind = enumOf("SubjectKind", {
  submission: null,
  problem_proposal: null,
  campaign_proposal: null,
  rlhf_record: null,
});

const reviewedFields = (t: ObjectFieldBuilder<SchemaTypes, SubjectView>) => ({
  kind: t.expose("kind", { type: SubjectKind }),
  title: t.exposeString("title"),
  summary: t.exposeString("summary", { nullable: true }),
  notes: t.exposeString("notes", { nullable: true }),
  submitter: t.field({
    type: UserType,
    nullable: true,
    resolve: (subject, _, { load }) => optional(subject.submitterId, load.user),
  }),
  organization: t.field({
    type: OrganizationType,
    nullable: true,
    resolve: (subject, _, { load }) => optional(subject.organizationId, load.organization),
  }),
  campaign: t.field({
    type: CampaignType,
    nullable: true,
    resolve: (subject, _, { load }) => optional(subject.campaignId, load.campaign),
  }),
  problem: t.field({
    type: ProblemType,
    nullable: true,
    resolve: (subject, _, { load }) => optional(subject.problemId, load.problem),
  }),
  problemRevision: t.field({
    type: ProblemRevisionType,
    nullable: true,
    description: "The problem's latest revision when the subject was created.",
    resolve: (subject, _, { load }) => optional(subject.problemRevisionId, load.problemRevision),
  }),
});

export const SubjectType = builder.objectRef<SubjectView>("Subject").implement({
  description: "What is reviewed. Blinded fields are null.",
  fields: (t) => ({
    id: t.exposeID("id"),
    ...reviewedFields(t),
    artifacts: t.field({
      type: [MaterialType],
      nullable: true,
      description: "For operators, the submitter, and holders of a live or completed claim.",
      resolve: (subject, _, context) => artifactsOf(context, subject.id),
    }),
    withdrawn: t.boolean({ resolve: (subject) => subject.withdrawnAt !== null }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const BundleSubjectType = builder.objectRef<SubjectView>("BundleSubject").implement({
  description:
    "It has no id, so that a client cache never merges it with a Subject that is blinded differently.",
  fields: reviewedFields,
});

export const SubjectConnection = connectionOf("Subject", SubjectType);
export const SubjectPayload = payloadOf("SubjectPayload", "subject", SubjectType);

export const CreateSubjectInput = builder.inputType("CreateSubjectInput", {
  fields: (t) => ({
    kind: t.field({ type: SubjectKind, defaultValue: "submission" }),
    title: t.string({ required: true }),
    summary: t.string(),
    notes: t.string(),
    campaign: t.string(),
    problem: t.string({ description: "It implies its campaign." }),
    organizationId: t.id({ description: "One of the caller's own, unless they are an operator." }),
    submitterId: t.id({ description: "The caller, unless an operator names someone else." }),
    artifacts: t.field({ type: [ArtifactInput] }),
    idempotencyKey: t.string(),
  }),
});

export const UpdateSubjectInput = builder.inputType("UpdateSubjectInput", {
  fields: (t) => ({
    subjectId: t.id({ required: true }),
    title: t.string(),
    summary: t.string(),
    notes: t.string(),
  }),
});
