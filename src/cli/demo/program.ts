/** An RLHF program, with a record in each state. */
import { checklistOf } from "../../rlhf/submission.js";
import { accepted, found } from "../answers.js";
import { type Cast, DAY, HOUR, judge, type Scene } from "./stage.js";
import { type Ticket, TICKETS } from "./tickets.js";

export const PROGRAM = "app-builder-support";

const AUTHORS = ["author", "second-author", "third-author"] as const;
const MEMBERS = [
  ...AUTHORS.map((author) => [author, "AUTHOR"] as const),
  ["annotator", "ANNOTATOR"],
  ["adjudicator", "ANNOTATOR"],
  ["lead", "MANAGER"],
  ["reader", "READER"],
] as const;

const TICKED = checklistOf(() => true);
const labelsSchema = {
  type: "object",
  properties: {
    area: { title: "Area", type: "string", enum: [...new Set(TICKETS.map(({ area }) => area))] },
    preference_explanation: { title: "Why the preferred output does not win", type: "string" },
  },
};

export async function programScenes(cast: Cast): Promise<Scene[]> {
  const { operator } = cast;
  await accepted(operator.createRlhfProgram({ input: { slug: PROGRAM, labelsSchema } }));
  for (const [member, role] of MEMBERS) {
    await accepted(operator.grantProgramRole({ program: PROGRAM, userId: cast[member].id, role }));
  }
  return TICKETS.map((ticket, index) => ({
    ago: (17 * DAY * (TICKETS.length - 1 - index)) / TICKETS.length + HOUR,
    play: (now) => play(cast, ticket, index, now),
  }));
}

function draftOf(ticket: Ticket, index: number, now: number) {
  const { fate, scores } = ticket;
  return {
    source_ticket_id: `HD-${4100 + 7 * index}`,
    prompt: ticket.prompt,
    stated_objective: ticket.objective,
    rejected_output: ticket.rejected,
    preferred_output: ticket.preferred,
    rubric_score_rejected: scores[0],
    rubric_score_preferred: scores[1],
    engineer_diagnosis: ticket.diagnosis,
    engineer_remediation: ticket.preferred.split(/(?<=\.) /),
    labels: {
      area: ticket.area,
      preference_explanation: fate === "tie" ? ticket.remark : undefined,
    },
    consent: { training_use: true, opt_out: false },
    redaction: { checklist: TICKED },
    // Without the author's word, a second annotator is certain and not left to the draw.
    preferred_verified: !fate && !ticket.second,
    ticket_closed_at: new Date(
      now - (index % 11 === 4 ? 6 * DAY : (2 + (index % 9)) * HOUR),
    ).toISOString(),
  };
}

async function play(cast: Cast, ticket: Ticket, index: number, now: number): Promise<void> {
  const { fate, scores, second = scores, gold, remark = "" } = ticket;
  const author = cast[AUTHORS[index % AUTHORS.length] ?? "author"];
  const draft = draftOf(ticket, index, now);
  const [payload] = await author.importRlhfRecords({ program: PROGRAM, drafts: [draft] });
  const recordId = (await accepted(await found(payload, "record", draft.source_ticket_id))).record
    .id;

  async function annotate(verdict: string, rationale: string, nodeId = "second"): Promise<void> {
    const record = await cast.lead.rlhfRecord({ id: recordId });
    if (record?.status !== "IN_REVIEW" || !record.reviewProcess) return;
    const response = {
      verdict,
      score_rejected: second[0],
      score_preferred: second[1],
      preferred_works: verdict === "accept",
      checklist: TICKED,
    };
    const reviewer = nodeId === "second" ? cast.annotator : cast.adjudicator;
    await judge(reviewer, { processId: record.reviewProcess.id, nodeId }, response, rationale);
  }

  if (fate === "waiting") return;
  if (fate === "rejected" || fate === "reworked") await annotate("reject", remark);
  if (fate === "reworked") {
    const mended = { ...draft, preferred_output: `${ticket.preferred} ${ticket.addition}` };
    await accepted(author.reviseRlhfRecord({ recordId, draft: mended }));
  }
  if (fate === "unsure" || fate === "adjudicated") await annotate("unsure", remark);
  if (fate === "unsure") return;
  const rationale = `The preferred output deals with the cause. ${ticket.diagnosis}`;
  await annotate("accept", rationale, fate === "adjudicated" ? "adjudicate" : "second");

  if (gold) {
    const labels = [{ recordId, scoreRejected: gold[0], scorePreferred: gold[1] }];
    await accepted(cast.reader.addGoldLabels({ program: PROGRAM, labels }));
  }
  if (fate === "returned")
    await accepted(cast.reader.rejectRlhfRecord({ recordId, reason: remark }));
  if (fate === "withdrawn") {
    await accepted(
      cast.lead.withdrawConsent({ program: PROGRAM, sourceTicketId: draft.source_ticket_id }),
    );
  }
}
