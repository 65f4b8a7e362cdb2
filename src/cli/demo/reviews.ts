/** Two campaigns, with a review in each state. */
import { DEFAULT_MODELS } from "../../engine/language/models.js";
import { expandTemplate } from "../../engine/language/templates.js";
import { accepted } from "../answers.js";
import { type Cast, HOUR, judge, type Scene } from "./stage.js";
import { type Sample, SAMPLES } from "./subjects.js";

const CAMPAIGNS = { benchmarks: "Performance claims", grants: "Small grants" };
const PROBLEM = "reproducible-speedups";
const REVIEWERS = ["reviewer", "second-reviewer", "third-reviewer", "senior-reviewer"] as const;

export async function reviewScenes(cast: Cast): Promise<Scene[]> {
  const { operator } = cast;
  for (const [slug, title] of Object.entries(CAMPAIGNS)) {
    await accepted(operator.createCampaign({ input: { slug, title } }));
    for (const role of REVIEWERS) {
      await accepted(operator.nameCampaignReviewer({ campaign: slug, userId: cast[role].id }));
    }
  }
  const problem = { campaign: "benchmarks", slug: PROBLEM, title: "Speed-ups that reproduce" };
  await accepted(operator.createProblem({ input: problem }));
  const statementMd = "Show a gain at steady state, with the measurements that support it.";
  await accepted(operator.reviseProblem({ input: { problem: PROBLEM, statementMd } }));
  for (const input of protocols(cast)) await accepted(operator.publishProtocol({ input }));
  return SAMPLES.map((sample) => ({ ago: sample.hoursAgo * HOUR, play: () => play(cast, sample) }));
}

const from = (template: string, parameters = {}) =>
  expandTemplate(template, parameters, DEFAULT_MODELS);

function protocols(cast: Cast) {
  const seniors = { senior_user_ids: [cast["senior-reviewer"].id] };
  const scored = { pass_score: 3.5, instructions_md: "Judge the proposal's value and its plan." };
  // No template ends unresolved, so this one is edited: both must agree, either way.
  const pair = from("parallel_k_of_n", { reviewers: 2, k: 2 });
  const nodes = pair.nodes.map((node) =>
    node.type === "reduce"
      ? {
          ...node,
          config: {
            field: "verdict",
            accept: { k: 2, eq: "accept" },
            reject: { k: 2, eq: "reject" },
          },
        }
      : node,
  );
  return [
    { slug: "one-reviewer", title: "One reviewer", document: from("single_reviewer") },
    {
      slug: "escalation",
      title: "Two reviewers, then a senior",
      document: from("sequential_escalation", seniors),
    },
    {
      slug: "scored-panel",
      title: "Scored panel of three",
      document: from("parallel_k_of_n", scored),
    },
    { slug: "consensus", title: "Two who must agree", document: { ...pair, nodes } },
  ];
}

async function play(cast: Cast, sample: Sample): Promise<void> {
  const { protocol, title, summary, judgments = [], ending } = sample;
  const [filename, mediaType, text] = sample.file;
  const place = protocol === "scored-panel" ? { campaign: "grants" } : { problem: PROBLEM };
  const input = { title, summary, ...place, artifacts: [{ filename, mediaType, text }] };
  const { subject } = await accepted(cast.submitter.createSubject({ input }));
  const started = cast.operator.startReview({ input: { protocol, subjectId: subject.id } });
  const processId = (await accepted(started)).process.id;

  for (const [role, nodeId, answer, rationale] of judgments) {
    const response = typeof answer === "number" ? { score: answer } : { verdict: answer };
    await judge(cast[role], { processId, nodeId }, response, rationale);
  }
  const seat = { processId, nodeId: "review" };
  if (ending === "cancelled") await accepted(cast.operator.cancelReview({ processId }));
  if (ending === "held") await accepted(cast.reviewer.claimSeat(seat));
  if (ending === "declined") {
    const reviewer = cast["third-reviewer"];
    const { assignment } = await accepted(reviewer.claimSeat(seat));
    const reason = "I helped to write this pool.";
    await accepted(reviewer.declineAssignment({ assignmentId: assignment.id, reason }));
  }
}
