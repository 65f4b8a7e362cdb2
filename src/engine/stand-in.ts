import type { ProtocolDocument } from "./language/document.js";
import type { ProcessSeed } from "./step.js";

export const MATERIAL_URI = "tfp://artifacts/stand-in";

/** What it takes to run a document that has no real subject behind it. */
export const standIn = (document: ProtocolDocument): ProcessSeed => ({
  id: "process",
  protocol: { id: "protocol", title: "", contentHash: "", document },
  subject: {
    id: "subject",
    kind: document.subject_kind,
    title: "",
    submitterId: "submitter",
    organizationId: null,
    campaignId: "campaign",
    problemId: null,
    priority: 0,
    public: false,
  },
  materialUris: [MATERIAL_URI],
});
