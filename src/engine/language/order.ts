import { dependenciesOf, type ProtocolDocument, type ProtocolNode } from "./document.js";

/** The nodes of a valid document, each after all that it waits for. */
export function inRunningOrder({ nodes }: ProtocolDocument): ProtocolNode[] {
  const ordered = new Set<ProtocolNode>();
  function visit(node: ProtocolNode): void {
    if (ordered.has(node)) return;
    nodes.filter(({ id }) => dependenciesOf(node).includes(id)).forEach(visit);
    ordered.add(node);
  }
  nodes.forEach(visit);
  return [...ordered];
}
