/** What a reviewer does. Each field takes its limits from the use case's own definition. */
import { z } from "zod";
import { assignmentRecord, processRecord } from "../../engine/record.js";
import * as assignments from "../../services/assignments.js";
import { found } from "../../services/find.js";
import { reference } from "../../services/inputs.js";
import { present } from "../../services/loaders.js";
import * as processes from "../../services/processes.js";
import * as seats from "../../services/seats.js";
import { fields, operation, paging } from "./operation.js";
import { nextCursorOf, presentSeat, presentWithBundle } from "./present.js";
import * as shapes from "./shapes.js";

const review_process_id = reference.describe("A process's id, which starts with rpr_.");
const review_assignment_id = reference.describe("An assignment's `id`, which starts with ras_.");
const campaign = reference.nullish().describe("Only this campaign's, by slug.");

export const getProcess = operation({
  summary: "Read a process's record",
  access: processes.getProcess.access,
  input: { review_process_id },
  output: shapes.reviewProcess,
  async run(context, { review_process_id: id }) {
    return processRecord(
      (await processes.getProcess(context, { id })) ?? processes.noSuchProcess(),
    );
  },
});

export const listSeats = operation({
  summary: "List the seats that you can claim",
  access: seats.listOpenSeats.access,
  input: {
    campaign,
    problem: reference.nullish().describe("Only this problem's, by slug."),
    ...paging,
  },
  output: z.object({
    seats: z.array(shapes.seat),
    empty_reason: z.enum(["held_by_others", "none"]).nullable(),
    next_cursor: shapes.nextCursor,
  }),
  async run(context, { limit: first, cursor: after, ...filter }) {
    const page = await seats.listOpenSeats(context, { ...filter, first, after });
    return {
      seats: await Promise.all(page.edges.map(({ node }) => presentSeat(context, node))),
      empty_reason: page.emptyReason,
      next_cursor: nextCursorOf(page),
    };
  },
});

export const claimSeat = operation({
  summary: "Claim a seat",
  access: seats.claimSeat.access,
  input: { review_process_id, node_id: reference.describe("The seat's `node_id`.") },
  output: shapes.assignmentWithBundle,
  async run(context, { review_process_id: processId, node_id: nodeId }) {
    const claimed = await present(seats.claimSeat(context, { processId, nodeId }));
    return presentWithBundle(context, claimed);
  },
});

export const listMyAssignments = operation({
  summary: "List your assignments",
  access: assignments.listMyAssignments.access,
  input: {
    status: assignments.listMyAssignments.input.shape.status.describe(
      "`accepted` for the claims that you hold now.",
    ),
    campaign,
    ...paging,
  },
  output: z.object({ assignments: z.array(shapes.assignment), next_cursor: shapes.nextCursor }),
  async run(context, { limit: first, cursor: after, ...filter }) {
    const page = await assignments.listMyAssignments(context, { ...filter, first, after });
    return {
      assignments: page.edges.map(({ node }) => assignmentRecord(node)),
      next_cursor: nextCursorOf(page),
    };
  },
});

export const getAssignment = operation({
  summary: "Read an assignment and its bundle",
  access: assignments.getAssignment.access,
  input: { review_assignment_id },
  output: shapes.assignmentWithBundle,
  async run(context, { review_assignment_id: id }) {
    const reading = assignments.getAssignment(context, { id });
    return presentWithBundle(context, await found(reading, "assignment", id, "/assignmentId"));
  },
});

const answer = assignments.answerInput.shape;
const cited = answer.citations.unwrap().unwrap().element.shape;
const declared = answer.assistance.unwrap().unwrap().shape;

const citation = fields({
  resource_uri: cited.resourceUri.describe("A material's `resource_uri`, exactly as listed."),
  locator: cited.locator.describe('Where in it, such as "lines 10-14".'),
  quote: cited.quote.describe("Its own words."),
});

export const respond = operation({
  summary: "Submit your judgment",
  access: assignments.respondToAssignment.access,
  input: {
    review_assignment_id,
    response: answer.response.meta({
      type: "object",
      description: "An object that fits the bundle's `rubric.response_schema`.",
    }),
    rationale_md: answer.rationaleMd.describe("Your reasons, in Markdown."),
    citations: z
      .array(citation)
      .max(assignments.MAX_CITATIONS)
      .nullish()
      .describe("At least `rubric.citations.min_items`, each with a locator, a quote or both."),
    confidence: answer.confidence.describe("From 0 to 1."),
    assistance: fields({
      provider: declared.provider.describe('Such as "anthropic".'),
      model: declared.model.describe("The model's exact id."),
      config: declared.config.meta({
        type: ["object", "null"],
        description: "Its settings, if known.",
      }),
    })
      .nullish()
      .describe("The model that wrote this judgment or helped with it."),
  },
  output: shapes.assignment,
  async run(context, { review_assignment_id, rationale_md, citations, ...rest }) {
    const responding = assignments.respondToAssignment(context, {
      ...rest,
      assignmentId: review_assignment_id,
      rationaleMd: rationale_md,
      citations: citations?.map(({ resource_uri, ...at }) => ({
        resourceUri: resource_uri,
        ...at,
      })),
    });
    return assignmentRecord(await present(responding));
  },
});

export const decline = operation({
  summary: "Give a seat up for good",
  access: assignments.declineAssignment.access,
  input: {
    review_assignment_id,
    reason: assignments.declineAssignment.input.shape.reason.describe("For the operators."),
  },
  output: shapes.assignment,
  async run(context, { review_assignment_id: assignmentId, reason }) {
    const declining = assignments.declineAssignment(context, { assignmentId, reason });
    return assignmentRecord(await present(declining));
  },
});

export const release = operation({
  summary: "Give a seat back, free to claim it again",
  access: assignments.releaseAssignment.access,
  input: { review_assignment_id },
  output: shapes.assignment,
  async run(context, { review_assignment_id: assignmentId }) {
    const releasing = assignments.releaseAssignment(context, { assignmentId });
    return assignmentRecord(await present(releasing));
  },
});
