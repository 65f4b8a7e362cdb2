import { type Diagram, diagramOf } from "../engine/language/diagram.js";
import type { ProtocolDocument } from "../engine/language/document.js";
import { builder } from "./builder.js";
import { connectionOf, payloadOf, payloadType } from "./common.js";
import { DiagramType } from "./diagrams.js";
import { SubjectKind } from "./subjects.js";

export const ProtocolType = builder.prismaObject("ReviewProtocol", {
  description: "The instructions for a review. Its document never changes.",
  fields: (t) => ({
    id: t.exposeID("id"),
    slug: t.exposeString("slug"),
    title: t.exposeString("title"),
    contentHash: t.exposeString("contentHash", {
      description: "`sha256:` and the digest of the document's RFC 8785 form.",
    }),
    document: t.expose("document", { type: "JSON" }),
    subjectKind: t.field({
      type: SubjectKind,
      description: "What it can review.",
      resolve: ({ document }) => (document as unknown as ProtocolDocument).subject_kind,
    }),
    diagram: t.field({
      type: DiagramType,
      resolve: ({ document }) => diagramOf(document as unknown as ProtocolDocument),
    }),
    yanked: t.boolean({
      description: "No new process can start on it.",
      resolve: (protocol) => protocol.yankedAt !== null,
    }),
    current: t.boolean({
      description: "Whether its slug names it now.",
      select: { namedBy: true },
      resolve: (protocol) => protocol.namedBy !== null,
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const ProtocolConnection = connectionOf("Protocol", ProtocolType);
export const ProtocolPayload = payloadOf("ProtocolPayload", "protocol", ProtocolType);

export const ProtocolCheck = payloadType<{ contentHash: string; diagram: Diagram }>(
  "ProtocolCheck",
);
builder.objectFields(ProtocolCheck, (t) => ({
  valid: t.boolean({ resolve: ({ userErrors }) => userErrors.length === 0 }),
  contentHash: t.string({ nullable: true, resolve: ({ result }) => result?.contentHash }),
  diagram: t.field({ type: DiagramType, nullable: true, resolve: ({ result }) => result?.diagram }),
}));

export const PublishProtocolInput = builder.inputType("PublishProtocolInput", {
  fields: (t) => ({
    slug: t.string({ required: true }),
    title: t.string({ description: "The slug by default." }),
    document: t.field({ type: "JSON", required: true }),
  }),
});
