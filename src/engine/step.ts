/** The engine's one entry: a process and a command in, the next process and its events out. */
import { abandon, advance } from "./advance.js";
import { claim, type Claimant, decline, recheck, release, respond } from "./claims.js";
import { Draft, type Moment } from "./draft.js";
import type { Reviewer } from "./eligibility.js";
import type { EngineEvent, ProcessChange } from "./events.js";
import { expire } from "./expiry.js";
import { countCall, passOver, reply, spend } from "./hosted.js";
import type { Assignment, Omission, Process, ProcessTerms, Tokens } from "./process.js";
import { Refusal, refuse } from "./refusal.js";
import type { Answer } from "./rubric.js";

export type Command =
  /** Only time has passed. It also starts a queued process. */
  | { type: "tick" }
  | { type: "claim"; nodeId: string; claimant: Claimant }
  | { type: "respond"; assignmentId: string; answer: Answer }
  | { type: "decline"; assignmentId: string; reason: string | null }
  | { type: "release"; assignmentId: string }
  /** A hosted reviewer is about to be called. With no calls left for its seat, the process fails. */
  | { type: "call"; assignmentId: string; omitted?: Omission[] }
  /** A pending assignment's model may no longer be supported. If so, its seat is issued again. */
  | { type: "pass_over"; assignmentId: string }
  /** A call used tokens and brought no reply. */
  | { type: "spend"; assignmentId: string; usage: Tokens }
  | { type: "reply"; assignmentId: string; answer: Answer; usage?: Tokens }
  | { type: "recheck"; reviewer: Reviewer }
  | { type: "cancel"; reason: "cancelled" | "subject_withdrawn" };

export type AssignmentCommand = Extract<Command, { assignmentId: string }>;

export interface Step {
  /** The very object that came in, if nothing changed. */
  process: Process;
  events: EngineEvent[];
  /** The assignment that the command made or settled. */
  assignment?: Assignment;
  /** A refused command changes nothing itself, but the time that has passed still counts. */
  refusal?: Refusal;
}

export type ProcessSeed = Pick<Process, "id" | "protocol" | "subject" | "materialUris"> &
  Partial<ProcessTerms>;

export const queue = (seed: ProcessSeed, now: number): Process => ({
  distinctReviewers: false,
  invokedBy: null,
  barredUserIds: [],
  dueAt: null,
  ...seed,
  status: "queued",
  outcome: null,
  inconclusiveReason: null,
  nodes: seed.protocol.document.nodes.map(({ id }) => ({ nodeId: id, status: "waiting" })),
  assignments: [],
  createdAt: now,
  finishedAt: null,
});

export function step(before: Process, command: Command, moment: Moment): Step {
  const draft = new Draft(before, moment);
  const { process, events } = draft;
  if (process.status === "queued") process.status = "running";
  expire(draft);
  const result = attempt(draft, command);
  advance(draft);
  if (!draft.changed) return { process: before, events, ...result };

  const { campaignId } = process.subject;
  events.push({
    type: "process",
    change: changeOf(before, process),
    processId: process.id,
    campaignId,
  });
  return { process, events, ...result };
}

function changeOf(before: Process, after: Process): ProcessChange {
  if (after.status === "finished") return "finished";
  return before.status === "queued" ? "started" : "advanced";
}

function attempt(draft: Draft, command: Command): Pick<Step, "assignment" | "refusal"> {
  try {
    return { assignment: apply(draft, command) ?? undefined };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error };
    throw error;
  }
}

function apply(draft: Draft, command: Command): Assignment | void {
  const find = (id: string) =>
    draft.process.assignments.find((assignment) => assignment.id === id) ??
    refuse("NOT_FOUND", "There is no such assignment.", "/assignmentId");

  switch (command.type) {
    case "tick":
      return;
    case "claim":
      return claim(draft, command.nodeId, command.claimant);
    case "respond":
      return respond(draft, find(command.assignmentId), command.answer);
    case "decline":
      return decline(draft, find(command.assignmentId), command.reason);
    case "release":
      return release(draft, find(command.assignmentId));
    case "call":
      return (
        countCall(draft, find(command.assignmentId), command.omitted) ??
        abandon(draft, "reviewers_unavailable")
      );
    case "pass_over":
      return passOver(draft, find(command.assignmentId));
    case "spend":
      return spend(draft, find(command.assignmentId), command.usage);
    case "reply":
      return reply(draft, find(command.assignmentId), command.answer, command.usage);
    case "recheck":
      return recheck(draft, command.reviewer);
    case "cancel":
      return cancel(draft, command.reason);
  }
}

function cancel(draft: Draft, reason: "cancelled" | "subject_withdrawn"): void {
  if (draft.process.status !== "finished") abandon(draft, reason);
  else if (draft.process.inconclusiveReason !== reason) {
    refuse("ALREADY_SETTLED", "This process has already finished.");
  }
}
