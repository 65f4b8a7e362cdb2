/** The check that every response passes before anything is recorded. */
import type { Json, Problem } from "./json.js";
import type { AssistancePolicy, ReviewNode, Rubric } from "./language/document.js";
import { compileSchema } from "./language/json-schema.js";
import { artifactIdOf } from "./materials.js";
import type { Assistance, Citation, Judgment } from "./process.js";

/** A response as it was sent. */
export interface Answer {
  response: Json;
  rationaleMd?: string | null;
  citations?: { resourceUri: string; locator?: string | null; quote?: string | null }[] | null;
  confidence?: number | null;
  assistance?: Assistance | null;
}

export const judgmentOf = (answer: Answer): Judgment => ({
  response: answer.response,
  rationale_md: answer.rationaleMd ?? null,
  citations: (answer.citations ?? []).map(({ resourceUri, locator, quote }) => ({
    resource_uri: resourceUri,
    locator: locator ?? null,
    quote: quote ?? null,
    artifact_id: artifactIdOf(resourceUri),
  })),
  confidence: answer.confidence ?? null,
});

/** Everything that is wrong with an answer, each with a pointer into it. */
export function rubricProblems(
  node: ReviewNode,
  materialUris: string[],
  answer: Answer,
): Problem[] {
  const { rubric, reviewers } = node;
  const judgment = judgmentOf(answer);
  const policy = reviewers.kind === "human" ? reviewers.assistance : undefined;
  return [
    ...responseProblems(rubric, judgment.response),
    ...rationaleProblems(rubric, judgment.rationale_md),
    ...citationProblems(rubric, judgment.citations, materialUris),
    ...confidenceProblems(rubric, judgment.confidence),
    ...assistanceProblems(policy, answer.assistance),
  ];
}

const isBlank = (text: string | null): boolean => !text?.trim();

const responseProblems = (rubric: Rubric, response: Json): Problem[] =>
  compileSchema(rubric.response_schema)(response).map(({ path, message }) => ({
    path: `/response${path}`,
    message,
  }));

function* rationaleProblems(rubric: Rubric, rationale: string | null): Iterable<Problem> {
  if (rubric.rationale === "required" && isBlank(rationale)) {
    yield { path: "/rationaleMd", message: "The rubric requires a rationale." };
  }
}

function* citationProblems(
  rubric: Rubric,
  citations: Citation[],
  materialUris: string[],
): Iterable<Problem> {
  const { min_items: least } = rubric.citations;
  if (citations.length < least) {
    const wanted = `${least} citation${least === 1 ? "" : "s"}`;
    const message = `The rubric requires at least ${wanted}, and the response has ${citations.length}.`;
    yield { path: "/citations", message };
  }
  for (const [index, citation] of citations.entries()) {
    if (!materialUris.includes(citation.resource_uri)) {
      const message = "Cite one of this assignment's materials, by its resource URI as listed.";
      yield { path: `/citations/${index}/resourceUri`, message };
    }
    if (isBlank(citation.locator) && isBlank(citation.quote)) {
      yield { path: `/citations/${index}`, message: "A citation needs a locator or a quote." };
    }
  }
}

function* confidenceProblems(rubric: Rubric, confidence: number | null): Iterable<Problem> {
  const path = "/confidence";
  if (confidence === null) {
    if (rubric.confidence === "optional") return;
    yield { path, message: "The rubric requires a confidence from 0 to 1." };
  } else if (confidence < 0 || confidence > 1) {
    yield { path, message: `Confidence must be from 0 to 1, not ${confidence}.` };
  }
}

function* assistanceProblems(
  policy: AssistancePolicy | undefined,
  declared: Assistance | null | undefined,
): Iterable<Problem> {
  const path = "/assistance";
  const allowed = policy?.allowed ?? [];
  if (!declared) {
    if (!policy?.required) return;
    yield { path, message: "Declare your assistance: the provider and model that helped you." };
  } else if (isBlank(declared.provider) || isBlank(declared.model)) {
    yield { path, message: "Declared assistance needs both a provider and a model." };
  } else if (
    allowed.length > 0 &&
    !allowed.some(
      ({ provider, model }) => provider === declared.provider && model === declared.model,
    )
  ) {
    const choices = allowed.map(({ provider, model }) => `${provider}/${model}`).join(", ");
    yield { path, message: `This node allows assistance only from ${choices}.` };
  }
}
