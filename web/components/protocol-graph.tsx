/** Select `diagram { ...Graph }` on a protocol or on `checkProtocol`. */
import { Graph, layout } from "@dagrejs/dagre";
import { useId, useMemo } from "react";
import type { GraphFragment } from "../generated/graphql";
import { toneOf } from "./badge";
import "./protocol-graph.css";
import { inWords } from "./words";

interface Props {
  diagram: GraphFragment;
  /** A process's or a simulation's `nodeResults`. */
  results?: { nodeId: string; status: string; reduction?: { outcome: string } | null }[];
}

interface Point {
  x: number;
  y: number;
}

const CHARACTER_WIDTH = 7;

function layOut({ boxes, arrows }: GraphFragment, withStates: boolean) {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ ranksep: 36, nodesep: 28, marginx: 4, marginy: 4 });
  for (const { nodeId, summary } of boxes) {
    const characters = Math.max(nodeId.length * 1.25, summary.length, 18);
    graph.setNode(nodeId, {
      width: characters * CHARACTER_WIDTH + 28,
      height: withStates ? 72 : 54,
    });
  }
  for (const { from, to, kind, label } of arrows) {
    const size = label ? { width: label.length * CHARACTER_WIDTH, height: 14, labelpos: "c" } : {};
    graph.setEdge(from, to, size, kind);
  }
  layout(graph);
  return graph;
}

/** Rounds each corner of a route. */
function curve([first, ...rest]: Point[]): string {
  const bends = rest.map(({ x, y }, index) => {
    const next = rest[index + 1];
    if (!next) return `L${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${first?.x} ${first?.y}${bends.join("")}`;
}

export function ProtocolGraph({ diagram, results }: Props) {
  const head = useId();
  const withStates = results !== undefined;
  const graph = useMemo(() => layOut(diagram, withStates), [diagram, withStates]);
  const { width = 0, height = 0 } = graph.graph();
  const states = new Map(
    results?.map((node) => [node.nodeId, node.reduction?.outcome ?? node.status]),
  );

  return (
    <figure className="graph" aria-label="Protocol graph">
      <svg viewBox={`0 0 ${width} ${height}`} width={width} aria-hidden>
        <marker
          id={head}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={6}
          markerHeight={6}
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {diagram.arrows.map(({ from, to, kind, label }) => {
          const { points, x, y } = graph.edge(from, to, kind);
          return (
            <g key={`${from} ${to} ${kind}`} className={`arrow ${kind.toLowerCase()}`}>
              <path d={curve(points)} markerEnd={`url(#${head})`} />
              <text x={x} y={y}>
                {label}
              </text>
            </g>
          );
        })}
        {diagram.boxes.map(({ nodeId, type, summary, output }) => {
          const { x, y, width, height } = graph.node(nodeId);
          const state = states.get(nodeId);
          return (
            <g
              key={nodeId}
              className={`box ${state ? toneOf(state) : "neutral"}`}
              data-state={state}
              transform={`translate(${x} ${y - height / 2})`}
            >
              <rect x={-width / 2} width={width} height={height} rx={type === "REVIEW" ? 6 : 22} />
              <text y={19} className="name">
                {nodeId}
              </text>
              <text y={37}>{summary}</text>
              {state && (
                <text y={55} className="state">
                  {output ? `Outcome: ${inWords(state)}` : inWords(state)}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      <ol className="visually-hidden">
        {diagram.boxes.map(({ nodeId, summary, output }) => (
          <li key={nodeId}>
            {[
              `${nodeId}: ${summary}`,
              output && "the output",
              ...diagram.arrows
                .filter(({ to }) => to === nodeId)
                .map(({ from, kind, label }) =>
                  kind === "WHEN" ? `after ${from}, ${label}` : `reads ${from}`,
                ),
              states.get(nodeId)?.toLowerCase(),
            ]
              .filter(Boolean)
              .join("; ")}
          </li>
        ))}
      </ol>
    </figure>
  );
}
