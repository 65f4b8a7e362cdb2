import type { InputFieldBuilder } from "@pothos/core";
import { shownOf } from "../engine/materials.js";
import { builder, type SchemaTypes } from "./builder.js";
import { connectionOf, payloadOf } from "./common.js";

export const MaterialType = builder.prismaObject("Material", {
  description: "A file for reviewers to read, listed by reference.",
  fields: (t) => ({
    id: t.exposeID("id"),
    kind: t.exposeString("kind", { description: "`artifact`, `reference_input` or `skill`." }),
    key: t.exposeString("key", {
      description: "An artifact's id, a reference input's key, or a Skill's slug.",
    }),
    filename: t.exposeString("filename"),
    mediaType: t.exposeString("mediaType"),
    sizeBytes: t.exposeInt("sizeBytes"),
    contentHash: t.exposeString("contentHash"),
    resourceUri: t.exposeString("resourceUri", { description: "What a citation names." }),
    url: t.string({
      description: "A path on this server that serves the bytes to the same bearer token.",
      resolve: ({ id }) => `/api/materials/${id}`,
    }),
    text: t.string({
      nullable: true,
      description: "The whole of a text file of 16 KiB or less.",
      resolve: (material) => shownOf(material).text,
    }),
    preview: t.string({
      nullable: true,
      description: "The first 400 characters of a larger text file.",
      resolve: (material) => shownOf(material).preview,
    }),
    truncated: t.boolean({ resolve: (material) => shownOf(material).truncated }),
    omittedReason: t.string({
      nullable: true,
      description: "Why `text` is null.",
      resolve: (material) => shownOf(material).omittedReason,
    }),
    withdrawn: t.boolean({ resolve: (material) => material.withdrawnAt !== null }),
  }),
});

const SkillVersionType = builder.prismaObject("SkillVersion", {
  description: "Guidance that a protocol supplies to its reviewers. A version never changes.",
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    version: t.exposeString("version"),
    material: t.relation("material", {
      nullable: false,
      onNull: "error",
      description: "Its SKILL.md.",
    }),
    yanked: t.boolean({ resolve: (skill) => skill.yankedAt !== null }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const SkillVersionConnection = connectionOf("SkillVersion", SkillVersionType);
export const SkillVersionPayload = payloadOf(
  "SkillVersionPayload",
  "skillVersion",
  SkillVersionType,
);
export const MaterialPayload = payloadOf("MaterialPayload", "material", MaterialType);

const fileFields = (t: InputFieldBuilder<SchemaTypes, "InputObject">) => ({
  filename: t.string({ required: true }),
  mediaType: t.string({ required: true }),
  text: t.string(),
  base64: t.string(),
  uploadId: t.id({ description: "From `POST /api/uploads`, which streams a large file." }),
});

const description = "Give one of `text`, `base64` and `uploadId`.";

export const ArtifactInput = builder.inputType("ArtifactInput", {
  description,
  fields: fileFields,
});

export const ReferenceInputInput = builder.inputType("ReferenceInputInput", {
  description,
  fields: (t) => ({ key: t.string({ required: true }), ...fileFields(t) }),
});

export const PublishSkillVersionInput = builder.inputType("PublishSkillVersionInput", {
  fields: (t) => ({
    slug: t.string({ required: true }),
    version: t.string({ required: true }),
    skillMd: t.string({ required: true }),
  }),
});
