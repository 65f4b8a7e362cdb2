/** An assignment as text. What users wrote is indented, so that it cannot pass for a heading. */
import type {
  AssignmentFragment,
  BundleFragment,
  JudgmentFragment,
  MaterialFragment,
} from "../../client/generated/graphql.js";
import { oneLine, words } from "../lists.js";
import { count } from "../output.js";

type Part = string | false | null | undefined;

const lines = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
const pretty = (value: unknown): Part => value != null && JSON.stringify(value, null, 2);
const section = (heading: string, body: Part): Part =>
  body && `${heading}\n${body.trimEnd().replace(/^(?=.)/gm, "  ")}`;

export function describeAssignment(
  assignment: AssignmentFragment & { bundle?: BundleFragment | null },
  saved: Record<string, string>,
): string {
  const { id, processId, nodeId, status, holdUntil, expiryCause, bundle, judgment } = assignment;
  const state = status === "ACCEPTED" ? `held until ${holdUntil}` : words(expiryCause ?? status);
  return [
    `Assignment ${id}, ${state}\nProcess ${processId}, node ${nodeId}`,
    ...(bundle ? bundleSections(bundle, saved) : []),
    section("Judgment", judgment && judgmentText(judgment)),
    status === "ACCEPTED" && `Next: empanel respond ${id} --response JSON --rationale TEXT`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function bundleSections(bundle: BundleFragment, saved: Record<string, string>): Part[] {
  const { title, summary, notes, submitter, organization } = bundle.subject;
  const required = [
    bundle.rationaleRequired && "A rationale",
    bundle.confidenceRequired && "A confidence",
    bundle.minCitations > 0 && `At least ${count(bundle.minCitations, "citation")}`,
  ];
  return [
    section("Subject", lines(title, summary)),
    section("Submitted by", lines(submitter?.handle, organization?.slug)),
    section("Notes", notes),
    section("Problem", bundle.subject.problemRevision?.statementMd),
    section("Instructions", bundle.instructionsMd),
    ...bundle.materials.map((material) => materialSection(material, saved[material.id])),
    ...bundle.priorReviews.map(({ nodeId, judgment }) =>
      section(`Earlier review, on ${nodeId}`, judgmentText(judgment)),
    ),
    ...bundle.priorReductions.map(({ nodeId, reduction }) =>
      section(
        `Earlier result, of ${nodeId}`,
        lines(words(reduction.outcome), pretty(reduction.value)),
      ),
    ),
    section("Evidence of earlier stages", pretty(bundle.stageEvidence)),
    section("Response schema", pretty(bundle.responseSchema)),
    section("Also required", lines(...required)),
    section("Assistance policy", pretty(bundle.assistancePolicy)),
  ];
}

function materialSection(material: MaterialFragment, path: string | undefined): Part {
  const { filename, mediaType, sizeBytes, resourceUri, text, preview, omittedReason } = material;
  const hint = !path && !material.withdrawn ? " --save downloads it." : "";
  return section(
    oneLine(`Material ${filename} (${mediaType}, ${count(sizeBytes, "byte")})`),
    lines(
      `Cite as ${resourceUri}`,
      path && `Saved as ${path}`,
      omittedReason && `Not shown whole: ${omittedReason}${hint}`,
      section("Text:", text) || section("Beginning:", preview),
    ),
  );
}

const judgmentText = ({ response, rationaleMd, confidence, citations }: JudgmentFragment): string =>
  lines(
    pretty(response),
    rationaleMd,
    confidence != null && `Confidence: ${confidence}`,
    ...citations.map(({ resourceUri, locator, quote }) =>
      lines(`Cites ${resourceUri}${locator ? `, ${locator}` : ""}`, section("Quote:", quote)),
    ),
  );
