import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as types from "../schema/subjects.js";
import { updateSubject, withdrawSubject } from "../services/subjects/change.js";
import { createSubject } from "../services/subjects/create.js";
import { getSubject, listSubjects } from "../services/subjects/read.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  subject: t.field({
    type: types.SubjectType,
    nullable: true,
    description: "For its submitter and operators. Reviewers reach it through a process.",
    args: { id: t.arg.id(required) },
    resolve: (_, args, context) => getSubject(context, args),
  }),
  subjects: t.field({
    type: types.SubjectConnection,
    description: "The caller's own; for an operator, all.",
    args: {
      campaign: t.arg.string(),
      problem: t.arg.string(),
      kind: t.arg({ type: types.SubjectKind }),
      search: t.arg.string({ description: "Part of a title." }),
      withdrawn: t.arg.boolean(),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => listSubjects(context, args),
  }),
}));

inputMutation(
  "createSubject",
  {
    description: "Submits something for review. An operator then starts one.",
    type: types.SubjectPayload,
    input: types.CreateSubjectInput,
  },
  createSubject,
);

inputMutation(
  "updateSubject",
  {
    description: "For its submitter or an operator, until a review starts.",
    type: types.SubjectPayload,
    input: types.UpdateSubjectInput,
  },
  updateSubject,
);

mutation(
  "withdrawSubject",
  {
    description:
      "For its submitter or an operator. It ends the subject's reviews and withdraws its artifacts.",
    type: types.SubjectPayload,
    args: builder.args((arg) => ({ subjectId: arg.id(required) })),
  },
  withdrawSubject,
);
