import fc from "fast-check";
import { assert, expect, test } from "vitest";
import { admissionOf, admits } from "../../src/engine/eligibility.js";
import type { ProtocolDocument } from "../../src/engine/language/document.js";
import { validateProtocol } from "../../src/engine/language/validate.js";
import { isOpen, type Process, wakeAt } from "../../src/engine/process.js";
import { openCountOf, runningHumanNodes } from "../../src/engine/seats.js";
import { type Command, queue, step } from "../../src/engine/step.js";
import { HOUR } from "../support/clock.js";
import { documentOf, escalation, panel, reviewNode, vote } from "../support/documents.js";
import { world } from "./language/documents.js";

const subject = {
  id: "sub",
  kind: "submission",
  title: "",
  submitterId: "submitter",
  organizationId: null,
  campaignId: "campaign",
  problemId: null,
  priority: 0,
  public: false,
} as const;
const claimant = (id: string) => ({
  id,
  pools: [id, "campaign"],
  liveClaims: 0,
  maxLiveClaims: 25,
});
const answer = (verdict: string) => ({ response: { verdict }, rationaleMd: "Because." });

class Run {
  now = 0;
  process: Process;

  constructor(document: ProtocolDocument, distinctReviewers = false) {
    assert.deepEqual(validateProtocol(document, world), []);
    const protocol = { id: "rpt", title: "", contentHash: "", document };
    this.process = queue({ id: "rpr", protocol, subject, materialUris: [], distinctReviewers }, 0);
    this.send({ type: "tick" });
  }

  send(command: Command) {
    const newAssignmentId = () => `ras_${this.process.assignments.length}`;
    const result = step(this.process, command, { now: this.now, newAssignmentId });
    this.process = result.process;
    return result;
  }

  review(nodeId: string, ...verdicts: string[]) {
    for (const verdict of verdicts) {
      const { assignment } = this.send({
        type: "claim",
        nodeId,
        claimant: claimant(`user_${this.process.assignments.length}`),
      });
      this.send({ type: "respond", assignmentId: assignment!.id, answer: answer(verdict) });
    }
    return this;
  }

  get statuses() {
    return Object.fromEntries(this.process.nodes.map(({ nodeId, status }) => [nodeId, status]));
  }
}

const when = (node: string, outcome: string) => ({ "/when": { node, outcome } });

test("a reducer waits for every seat, even when the rest cannot change it", () => {
  const run = new Run(documentOf(reviewNode("review", 3), vote("decision", "review", 2))).review(
    "review",
    "accept",
    "accept",
  );
  expect(run.statuses).toEqual({ review: "running", decision: "waiting" });
  expect(run.review("review", "reject").process.outcome).toBe("accept");
});

test.each(["as written", "reversed"])(
  "nodes %s run in the order of their dependencies",
  (order) => {
    const document = escalation();
    if (order === "reversed") document.nodes.reverse();
    const agreed = new Run(document).review("review", "reject", "reject");
    expect(agreed.statuses).toMatchObject({
      expert: "skipped",
      call: "skipped",
      decision: "completed",
    });
    expect(agreed.process.outcome).toBe("reject");

    const split = new Run(document).review("review", "accept", "reject");
    expect(split.statuses).toMatchObject({ expert: "running", decision: "waiting" });
    expect(split.review("expert", "accept").process.outcome).toBe("accept");
  },
);

test("a when on a skipped node skips, and a skipped output is unresolved", () => {
  const document = documentOf(
    reviewNode("a"),
    vote("a_vote", "a"),
    reviewNode("b", 1, when("a_vote", "accept")),
    vote("b_vote", "b"),
    reviewNode("c", 1, when("b_vote", "unresolved")),
    vote("c_vote", "c"),
  );
  const run = new Run(document).review("a", "reject");
  expect(run.statuses).toMatchObject({ b: "skipped", c: "skipped", c_vote: "skipped" });
  expect(run.process).toMatchObject({ status: "finished", outcome: "unresolved" });
});

test("a review whose prior node was skipped still runs", () => {
  const document = documentOf(
    reviewNode("a"),
    vote("a_vote", "a"),
    reviewNode("b", 1, when("a_vote", "accept")),
    reviewNode("c", 1, { "/visibility": { prior_nodes: ["b"] } }),
    vote("c_vote", "c"),
  );
  expect(new Run(document).review("a", "reject").statuses).toMatchObject({
    b: "skipped",
    c: "running",
  });
});

test("a node that is conditional on the output holds the process open, and can fail it", () => {
  const { nodes, ...rest } = panel(1);
  const document = {
    ...rest,
    nodes: [...nodes, reviewNode("audit", 1, when("decision", "accept"))],
  };
  const run = new Run(document).review("review", "accept");
  expect(run.process).toMatchObject({ status: "running", outcome: null });
  run.now = 72 * HOUR;
  expect(run.send({ type: "tick" }).process).toMatchObject({
    outcome: null,
    inconclusiveReason: "reviewers_unavailable",
  });
});

test("no sequence of commands breaks the rules of seats", () => {
  const user = fc.constantFrom("a", "b", "c", "submitter");
  const assignmentId = fc.nat(4).map((n) => `ras_${n}`);
  const command = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({
        type: fc.constant("claim"),
        nodeId: fc.constantFrom("review", "expert"),
        claimant: user.map(claimant),
      }),
    },
    {
      weight: 4,
      arbitrary: fc.record({
        type: fc.constant("respond"),
        assignmentId,
        answer: fc.constantFrom("accept", "reject", "?").map(answer),
      }),
    },
    fc.record({
      type: fc.constantFrom("decline", "release", "tick"),
      assignmentId,
      reason: fc.constant(null),
    }),
  );
  const wait = fc.oneof(
    { weight: 12, arbitrary: fc.constant(0) },
    fc.constantFrom(HOUR, 2 * HOUR, 35 * HOUR),
  );
  const endings = new Set<unknown>();

  fc.assert(
    fc.property(
      fc.array(fc.tuple(command, wait), { minLength: 60, maxLength: 100 }),
      fc.boolean(),
      (commands, distinct) => {
        const run = new Run(escalation(), distinct);
        for (const [sent, ms] of commands) {
          run.now += ms;
          check(run, sent as Command);
        }
        endings.add(run.process.outcome ?? run.process.inconclusiveReason);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
  expect([...endings]).toEqual(
    expect.arrayContaining(["accept", "reject", "reviewers_unavailable"]),
  );
});

function check(run: Run, command: Command) {
  const before = run.send({ type: "tick" }).process;
  const snapshot = JSON.stringify(before);
  const { process, refusal, events } = run.send(command);

  expect(JSON.stringify(before)).toBe(snapshot);
  const changed = process !== before || events.length > 0;
  expect(changed && (refusal !== undefined || before.status === "finished")).toBe(false);
  expect(
    before.assignments.every((old) => isOpen(old) || process.assignments[old.number] === old),
  ).toBe(true);
  expect(
    process.status === "finished" ? wakeAt(process) === null : wakeAt(process)! > run.now,
  ).toBe(true);
  expect(runningHumanNodes(process).every((node) => openCountOf(process, node) >= 0)).toBe(true);

  const seated = process.assignments
    .filter((a) => isOpen(a) || a.status === "completed")
    .map((a) => (process.distinctReviewers ? a.reviewerId : `${a.reviewerId} ${a.nodeId}`));
  expect(new Set(seated).size).toBe(seated.length);
  if (command.type !== "claim") return;
  const offered = runningHumanNodes(before).some(
    (node) =>
      node.id === command.nodeId &&
      openCountOf(before, node) > 0 &&
      admits(admissionOf(before, node), command.claimant),
  );
  expect(process.assignments.length - before.assignments.length).toBe(offered ? 1 : 0);
}
