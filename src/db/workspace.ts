import type { Reviewer } from "../engine/eligibility.js";
import { waitBeforeCall } from "../engine/hosted.js";
import type { ModelTable } from "../engine/language/models.js";
import type { Assignment, Process, SubjectFacts } from "../engine/process.js";
import { type Command, type ProcessSeed, queue, step, type Step } from "../engine/step.js";
import type { LogEvent } from "./event-log.js";
import type { IdempotencyKey } from "./generated/prisma/client.js";
import { newId } from "./ids.js";
import { FOLLOW_UP, HOSTED_REVIEW, type NewTask } from "./tasks.js";

export interface LockedReviewer extends Reviewer {
  liveClaimIds: Set<string>;
}

export interface LockedSubject {
  facts: SubjectFacts;
  withdrawn: boolean;
  materials: { uri: string; withdrawn: boolean }[];
}

export interface StoredProcess {
  process: Process;
  version: number;
}

export interface StoredReviewer extends Reviewer {
  /** When the hold of each accepted claim ends. Some may have lapsed. */
  holds: Map<string, number>;
}

export interface Loaded {
  processes: StoredProcess[];
  reviewers: StoredReviewer[];
  subjects: LockedSubject[];
}

export interface ProcessChange {
  before: Process | undefined;
  after: Process;
  version: number;
}

/** What one transaction has locked, with the steps taken on it so far. It does no I/O. */
export class Workspace {
  readonly events: LogEvent[] = [];
  readonly idempotencyKeys: IdempotencyKey[] = [];
  readonly tasks: NewTask[] = [];
  private readonly stored = new Map<string, StoredProcess>();
  private readonly stepped = new Map<string, Process>();
  private readonly assignments = new Map<string, Assignment>();
  private readonly reviewers = new Map<string, LockedReviewer>();
  private readonly subjects: Map<string, LockedSubject>;

  constructor(
    readonly now: number,
    private readonly models: ModelTable,
    loaded: Loaded,
  ) {
    for (const { id, pools, holds } of loaded.reviewers) {
      const live = [...holds].filter(([, until]) => until > now).map(([claimId]) => claimId);
      this.reviewers.set(id, { id, pools, liveClaimIds: new Set(live) });
    }
    this.subjects = new Map(loaded.subjects.map((subject) => [subject.facts.id, subject]));
    for (const stored of loaded.processes) {
      this.stored.set(stored.process.id, stored);
      for (const assignment of stored.process.assignments)
        this.assignments.set(assignment.id, assignment);
    }
  }

  process(id: string): Process | undefined {
    return this.stepped.get(id) ?? this.stored.get(id)?.process;
  }

  assignment(id: string): Assignment | undefined {
    return this.assignments.get(id);
  }

  subject(id: string): LockedSubject | undefined {
    return this.subjects.get(id);
  }

  reviewer(id: string): LockedReviewer {
    const reviewer = this.reviewers.get(id);
    if (!reviewer) throw new Error(`User ${id} was not locked.`);
    return reviewer;
  }

  reviewerIds(): string[] {
    return [...this.reviewers.keys()];
  }

  start(seed: Omit<ProcessSeed, "id">): Process {
    return this.apply(queue({ ...seed, id: newId("rpr") }, this.now), { type: "tick" }).process;
  }

  /** Steps a locked process and keeps the result. A refusal is returned, not thrown. */
  step(processId: string, command: Command): Step {
    const process = this.process(processId);
    if (!process) throw new Error(`Process ${processId} was not locked.`);
    return this.apply(process, command);
  }

  enqueue(task: NewTask): void {
    if (!this.tasks.some(({ kind }) => kind === task.kind)) {
      this.events.push({ type: "task", kind: task.kind });
    }
    this.tasks.push(task);
  }

  changes(): ProcessChange[] {
    return [...this.stepped.values()].map((after) => {
      const stored = this.stored.get(after.id);
      return { before: stored?.process, after, version: (stored?.version ?? 0) + 1 };
    });
  }

  private apply(before: Process, command: Command): Step {
    const { now, models } = this;
    const result = step(before, command, { now, models, newAssignmentId: () => newId("ras") });
    if (result.process === before) return result;
    this.stepped.set(before.id, result.process);
    this.events.push(...result.events);
    for (const assignment of changedAssignments(before, result.process)) this.track(assignment);
    for (const issued of result.process.assignments.slice(before.assignments.length)) {
      if (issued.status !== "pending") continue;
      const runAt = now + waitBeforeCall(result.process, issued);
      this.enqueue({ kind: HOSTED_REVIEW, key: issued.id, runAt });
    }
    if (result.process.status === "finished" && before.invokedBy) {
      this.enqueue({ kind: FOLLOW_UP, key: before.id, runAt: this.now });
    }
    return result;
  }

  private track(assignment: Assignment): void {
    this.assignments.set(assignment.id, assignment);
    const live = this.reviewers.get(assignment.reviewerId ?? "")?.liveClaimIds;
    if (assignment.status === "accepted") live?.add(assignment.id);
    else live?.delete(assignment.id);
  }
}

export const changedAssignments = (before: Process | undefined, after: Process): Assignment[] =>
  after.assignments.filter((assignment, index) => assignment !== before?.assignments[index]);
