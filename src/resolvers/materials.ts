import { builder } from "../schema/builder.js";
import { pageArgs } from "../schema/common.js";
import * as types from "../schema/materials.js";
import { withdrawMaterial } from "../services/materials.js";
import * as skills from "../services/skills.js";
import { inputMutation, mutation, required } from "./fields.js";

builder.queryField("skillVersions", (t) =>
  t.field({
    type: types.SkillVersionConnection,
    args: { slug: t.arg.string(), yanked: t.arg.boolean(), ...pageArgs(t.arg) },
    resolve: (_, args, context) => skills.listSkillVersions(context, args),
  }),
);

inputMutation(
  "publishSkillVersion",
  {
    description: "For operators. The same input again returns the same version.",
    type: types.SkillVersionPayload,
    input: types.PublishSkillVersionInput,
  },
  skills.publishSkillVersion,
);

mutation(
  "yankSkillVersion",
  {
    description:
      "For operators. It stops new protocols and processes that use it, not running ones.",
    type: types.SkillVersionPayload,
    args: builder.args((arg) => ({ skillVersionId: arg.id(required) })),
  },
  skills.yankSkillVersion,
);

mutation(
  "withdrawMaterial",
  {
    description: "For operators. It stays listed, with the reason, and is no longer served.",
    type: types.MaterialPayload,
    args: builder.args((arg) => ({ materialId: arg.id(required) })),
  },
  withdrawMaterial,
);
