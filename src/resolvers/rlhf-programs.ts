import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as types from "../schema/rlhf-programs.js";
import { ReportType } from "../schema/rlhf-report.js";
import { addGoldLabels, drawLabellingSample } from "../services/rlhf/gold.js";
import * as members from "../services/rlhf/members.js";
import * as programs from "../services/rlhf/programs.js";
import { getRlhfReport } from "../services/rlhf/report.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryFields((t) => ({
  rlhfProgram: t.field({
    type: types.ProgramType,
    nullable: true,
    description: "For its members.",
    args: { program: t.arg.string(required) },
    resolve: (_, args, context) => programs.getRlhfProgram(context, args),
  }),
  rlhfPrograms: t.field({
    type: types.ProgramConnection,
    description: "Those in which the caller has a role.",
    args: pageArgs(t.arg),
    resolve: (_, args, context) => programs.listRlhfPrograms(context, args),
  }),
  programMembers: t.field({
    type: types.MemberConnection,
    description: "For managers.",
    args: { program: t.arg.string(required), ...pageArgs(t.arg) },
    resolve: (_, args, context) => members.listProgramMembers(context, args),
  }),
  rlhfReport: t.field({
    type: ReportType,
    description: "For readers and managers. A record belongs to the day of its first draft.",
    args: {
      program: t.arg.string(required),
      from: t.arg.string({ description: "The first day, as YYYY-MM-DD in the program's zone." }),
      to: t.arg.string({ description: "The last day." }),
    },
    resolve: (_, args, context) => getRlhfReport(context, args),
  }),
  rlhfLabellingSample: t.field({
    type: ["JSON"],
    description:
      "For readers and managers: accepted records with no gold label, at random and without their scores.",
    args: { program: t.arg.string(required), size: t.arg.int(required) },
    resolve: (_, args, context) => drawLabellingSample(context, args),
  }),
}));

inputMutation(
  "createRlhfProgram",
  {
    description: "For operators. The same input again returns the same program.",
    type: types.ProgramPayload,
    input: types.CreateProgramInput,
  },
  programs.createRlhfProgram,
);

inputMutation(
  "updateRlhfProgram",
  {
    description: "For operators. Records keep their due times, and running reviews their protocol.",
    type: types.ProgramPayload,
    input: types.UpdateProgramInput,
  },
  programs.updateRlhfProgram,
);

const roleArgs = () =>
  builder.args((arg) => ({
    program: arg.string(required),
    userId: arg.id({ ...required, description: "An id or a handle." }),
    role: arg.field({ type: types.ProgramRole, ...required }),
  }));

mutation(
  "grantProgramRole",
  { description: "For managers.", type: types.ProgramPayload, args: roleArgs() },
  members.grantProgramRole,
);

mutation(
  "revokeProgramRole",
  {
    description: "For managers. An annotator's holds are released.",
    type: types.ProgramPayload,
    args: roleArgs(),
  },
  members.revokeProgramRole,
);

mutation(
  "addGoldLabels",
  {
    description:
      "For readers and managers. Up to 1,000, all or none. A second label for a record replaces the first.",
    type: types.ProgramPayload,
    args: builder.args((arg) => ({
      program: arg.string(required),
      labels: arg.field({ type: [types.GoldLabelInput], ...required }),
    })),
  },
  addGoldLabels,
);
