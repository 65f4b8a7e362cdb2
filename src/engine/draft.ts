import type { EngineEvent, SeatChange } from "./events.js";
import type { HumanNode } from "./language/document.js";
import type { ModelTable } from "./language/models.js";
import type { Assignment, NodeResult, Process } from "./process.js";
import { offerOf } from "./seats.js";

/** All that a step takes from outside. */
export interface Moment {
  now: number;
  newAssignmentId: () => string;
  /** The hosted models that can run now. Without it, all that a document names can. */
  models?: ModelTable;
}

/**
 * A step's working copy of a process. Nodes and assignments are replaced, never edited, so the
 * original stays as it was and a changed one can be told by its identity.
 */
export class Draft {
  readonly process: Process;
  readonly events: EngineEvent[] = [];
  changed = false;

  constructor(
    original: Process,
    readonly moment: Moment,
  ) {
    this.process = {
      ...original,
      nodes: [...original.nodes],
      assignments: [...original.assignments],
    };
  }

  get now(): number {
    return this.moment.now;
  }

  setNode(nodeId: string, change: Partial<NodeResult>): void {
    this.process.nodes = this.process.nodes.map((node) =>
      node.nodeId === nodeId ? { ...node, ...change } : node,
    );
    this.changed = true;
  }

  put(assignment: Assignment): Assignment {
    this.process.assignments[assignment.number] = assignment;
    this.changed = true;
    return assignment;
  }

  settle(assignment: Assignment, change: Partial<Assignment>): Assignment {
    return this.put({ ...assignment, settledAt: this.now, ...change });
  }

  announce(change: SeatChange, node: HumanNode, claimantId?: string): void {
    this.events.push({ type: "seat", change, ...offerOf(this.process, node), claimantId });
  }
}
