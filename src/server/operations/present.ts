/** The use cases' results in snake_case. REST and MCP both say them this way. */
import type { z } from "zod";
import type { Material, ReviewProtocol } from "../../db/generated/prisma/client.js";
import { shownOf } from "../../engine/materials.js";
import { assignmentRecord, reductionRecord } from "../../engine/record.js";
import type { AssignmentView } from "../../engine/visibility.js";
import { type Bundle, linksOf, showBundle } from "../../services/bundles.js";
import type { App, Context } from "../../services/context.js";
import { optional } from "../../services/loaders.js";
import type { Page } from "../../services/pages.js";
import type { SeatView } from "../../services/seats.js";
import type { SubjectView } from "../../services/views.js";
import type * as shapes from "./shapes.js";

type Shown<Name extends keyof typeof shapes> = z.output<(typeof shapes)[Name]>;

export const materialUrl = ({ id }: Material): string => `/api/materials/${id}`;

export const nextCursorOf = ({ pageInfo }: Page<unknown>): string | null =>
  pageInfo.hasNextPage ? pageInfo.endCursor : null;

export const presentProtocol = (protocol: ReviewProtocol): Shown<"protocol"> => ({
  id: protocol.id,
  slug: protocol.slug,
  title: protocol.title,
  content_hash: protocol.contentHash,
  document: protocol.document,
  yanked: protocol.yankedAt !== null,
  created_at: protocol.createdAt.toISOString(),
});

export async function presentSeat({ load }: App, seat: SeatView): Promise<Shown<"seat">> {
  const [campaign, problem] = await Promise.all([
    optional(seat.campaignId, load.campaign),
    optional(seat.problemId, load.problem),
  ]);
  return {
    review_process_id: seat.processId,
    node_id: seat.nodeId,
    protocol_title: seat.protocolTitle,
    subject_title: seat.subjectTitle,
    campaign: campaign?.slug ?? null,
    problem: problem?.slug ?? null,
    rubric_summary: seat.rubricSummary,
    required_fields: seat.requiredFields,
    assistance_policy: seat.assistance,
    open_count: seat.openCount,
    hold_minutes: seat.holdMinutes,
    deadline: new Date(seat.deadline).toISOString(),
    due_at: new Date(seat.dueAt).toISOString(),
    priority: seat.priority,
  };
}

function presentMaterial(material: Material): Shown<"material"> {
  const { omittedReason, ...shown } = shownOf(material);
  return {
    kind: material.kind,
    key: material.key,
    filename: material.filename,
    media_type: material.mediaType,
    size_bytes: material.sizeBytes,
    content_hash: material.contentHash,
    resource_uri: material.resourceUri,
    url: materialUrl(material),
    ...shown,
    omitted_reason: omittedReason,
  };
}

async function presentSubject(app: App, subject: SubjectView): Promise<Shown<"bundle">["subject"]> {
  const { submitter, organization, campaign, problem, revision } = await linksOf(app, subject);
  return {
    kind: subject.kind,
    title: subject.title,
    summary: subject.summary,
    notes: subject.notes,
    submitter: submitter ? { id: submitter.id, handle: submitter.handle } : null,
    organization: organization ? { id: organization.id, slug: organization.slug } : null,
    campaign: campaign?.slug ?? null,
    problem: problem
      ? { slug: problem.slug, title: problem.title, statement_md: revision?.statementMd ?? null }
      : null,
  };
}

const presentBundle = async (app: App, bundle: Bundle): Promise<Shown<"bundle">> => ({
  rubric: bundle.rubric,
  assistance_policy: bundle.assistance,
  subject: await presentSubject(app, bundle.subject),
  materials: bundle.materials.map(presentMaterial),
  stage_evidence: bundle.stageEvidence,
  prior_reviews: bundle.priorReviews.map(({ nodeId, judgment }) => ({
    node_id: nodeId,
    ...judgment,
  })),
  prior_reductions: bundle.priorReductions.map(({ nodeId, reduction }) => ({
    node_id: nodeId,
    ...reductionRecord(reduction),
  })),
});

export async function presentWithBundle(context: Context, assignment: AssignmentView) {
  const bundle = await showBundle(context, assignment);
  return {
    ...assignmentRecord(assignment),
    bundle: bundle && (await presentBundle(context, bundle)),
  };
}
