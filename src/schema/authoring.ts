import { contentHash } from "../engine/hash.js";
import type { ProtocolDocument } from "../engine/language/document.js";
import type { TemplateSummary } from "../engine/language/templates.js";
import type { NodeResult } from "../engine/process.js";
import type { Simulation, Warning } from "../engine/simulate.js";
import { builder } from "./builder.js";
import { enumOf, payloadOf, payloadType } from "./common.js";
import { Outcome, ReductionType } from "./judgments.js";
import { NodeStatus, ProcessStatus } from "./processes.js";

export const TemplateType = builder.objectRef<TemplateSummary>("ProtocolTemplate").implement({
  description: "Makes a protocol document from a few parameters.",
  fields: (t) => ({
    name: t.exposeString("name"),
    title: t.exposeString("title"),
    description: t.exposeString("description"),
    parametersSchema: t.expose("parametersSchema", {
      type: "JSON",
      description: "A JSON Schema of a flat object. Each property is optional, and has a title.",
    }),
  }),
});

export const TemplateExpansion = payloadType<ProtocolDocument>("TemplateExpansion");
builder.objectFields(TemplateExpansion, (t) => ({
  document: t.field({ type: "JSON", nullable: true, resolve: ({ result }) => result }),
  contentHash: t.string({ nullable: true, resolve: ({ result }) => result && contentHash(result) }),
}));

const SimulatedNode = builder.objectRef<NodeResult>("SimulatedNode").implement({
  fields: (t) => ({
    nodeId: t.exposeString("nodeId"),
    status: t.expose("status", { type: NodeStatus }),
    reduction: t.expose("reduction", { type: ReductionType, nullable: true }),
  }),
});

const WaitingNode = builder.objectRef<Simulation["waitingOn"][number]>("WaitingNode").implement({
  fields: (t) => ({
    nodeId: t.exposeString("nodeId"),
    missingCount: t.exposeInt("missingCount", { description: "The responses that it lacks." }),
  }),
});

const WarningCode = enumOf<Warning["code"]>("SimulationWarningCode", {
  unused_responses: "The node did not run, or has fewer seats than it was given responses.",
  pool_too_small: "Fewer users are eligible than the node has seats. For operators.",
  conflicts_may_empty_pool: "For some submitters, conflicts would leave too few. For operators.",
});

const WarningType = builder.objectRef<Warning>("SimulationWarning").implement({
  fields: (t) => ({
    code: t.expose("code", { type: WarningCode }),
    nodeId: t.exposeString("nodeId"),
    message: t.exposeString("message"),
  }),
});

const SimulationType = builder.objectRef<Simulation>("Simulation").implement({
  fields: (t) => ({
    status: t.expose("status", { type: ProcessStatus }),
    outcome: t.expose("outcome", {
      type: Outcome,
      nullable: true,
      description: "Null if the responses ran out.",
    }),
    path: t.stringList({
      description: "The nodes that were completed, in running order.",
      resolve: ({ nodes }) =>
        nodes.filter(({ status }) => status === "completed").map(({ nodeId }) => nodeId),
    }),
    nodeResults: t.expose("nodes", {
      type: [SimulatedNode],
      description: "All, in running order.",
    }),
    waitingOn: t.expose("waitingOn", {
      type: [WaitingNode],
      description: "Where the responses ran out.",
    }),
    warnings: t.expose("warnings", { type: [WarningType] }),
  }),
});

export const SimulationPayload = payloadOf("SimulationPayload", "simulation", SimulationType);

export const MadeUpResponseInput = builder.inputType("MadeUpResponseInput", {
  description: "Fills one seat. A rationale, citations, confidence and assistance are supplied.",
  fields: (t) => ({
    nodeId: t.string({ required: true }),
    response: t.field({ type: "JSON", required: true }),
  }),
});
