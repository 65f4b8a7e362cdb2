import { beforeAll, describe, expect, test } from "vitest";
import { audit } from "../../src/engine/audit.js";
import { contentHash } from "../../src/engine/hash.js";
import { recordShape } from "../../src/engine/record-shape.js";
import { edit, escalate } from "../engine/language/documents.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { ACCEPT, claim, newCampaign, ok, REJECT, review } from "../support/scenes.js";
import { empanel } from "./run.js";

const app = useDeployment();

const document = edit(escalate, {
  "/nodes/0/reviewers": { kind: "human", count: 2, eligibility: { rule: "campaign_reviewers" } },
  "/nodes/0/rubric/citations/min_items": 0,
  "/nodes/0/rubric/confidence": "optional",
  "/nodes/1/config/accept/k": 2,
  "/nodes/1/config/reject/k": 2,
  "/nodes/2/rubric/citations/min_items": 0,
});

const recordOf = async (viewer: Actor, id: string): Promise<any> =>
  (await viewer.processRecord({ id }))!.record;

const records: Record<string, any> = {};

beforeAll(async () => {
  const { reviewers, submitter, start } = await newCampaign(app, { document, reviewers: 3 });
  const [first, second, expert] = reviewers;

  const split = (await start({}, true)).id;
  await review(first, split, ACCEPT, "panel");
  records.halfway = await recordOf(submitter, split);
  await review(second, split, REJECT, "panel");
  records.blinded = await recordOf(expert, split);
  await review(expert, split, { response: { score: 4 }, rationaleMd: "Sound." }, "expert");
  records.escalated = await recordOf(submitter, split);

  const agreed = (await start()).id;
  await ok(expert.declineAssignment({ assignmentId: (await claim(expert, agreed, "panel")).id }));
  for (const reviewer of [first, second]) await review(reviewer, agreed, REJECT, "panel");
  records.agreed = await recordOf(submitter, agreed);

  const processId = (await start()).id;
  await review(first, processId, ACCEPT, "panel");
  await claim(second, processId, "panel");
  await ok(app.operator.cancelReview({ processId }));
  records.cancelled = await recordOf(submitter, processId);
});

const auditOf = (name: string, changes: Record<string, unknown> = {}) =>
  audit(recordShape.parse(edit(records[name], changes)));

test.each([
  ["escalated", "confirmed"],
  ["agreed", "confirmed"],
  ["cancelled", "confirmed"],
  ["halfway", "unfinished"],
  ["blinded", "blinded"],
])("the %s record is %s", (name, verdict) => {
  expect(auditOf(name)).toEqual({ verdict });
});

test("erased reasons and unknown fields leave a record confirmed", () => {
  const changes = { "/assignments/0/rationale_md": null, "/assignments/0/extra": 1, "/extra": 1 };
  expect(auditOf("escalated", changes)).toEqual({ verdict: "confirmed" });
});

const VOTE = "/node_results/1/reduction";
const CALL = "/node_results/3/reduction";

test.each<[string, string, unknown, string, string?]>([
  ["escalated", "/protocol_hash", "sha256:0", "protocol_hash"],
  ["blinded", "/protocol_hash", "sha256:0", "protocol_hash"],
  [
    "escalated",
    "/protocol_document/nodes/3/config/accept_gte",
    5,
    "protocol_hash",
    "/protocol_hash",
  ],
  ["escalated", `${VOTE}/config_hash`, "sha256:0", "config_hash"],
  ["escalated", `${CALL}/config_hash`, "sha256:0", "config_hash"],
  ["escalated", "/node_results/4/reduction/config_hash", "sha256:0", "config_hash"],
  ["escalated", `${VOTE}/op`, "threshold", "reduction"],
  ["escalated", `${VOTE}/inputs`, [], "reduction"],
  ["escalated", `${VOTE}/outcome`, "accept", "reduction"],
  ["escalated", `${CALL}/value`, { aggregate: "mean", value: 5 }, "reduction"],
  ["escalated", CALL, null, "reduction"],
  ["escalated", "/assignments/2/response/score", 5, "reduction", `${CALL}/value`],
  ["escalated", "/assignments/1/response/verdict", "accept", "reduction", `${VOTE}/value`],
  ["escalated", "/assignments/2/response/score", "high", "response"],
  ["escalated", "/assignments/2/response", null, "response"],
  ["escalated", "/node_results/3/status", "skipped", "node_status"],
  ["agreed", "/node_results/2/status", "waiting", "node_status"],
  ["cancelled", "/node_results/0/status", "running", "node_status"],
  ["halfway", "/node_results/2/status", "running", "node_status"],
  ["escalated", "/node_results", [], "node_status"],
  ["escalated", "/node_results/2/status", "skipped", "seats", "/node_results/2"],
  ["escalated", "/node_results/0/assignment_ids", [], "seats"],
  ["escalated", "/assignments/1/status", "declined", "seats", "/node_results/0"],
  ["agreed", "/assignments/0/status", "completed", "seats", "/node_results/0"],
  ["cancelled", "/assignments/1/status", "accepted", "seats", "/assignments/1"],
  ["escalated", "/assignments/0/review_process_id", "rpr_other", "seats", "/assignments/0"],
  ["escalated", "/assignments/0/node_id", "decision", "seats", "/assignments/0"],
  ["escalated", "/outcome", "reject", "outcome"],
  ["cancelled", "/outcome", "accept", "outcome"],
  ["escalated", "/inconclusive_reason", "cancelled", "outcome"],
  ["escalated", "/status", "running", "outcome"],
  ["halfway", "/status", "finished", "outcome"],
])(
  "in the %s record, %s set to %j fails the %s check",
  (name, path, value, check, named = path) => {
    expect(auditOf(name, { [path]: value })).toMatchObject({ check, path: named });
  },
);

test.each([1, 2])("a reviewer cannot also have filled seat %i", (seat) => {
  const { reviewer_id: reviewer } = records.escalated.assignments[0];
  expect(auditOf("escalated", { [`/assignments/${seat}/reviewer_id`]: reviewer })).toMatchObject({
    message: expect.stringContaining("fills another seat too"),
  });
});

test.each([
  ["/nodes/3/config/accept_gte", 5, "config_hash"],
  ["/nodes/4/inputs", ["decision"], "protocol"],
])("a protocol changed at %s is caught although its hash was redone", (path, value, check) => {
  const forged = edit(document, { [path]: value });
  const changes = { "/protocol_document": forged, "/protocol_hash": contentHash(forged) };
  expect(auditOf("escalated", changes)).toMatchObject({ check });
});

describe("empanel audit", () => {
  const run = (record: unknown, ...flags: string[]) =>
    empanel(["audit", "-", ...flags], JSON.stringify(record, null, 2));

  test("confirms a record", async () => {
    expect(await run(records.escalated)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Confirmed: .* finished accept/),
    });
  });

  test("gives the line of a mismatch", async () => {
    const forged = { ...records.escalated, outcome: "reject" };
    const { code, stdout } = await run(forged, "--json");
    const { line, ...verdict } = JSON.parse(stdout);
    expect(code).toBe(1);
    expect(verdict).toMatchObject({ verdict: "mismatch", check: "outcome", column: 3 });
    expect(JSON.stringify(forged, null, 2).split("\n")[line - 1]).toBe('  "outcome": "reject",');
  });

  test("does not confirm a blinded record, or call it tampered", async () => {
    const stdout = expect.stringMatching(/^Blinded/);
    expect(await run(records.blinded)).toMatchObject({ code: 1, stdout });
  });

  test("says when a file is no record", async () => {
    expect((await run(document)).stderr).toContain("This is not a process record");
    expect(await run({ ...records.agreed, assignments: undefined })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("assignments is missing"),
    });
  });
});
