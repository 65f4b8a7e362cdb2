/** A verification run: a contract's stages, taken in order until one is not verified. */
import { HOUR } from "./durations.js";
import { contentHash } from "./hash.js";
import type { Json } from "./json.js";
import type { InconclusiveReason, Process } from "./process.js";
import { refuse } from "./refusal.js";

export type Stage =
  | { key: string; kind: "review"; review_protocol_id: string }
  | { key: string; kind: "external"; timeout_hours: number };

export interface Contract {
  id: string;
  stages: Stage[];
}

export type VerificationResult = "verified" | "refuted" | "inconclusive";

/** Why a stage is inconclusive, unless a checker reported it so. */
export type StageReason =
  | InconclusiveReason
  | "unresolved"
  | "timed_out"
  | "protocol_unusable"
  | "subject_unfit";

/** The spec's `mechanism.review`. */
export interface ReviewMechanism {
  processId: string;
  protocolId: string;
  protocolHash: string;
}

/** A stage that the run has reached. Once finished it never changes, so it can be referred to. */
export interface StageResult {
  key: string;
  kind: Stage["kind"];
  result: VerificationResult | null;
  reason: StageReason | null;
  /** What kept a review from starting. */
  detail: string | null;
  evidence: Json;
  reporterId: string | null;
  review: ReviewMechanism | null;
  deadline: number | null;
  startedAt: number;
  finishedAt: number | null;
}

export interface Run {
  id: string;
  contract: Contract;
  subjectId: string;
  status: "running" | "finished";
  result: VerificationResult | null;
  stages: StageResult[];
  createdAt: number;
  finishedAt: number | null;
}

export interface Report {
  type: "report";
  stageKey: string;
  result: VerificationResult;
  evidence: Json;
  reporterId: string;
}

export type RunCommand =
  | Report
  | { type: "tick" }
  | { type: "cancel"; reason: "cancelled" | "subject_withdrawn" }
  | { type: "review_started"; process: Process }
  | { type: "review_refused"; reason: "protocol_unusable" | "subject_unfit"; detail: string }
  | { type: "review_finished"; process: Process };

export const currentStage = (run: Run): StageResult | undefined =>
  run.status === "running" ? run.stages.at(-1) : undefined;

/** The review stages that have no process yet, and may still get one. */
export const reviewsToCome = (run: Run) =>
  run.contract.stages
    .filter((_, index) => run.status === "running" && !run.stages[index]?.review)
    .filter((stage) => stage.kind === "review");

export function startRun(seed: Pick<Run, "id" | "contract" | "subjectId">, now: number): Run {
  const blank = { result: null, stages: [], createdAt: now, finishedAt: null };
  return reachNext({ ...seed, ...blank, status: "running" }, now);
}

/** Returns the same object if nothing changed. A timeout that is due comes before the command. */
export function stepRun(before: Run, command: RunCommand, now: number): Run {
  const deadline = currentStage(before)?.deadline ?? Infinity;
  const run = deadline <= now ? giveUp(before, "timed_out", deadline) : before;
  if (command.type === "report") return report(run, command, now);

  const stage = currentStage(run);
  if (!stage) return run;
  switch (command.type) {
    case "tick":
      return run;
    case "cancel":
      return giveUp(run, command.reason, now);
    case "review_started": {
      const { id: processId, protocol } = command.process;
      const review = { processId, protocolId: protocol.id, protocolHash: protocol.contentHash };
      return amend(run, { review });
    }
    case "review_refused":
      return giveUp(amend(run, { detail: command.detail }), command.reason, now);
    case "review_finished": {
      const { id, status, outcome, inconclusiveReason } = command.process;
      if (id !== stage.review?.processId || status !== "finished") return run;
      if (outcome === "accept") return settle(run, "verified", now);
      if (outcome === "reject") return settle(run, "refuted", now);
      return giveUp(run, inconclusiveReason ?? "unresolved", now);
    }
  }
}

function report(run: Run, { stageKey, result, evidence, reporterId }: Report, now: number): Run {
  const planned = run.contract.stages.find(({ key }) => key === stageKey);
  const name = `Stage "${stageKey}"`;
  if (!planned) refuse("NOT_FOUND", `The contract has no stage "${stageKey}".`, "/stageKey");
  if (planned.kind !== "external")
    refuse("INVALID_INPUT", `${name} is decided by its review.`, "/stageKey");

  const stage = run.stages.find(({ key }) => key === stageKey);
  if (!stage) {
    if (run.status === "finished") refuse("ALREADY_SETTLED", `${name} was never reached.`);
    refuse("INVALID_INPUT", `${name} has not been reached yet.`, "/stageKey");
  }
  if (stage === currentStage(run)) return settle(amend(run, { evidence, reporterId }), result, now);
  const repeated =
    stage.reporterId !== null &&
    contentHash([stage.result, stage.evidence]) === contentHash([result, evidence]);
  if (repeated) return run;
  const ending = stage.reason === "timed_out" ? "timed out" : "already finished";
  return refuse("ALREADY_SETTLED", `${name} has ${ending}.`);
}

const amend = (run: Run, change: Partial<StageResult>): Run => ({
  ...run,
  stages: run.stages.map((stage) =>
    stage === currentStage(run) ? { ...stage, ...change } : stage,
  ),
});

const giveUp = (run: Run, reason: StageReason, at: number): Run =>
  settle(amend(run, { reason }), "inconclusive", at);

function settle(before: Run, result: VerificationResult, at: number): Run {
  const run = amend(before, { result, finishedAt: at });
  return result === "verified" ? reachNext(run, at) : finish(run, result, at);
}

function reachNext(run: Run, now: number): Run {
  const stage = run.contract.stages[run.stages.length];
  if (!stage) return finish(run, "verified", now);
  const reached: StageResult = {
    key: stage.key,
    kind: stage.kind,
    result: null,
    reason: null,
    detail: null,
    evidence: null,
    reporterId: null,
    review: null,
    deadline: stage.kind === "external" ? now + Math.ceil(stage.timeout_hours * HOUR) : null,
    startedAt: now,
    finishedAt: null,
  };
  return { ...run, stages: [...run.stages, reached] };
}

const finish = (run: Run, result: VerificationResult, at: number): Run => ({
  ...run,
  status: "finished",
  result,
  finishedAt: at,
});
