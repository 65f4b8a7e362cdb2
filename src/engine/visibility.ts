/** Who sees what. Every surface shows a process through `viewProcess`, and nothing else. */
import { barringClaims, conflictedPools, inAny, isEligible } from "./eligibility.js";
import type { Hidden, HumanNode, ReviewNode } from "./language/document.js";
import {
  type Assignment,
  type Invoker,
  isUnfinished,
  type Judgment,
  type NodeResult,
  type Process,
  type Reduction,
  resultOf,
  type SubjectFacts,
} from "./process.js";
import type { Run, StageResult } from "./run.js";
import { humanNode, humanNodesOf } from "./seats.js";

export interface Viewer {
  /** Null for someone who has not signed in. */
  id: string | null;
  operator: boolean;
  pools: string[];
  /** The programs that they manage, by campaign id. */
  manages?: string[];
  /** The programs in which they are an author. */
  writesFor?: string[];
}

export const ANONYMOUS: Viewer = { id: null, operator: false, pools: [] };

/** The nodes whose `visibility` binds a viewer. They see only what all of them grant. */
export type Blinding = { processId: string; node: ReviewNode; invokedBy?: Invoker | null }[];

export interface AssignmentView extends Assignment {
  /** The viewer is its reviewer. */
  own: boolean;
}

export interface ProcessView extends Omit<Process, "subject" | "assignments" | "barredUserIds"> {
  subjectId: string;
  assignments: AssignmentView[];
  /** The viewer may yet review this subject, so parts of the record are withheld. */
  blinded: boolean;
}

const isOwn = (assignment: Assignment, viewer: Viewer): boolean =>
  viewer.id !== null && assignment.reviewerId === viewer.id;

/** A record is its program's, so its author keeps it only as long as that role. */
export function isInChargeOf(
  { kind, campaignId, submitterId }: Pick<SubjectFacts, "kind" | "campaignId" | "submitterId">,
  viewer: Viewer,
): boolean {
  const isAmong = (programs: string[] = []) => programs.includes(campaignId ?? "");
  if (viewer.operator || isAmong(viewer.manages)) return true;
  return submitterId === viewer.id && (kind !== "rlhf_record" || isAmong(viewer.writesFor));
}

const seesAllAbout = (subject: SubjectFacts, viewer: Viewer): boolean =>
  subject.public || isInChargeOf(subject, viewer);

export function canSee(process: Process, viewer: Viewer): boolean {
  const { subject } = process;
  return (
    seesAllAbout(subject, viewer) ||
    process.assignments.some((assignment) => isOwn(assignment, viewer)) ||
    humanNodesOf(process.protocol).some((node) => isEligible(viewer, node, subject))
  );
}

/** Whether an assignment still entitles its reviewer to its bundle and the subject's artifacts. */
export function grantsMaterials(process: Process, assignment: Assignment, viewer: Viewer): boolean {
  return (
    isOwn(assignment, viewer) &&
    (assignment.status === "accepted" || assignment.status === "completed") &&
    isEligible(viewer, humanNode(process.protocol, assignment.nodeId), process.subject)
  );
}

/** `processes` are all the unfinished ones about a subject. */
export const blindingOf = (processes: Process[], viewer: Viewer): Blinding =>
  processes.flatMap((process) =>
    humanNodesOf(process.protocol)
      .filter((node) => isUnfinished(resultOf(process, node.id)) && maySit(process, node, viewer))
      .map((node) => ({ processId: process.id, node, invokedBy: process.invokedBy })),
  );

/** Whether the viewer holds a seat on the node, or could still take one. */
function maySit(process: Process, node: HumanNode, viewer: Viewer): boolean {
  const { subject } = process;
  // Anyone could read a public record signed out, so being ineligible proves nothing.
  if (subject.public && !viewer.operator && subject.submitterId !== viewer.id) return true;
  const claims = barringClaims(process, node.id).filter((claim) => isOwn(claim, viewer));
  if (claims.some((claim) => claim.nodeId === node.id && claim.status === "accepted")) return true;
  // A live claim on another node can be given back, so only a settled one rules this node out.
  if (claims.some((claim) => claim.status !== "accepted")) return false;
  return isEligible(viewer, node, subject) && !inAny(viewer, conflictedPools(node, process));
}

const hides = (blinding: Blinding, what: Hidden): boolean =>
  blinding.some(({ node }) => node.visibility?.hidden?.includes(what));

const grants = (blinding: Blinding, processId: string, nodeId: string): boolean =>
  blinding.every(
    (bound) =>
      bound.processId === processId && bound.node.visibility?.prior_nodes?.includes(nodeId),
  );

export interface Attribution {
  submitterId: string | null;
  organizationId: string | null;
  notes: string | null;
}

export type Blinded<S> = Omit<S, keyof Attribution> & Attribution;

export const viewSubject = <S extends Attribution>(subject: S, blinding: Blinding): Blinded<S> => ({
  ...subject,
  submitterId: hides(blinding, "submitter_identity") ? null : subject.submitterId,
  organizationId: hides(blinding, "submitter_organization") ? null : subject.organizationId,
  notes: hides(blinding, "attempt_notes") ? null : subject.notes,
});

/** `prior_scores` leaves only the reasons: a confidence is a score too. */
const viewJudgment = (judgment: Judgment, blinding: Blinding): Judgment =>
  hides(blinding, "prior_scores") ? { ...judgment, response: null, confidence: null } : judgment;

function viewReduction(
  process: Process,
  result: NodeResult,
  blinding: Blinding,
): Reduction | undefined {
  const shown = grants(blinding, process.id, result.nodeId) && !hides(blinding, "prior_scores");
  return shown ? result.reduction : undefined;
}

/** Its author sees all of an assignment, whatever else they may yet review. */
export const viewOwn = (assignment: Assignment): AssignmentView => ({ ...assignment, own: true });

function viewAssignment(
  process: Process,
  assignment: Assignment,
  viewer: Viewer,
  blinding: Blinding,
): AssignmentView {
  if (isOwn(assignment, viewer)) return viewOwn(assignment);
  const { status } = resultOf(process, assignment.nodeId);
  const released = status === "completed" || (status === "failed" && viewer.operator);
  const shown = released && grants(blinding, process.id, assignment.nodeId);
  // Assistance and a reason for declining are free text, which could give a judgment away.
  const unblinded = blinding.length === 0;
  return {
    ...assignment,
    own: false,
    judgment: shown && assignment.judgment ? viewJudgment(assignment.judgment, blinding) : null,
    assistance: shown && unblinded ? assignment.assistance : null,
    usage: viewer.operator ? assignment.usage : null,
    declineReason: viewer.operator && unblinded ? assignment.declineReason : null,
  };
}

/** The record as one viewer may see it, or null if it reads as not found. */
export function viewProcess(
  process: Process,
  viewer: Viewer,
  blinding: Blinding,
): ProcessView | null {
  if (!canSee(process, viewer)) return null;
  const { subject, barredUserIds: _barredUserIds, ...rest } = process;
  const blinded = blinding.length > 0;
  return {
    ...rest,
    subjectId: subject.id,
    blinded,
    outcome: blinded ? null : process.outcome,
    inconclusiveReason: blinded ? null : process.inconclusiveReason,
    nodes: process.nodes.map((result) => ({
      ...result,
      reduction: viewReduction(process, result, blinding),
    })),
    assignments: process.assignments.map((assignment) =>
      viewAssignment(process, assignment, viewer, blinding),
    ),
  };
}

export interface PriorWork {
  priorReviews: { nodeId: string; judgment: Judgment }[];
  priorReductions: { nodeId: string; reduction: Reduction }[];
}

/** The earlier judgments and reductions in an assignment's bundle. */
export function viewPriorWork(
  process: Process,
  assignment: Assignment,
  node: ReviewNode,
): PriorWork {
  const blinding = [{ processId: process.id, node }];
  const { prior_nodes: priorNodes, peer_assignment_ids: peerIds } = assignment.context;
  const priorReviews = process.assignments.flatMap(({ id, nodeId, status, judgment }) => {
    const isGiven = priorNodes.includes(nodeId) || peerIds.includes(id);
    if (!isGiven || status !== "completed" || !judgment) return [];
    // `prior_scores` is about `prior_nodes`, not about peers on a node that is not independent.
    return { nodeId, judgment: nodeId === node.id ? judgment : viewJudgment(judgment, blinding) };
  });
  const priorReductions = process.nodes.flatMap((result) => {
    const reduction = viewReduction(process, result, blinding);
    return reduction ? { nodeId: result.nodeId, reduction } : [];
  });
  return { priorReviews, priorReductions };
}

export interface RunView extends Run {
  /** The viewer may yet review this subject, so results and evidence are withheld. */
  blinded: boolean;
}

/** `processes` are those that the run has started. */
export const canSeeRun = (subject: SubjectFacts, processes: Process[], viewer: Viewer): boolean =>
  seesAllAbout(subject, viewer) || processes.some((process) => canSee(process, viewer));

/** The run whose earlier stages a node shows to its reviewers, if there is one. */
export const evidenceSource = ({ node, invokedBy }: Omit<Blinding[number], "processId">) =>
  node.visibility?.stage_evidence && invokedBy && "stage_key" in invokedBy ? invokedBy : undefined;

/** The stages that a node grants. They had finished when its process began, so they are frozen. */
export function grantedStages(run: Run, bound: Omit<Blinding[number], "processId">): StageResult[] {
  const source = evidenceSource(bound);
  if (source?.verification_run_id !== run.id) return [];
  const own = run.contract.stages.findIndex(({ key }) => key === source.stage_key);
  return run.stages.slice(0, own);
}

export function viewRun(run: Run, blinding: Blinding): RunView {
  const blinded = blinding.length > 0;
  const granted = blinding.map((bound) => grantedStages(run, bound));
  const withheld = { result: null, reason: null, detail: null, evidence: null, reporterId: null };
  return {
    ...run,
    blinded,
    result: blinded ? null : run.result,
    stages: run.stages.map((stage) =>
      granted.every((stages) => stages.includes(stage)) ? stage : { ...stage, ...withheld },
    ),
  };
}
