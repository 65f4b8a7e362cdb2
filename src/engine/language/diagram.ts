/** A valid document as a diagram. Only ids, keywords and numbers appear, so nothing needs escaping. */
import type { ProtocolDocument, ProtocolNode } from "./document.js";
import { inRunningOrder } from "./order.js";
import { counted } from "./wording.js";

export interface Diagram {
  nodes: { id: string; type: ProtocolNode["type"]; summary: string; output: boolean }[];
  edges: { from: string; to: string; kind: "input" | "prior" | "when"; label: string | null }[];
}

export function diagramOf(document: ProtocolDocument): Diagram {
  const nodes = inRunningOrder(document);
  return {
    nodes: nodes.map((node) => ({
      id: node.id,
      type: node.type,
      summary: summaryOf(node),
      output: node.id === document.output,
    })),
    edges: nodes.flatMap((node) => [...edgesInto(node)]),
  };
}

function summaryOf(node: ProtocolNode): string {
  if (node.type === "review") return counted(node.reviewers.count, `${node.reviewers.kind} seat`);
  if (node.op === "coalesce") return "first to decide";
  if (node.op === "k_of_n") {
    return `needs ${node.config.accept.k} to accept or ${node.config.reject.k} to reject`;
  }
  const { aggregate = "mean", accept_gte: accept, reject_lt: reject } = node.config;
  return `${aggregate}: accept from ${accept}, reject below ${reject}`;
}

function* edgesInto(node: ProtocolNode): Iterable<Diagram["edges"][number]> {
  const { id: to, when } = node;
  if (when) yield { from: when.node, to, kind: "when", label: `when ${when.outcome}` };
  if (node.type === "review") {
    for (const from of node.visibility?.prior_nodes ?? []) {
      yield { from, to, kind: "prior", label: "shown to" };
    }
    return;
  }
  for (const [index, from] of node.inputs.entries()) {
    yield { from, to, kind: "input", label: node.op === "coalesce" ? `input ${index + 1}` : null };
  }
}

const ARROWS = { input: "-->", prior: "-.->", when: "==>" };

/** Ids take a prefix, as `end` and others are Mermaid's own words. */
export function toMermaid({ nodes, edges }: Diagram): string {
  const boxes = nodes.map(({ id, type, summary, output }) => {
    const label = `"${id}${output ? " (output)" : ""}<br>${summary}"`;
    return type === "review" ? `n_${id}[${label}]` : `n_${id}{{${label}}}`;
  });
  const arrows = edges.map(
    ({ from, to, kind, label }) => `n_${from} ${ARROWS[kind]}${label ? `|${label}|` : ""} n_${to}`,
  );
  return ["flowchart TD", ...boxes, ...arrows].join("\n  ");
}

const STYLES = { input: "solid", prior: "dashed", when: "bold" };

export function toDot({ nodes, edges }: Diagram): string {
  const boxes = nodes.map(({ id, type, summary, output }) => {
    const label = `${id}${output ? " (output)" : ""}\\n${summary}`;
    return `"${id}" [shape=${type === "review" ? "box" : "hexagon"}, label="${label}"];`;
  });
  const arrows = edges.map(
    ({ from, to, kind, label }) =>
      `"${from}" -> "${to}" [style=${STYLES[kind]}${label ? `, label="${label}"` : ""}];`,
  );
  return `${["digraph protocol {", ...boxes, ...arrows].join("\n  ")}\n}`;
}
