import { LRUCache } from "lru-cache";
import { sizeOf } from "../engine/json.js";
import type { Account } from "./accounts.js";
import type { LogEvent } from "./event-log.js";
import type { Locks } from "./lock.js";
import { Queues } from "./queues.js";
import {
  changedAssignments,
  type Loaded,
  type ProcessChange,
  type StoredProcess,
  type StoredReviewer,
} from "./workspace.js";

const MAX_USERS = 20_000;
const MAX_PROCESS_CHARACTERS = 16 * 1024 * 1024;

/** Clearing takes as long as a full cache would, and this may be called for every event. */
function empty(cache: { size: number; clear(): void }): void {
  if (cache.size > 0) cache.clear();
}

/**
 * What this instance remembers of accounts, reviewers, seats and unfinished processes. It is right
 * as of `position`, since every change to them has an event, which makes it forget. The log may have
 * gone further, so whatever is decided from memory is committed only if it has not.
 */
export class Memory {
  readonly queues = new Queues();
  private readonly accounts = new LRUCache<string, Account>({ max: MAX_USERS });
  private readonly reviewers = new LRUCache<string, StoredReviewer>({ max: MAX_USERS });
  private readonly processOfAssignment = new LRUCache<string, string>({ max: 100_000 });
  private readonly processes = new LRUCache<string, StoredProcess>({
    maxSize: MAX_PROCESS_CHARACTERS,
    sizeCalculation: ({ process: { nodes, assignments, materialUris } }) =>
      1000 + sizeOf([nodes, assignments, materialUris], MAX_PROCESS_CHARACTERS),
  });
  /** Goes up with each event that may have changed anyone's rights. */
  rightsVersion = 0;
  private rightsChangedAt: number;

  constructor(public position: number) {
    this.rightsChangedAt = position;
  }

  notice(event: LogEvent, position: number): void {
    this.queues.notice(event);
    // `advance` has already taken all but the seats from a commit that was made from memory.
    if (position <= this.position && event.type !== "terms") return;
    this.position = position;
    if (event.type === "process") {
      this.processes.delete(event.processId);
      // The event does not say whose claims have changed.
      empty(this.reviewers);
    }
    if (event.type === "terms") empty(this.processes);
    if (event.type === "access" || event.type === "eligibility" || event.type === "terms") {
      this.rightsVersion++;
      this.rightsChangedAt = position;
      empty(this.accounts);
      empty(this.reviewers);
    }
  }

  account(key: string): Account | undefined {
    return this.accounts.get(key);
  }

  learnAccount(key: string, account: Account, position: number): void {
    if (position >= this.rightsChangedAt) this.accounts.set(key, account);
  }

  /** What is remembered of these, and what has to be read. Subjects are never remembered. */
  recall(ids: Required<Locks>): { known: Loaded; missing: Required<Locks> } {
    const known: Loaded = { processes: [], reviewers: [], subjects: [] };
    const isMissing = <Item>(found: Item | undefined, list: Item[]) => !(found && list.push(found));
    const processOf = (id: string) => this.processes.get(this.processOfAssignment.get(id) ?? "");
    const missing = {
      subjectIds: ids.subjectIds,
      reviewerIds: ids.reviewerIds.filter((id) =>
        isMissing(this.reviewers.get(id), known.reviewers),
      ),
      processIds: ids.processIds.filter((id) => isMissing(this.processes.get(id), known.processes)),
      assignmentIds: ids.assignmentIds.filter((id) => isMissing(processOf(id), known.processes)),
    };
    return { known, missing };
  }

  /** Takes what was read when the log ended at `position`. */
  learn({ processes, reviewers }: Omit<Loaded, "subjects">, position: number): void {
    if (position !== this.position) return;
    for (const reviewer of reviewers) this.reviewers.set(reviewer.id, reviewer);
    for (const stored of processes) this.keep(stored);
  }

  /** Takes the changes that moved the log from one position to another. */
  advance(changes: ProcessChange[], from: number, to: number): void {
    if (from !== this.position) return;
    this.position = to;
    for (const { before, after, version } of changes) {
      this.keep({ process: after, version });
      for (const { id, reviewerId, status, holdUntil } of changedAssignments(before, after)) {
        const holds = this.reviewers.peek(reviewerId ?? "")?.holds;
        if (status === "accepted" && holdUntil !== null) holds?.set(id, holdUntil);
        else {
          holds?.delete(id);
          this.processOfAssignment.delete(id);
        }
      }
    }
  }

  // A finished process is not kept: its text can be erased with no event.
  private keep(stored: StoredProcess): void {
    const { id, status, assignments } = stored.process;
    if (status === "finished") return void this.processes.delete(id);
    this.processes.set(id, stored);
    for (const assignment of assignments) {
      if (assignment.status === "accepted") this.processOfAssignment.set(assignment.id, id);
    }
  }
}
