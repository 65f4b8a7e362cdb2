/** Rules 1, 2, 3, 5, 9 and 10: how the nodes name each other. */
import { allOf, didYouMean, either, show } from "../wording.js";
import type { Fault } from "./fault.js";
import { referencesOf, type NodeOutline, type Outline } from "./outline.js";

export const graphFaults = (outline: Outline): Fault[] => [
  ...duplicateIds(outline),
  ...unresolvedReferences(outline),
  ...cycles(outline),
  ...wrongTargets(outline),
  ...unusedNodes(outline),
];

const idsOf = (nodes: NodeOutline[]): string[] => nodes.flatMap((node) => node.id ?? []);

/** A node and everything that it waits for, directly or not. */
function ancestorsOf(node: NodeOutline): Set<NodeOutline> {
  const found = new Set([node]);
  for (const { references } of found) {
    for (const { target } of references) if (target) found.add(target);
  }
  return found;
}

const duplicateIds = ({ nodes }: Outline): Fault[] =>
  nodes.flatMap((node) => {
    const first = nodes.find(({ id }) => id === node.id);
    if (node.id === undefined || !first || first === node) return [];
    const message = `The id ${show(node.id)} is already used by ${first.path}. Give each node its own.`;
    return { rule: 1, path: `${node.path}/id`, message };
  });

function unresolvedReferences(outline: Outline): Fault[] {
  const ids = idsOf(outline.nodes);
  // A name that resolves to nothing probably belongs to the node that lacks its id.
  if (ids.length < outline.nodes.length) return [];
  return referencesOf(outline)
    .filter(({ id }) => !ids.includes(id))
    .map(({ role, path, id }) => ({
      rule: 2,
      path,
      message: `${role} names ${show(id)}, but no node has that id.${didYouMean(id, ids)} The nodes are ${allOf(ids)}.`,
    }));
}

function cycles({ nodes }: Outline): Fault[] {
  const ancestors = new Map(nodes.map((node) => [node, ancestorsOf(node)]));
  const waitsFor = (a: NodeOutline, b: NodeOutline) => ancestors.get(a)?.has(b);
  return nodes.flatMap((node) => {
    const members = nodes.filter((other) => waitsFor(node, other) && waitsFor(other, node));
    return members[0] === node ? cycleFaults(members) : [];
  });
}

/** Takes nodes that all wait for each other. One node alone is a cycle only if it names itself. */
function cycleFaults(members: NodeOutline[]): Fault[] {
  const edges = members.flatMap((node) =>
    node.references.flatMap(({ target, ...reference }) =>
      target && members.includes(target)
        ? { ...reference, node, target, forward: target.index >= node.index }
        : [],
    ),
  );
  // Every edge of a cycle names a descendant. Authors list nodes in the order that they run, so
  // the mistake is most likely the edge that points down the list.
  const optional = edges.filter(({ role }) => role !== "inputs");
  const blamed = optional.some(({ forward }) => forward)
    ? optional.filter(({ forward }) => forward)
    : optional;
  const culprit = blamed[0] ?? edges.find(({ forward }) => forward);
  if (!culprit) return [];

  const names = allOf(idsOf(members));
  const cycle = members.length > 1 ? `${names} wait for each other` : `${names} waits for itself`;
  return [
    {
      rule: 3,
      path: culprit.path,
      message: `${cycle}, which can never end. Remove a reference to break the cycle.`,
    },
    ...blamed.map(({ role, path, id, node, target }) => ({
      rule: role === "when.node" ? 9 : 10,
      path,
      message: `${role} names ${show(id)}, which ${target === node ? "is this node itself" : `runs after ${show(node.id)}`}. Name a node that finishes first.`,
    })),
  ];
}

function wrongTargets(outline: Outline): Fault[] {
  const reducers = idsOf(outline.nodes.filter(({ type }) => type === "reduce"));
  const remedy = reducers.length > 0 ? `Name ${either(reducers)}.` : "Add a reduce node for it.";
  return referencesOf(outline).flatMap(({ role, path, id, target }) => {
    if ((role !== "output" && role !== "when.node") || target?.type !== "review") return [];
    const message = `${role} names the review node ${show(id)}, but only a reduce node has an outcome. ${remedy}`;
    return { rule: role === "output" ? 5 : 9, path, message };
  });
}

function unusedNodes({ nodes, output }: Outline): Fault[] {
  if (output?.target?.type !== "reduce") return [];
  const used = ancestorsOf(output.target);
  // With a broken reference on the way to the output, any node may be the one that was meant.
  if ([...used].some((node) => !node.whole)) return [];
  const isConditional = ({ references }: NodeOutline) =>
    references.some(({ role, target }) => role === "when.node" && (!target || used.has(target)));
  return nodes
    .filter((node) => node.id !== undefined && node.type && !used.has(node) && !isConditional(node))
    .map((node) => ({
      rule: 5,
      path: node.path,
      message: `The output ${show(output.id)} does not depend on ${show(node.id)}. Feed it into the output, give it a "when" on a node that the output depends on, or remove it.`,
    }));
}
