import type { Diagram } from "../engine/language/diagram.js";
import { builder } from "./builder.js";

const NodeType = builder.enumType("NodeType", {
  values: { REVIEW: { value: "review" }, REDUCE: { value: "reduce" } } as const,
});

const ArrowKind = builder.enumType("DiagramArrowKind", {
  values: {
    INPUT: { value: "input", description: "A reducer reads the node." },
    PRIOR: { value: "prior", description: "Reviewers are shown the node." },
    WHEN: { value: "when", description: "The node's outcome decides whether the other runs." },
  } as const,
});

const DiagramBox = builder.objectRef<Diagram["nodes"][number]>("DiagramBox").implement({
  fields: (t) => ({
    nodeId: t.exposeString("id"),
    type: t.expose("type", { type: NodeType }),
    summary: t.exposeString("summary", { description: "Its seats or its rule, in a few words." }),
    output: t.exposeBoolean("output", { description: "Its outcome is the process's." }),
  }),
});

const DiagramArrow = builder.objectRef<Diagram["edges"][number]>("DiagramArrow").implement({
  fields: (t) => ({
    from: t.exposeString("from"),
    to: t.exposeString("to"),
    kind: t.expose("kind", { type: ArrowKind }),
    label: t.exposeString("label", { nullable: true }),
  }),
});

export const DiagramType = builder.objectRef<Diagram>("Diagram").implement({
  description: "A protocol as boxes and arrows, for a client to lay out.",
  fields: (t) => ({
    boxes: t.expose("nodes", { type: [DiagramBox], description: "In running order." }),
    arrows: t.expose("edges", { type: [DiagramArrow] }),
  }),
});
