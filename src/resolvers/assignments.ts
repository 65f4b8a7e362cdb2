import * as types from "../schema/assignments.js";
import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import { RespondInput } from "../schema/judgments.js";
import * as assignments from "../services/assignments.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => {
  const filter = { status: t.arg({ type: types.AssignmentStatus }), campaign: t.arg.string() };
  return {
    reviewAssignment: t.field({
      type: types.AssignmentType,
      nullable: true,
      description: "Null if the caller may not see its process.",
      args: { id: t.arg.id(required) },
      resolve: (_, args, context) => assignments.getAssignment(context, args),
    }),
    myAssignments: t.field({
      type: types.AssignmentConnection,
      args: { ...filter, ...pageArgs(t.arg) },
      resolve: (_, args, context) => assignments.listMyAssignments(context, args),
    }),
    reviewAssignments: t.field({
      type: types.AssignmentConnection,
      description: "For operators.",
      args: { ...filter, reviewerId: t.arg.id(), ...pageArgs(t.arg) },
      resolve: (_, args, context) => assignments.listAssignments(context, args),
    }),
  };
});

inputMutation(
  "respondToAssignment",
  {
    description:
      "A response that fails the rubric is refused with every problem, and the hold runs on.",
    type: types.AssignmentPayload,
    input: RespondInput,
  },
  assignments.respondToAssignment,
);

mutation(
  "declineAssignment",
  {
    description: "Reopens the seat. The caller cannot claim this node again.",
    type: types.AssignmentPayload,
    args: builder.args((arg) => ({ assignmentId: arg.id(required), reason: arg.string() })),
  },
  assignments.declineAssignment,
);

mutation(
  "releaseAssignment",
  {
    description: "For the holder or an operator. Reopens the seat, and does not bar another claim.",
    type: types.AssignmentPayload,
    args: builder.args((arg) => ({ assignmentId: arg.id(required) })),
  },
  assignments.releaseAssignment,
);
