/** What a reviewer is given. The assignment froze references, and they are followed at each read. */
import type { Material } from "../db/generated/prisma/client.js";
import type { AssistancePolicy, ReviewNode, Rubric } from "../engine/language/document.js";
import type { Assignment, Process } from "../engine/process.js";
import type { StageResult } from "../engine/run.js";
import { humanNode } from "../engine/seats.js";
import {
  type AssignmentView,
  evidenceSource,
  grantedStages,
  grantsMaterials,
  type PriorWork,
  viewPriorWork,
  viewSubject,
} from "../engine/visibility.js";
import type { App, Context } from "./context.js";
import { optional, present } from "./loaders.js";
import type { SubjectView } from "./views.js";

export interface Bundle extends PriorWork {
  rubric: Rubric;
  assistance: AssistancePolicy | null;
  subject: SubjectView;
  materials: Material[];
  /** The earlier stages of the verification run. Null unless the node grants them. */
  stageEvidence: Pick<StageResult, "key" | "kind" | "result" | "evidence">[] | null;
}

async function stageEvidenceOf(load: App["load"], { invokedBy }: Process, node: ReviewNode) {
  const source = evidenceSource({ node, invokedBy });
  if (!source) return null;
  const run = await present(load.run(source.verification_run_id));
  return grantedStages(run, { node, invokedBy }).map(({ key, kind, result, evidence }) => ({
    key,
    kind,
    result,
    evidence,
  }));
}

export async function bundleOf(
  { load }: App,
  process: Process,
  assignment: Assignment,
  node: ReviewNode,
): Promise<Bundle> {
  const [subject, materials, stageEvidence] = await Promise.all([
    present(load.subject(process.subject.id)),
    Promise.all(assignment.context.material_uris.map((uri) => present(load.materialByUri(uri)))),
    stageEvidenceOf(load, process, node),
  ]);
  return {
    rubric: node.rubric,
    assistance: (node.reviewers.kind === "human" && node.reviewers.assistance) || null,
    subject: viewSubject(subject, [{ processId: process.id, node }]),
    materials,
    stageEvidence,
    ...viewPriorWork(process, assignment, node),
  };
}

/** The rows that a subject names. A link that blinding has removed gives none. */
export async function linksOf({ load }: App, subject: SubjectView) {
  const [submitter, organization, campaign, problem, revision] = await Promise.all([
    optional(subject.submitterId, load.user),
    optional(subject.organizationId, load.organization),
    optional(subject.campaignId, load.campaign),
    optional(subject.problemId, load.problem),
    optional(subject.problemRevisionId, load.problemRevision),
  ]);
  return { submitter, organization, campaign, problem, revision };
}

/** For its reviewer only, and only while the claim entitles them to the materials. */
export async function showBundle(
  context: Context,
  assignment: AssignmentView,
): Promise<Bundle | null> {
  if (!assignment.own) return null;
  const process = await present(context.load.process(assignment.processId));
  if (!grantsMaterials(process, assignment, context.caller)) return null;
  return bundleOf(context, process, assignment, humanNode(process.protocol, assignment.nodeId));
}
