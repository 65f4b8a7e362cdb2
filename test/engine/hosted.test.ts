import { expect, test } from "vitest";
import { MAX_CALLS_A_SEAT, waitBeforeCall } from "../../src/engine/hosted.js";
import { DEFAULT_MODELS, type ModelTable } from "../../src/engine/language/models.js";
import { type Command, queue, step } from "../../src/engine/step.js";
import { edit, escalate } from "./language/documents.js";

const URI = "tfp://artifacts/art_1";
const PANEL = "/nodes/0/reviewers";
const ACCEPT = {
  response: { verdict: "accept" },
  rationaleMd: "It holds.",
  citations: [{ resourceUri: URI, locator: "line 1" }],
  confidence: 0.9,
};
const UNCITED = { ...ACCEPT, citations: [] };

function start(changes: Record<string, unknown> = {}, models?: ModelTable) {
  const document = edit(escalate, changes);
  const protocol = { id: "rpt_1", title: "Escalate", contentHash: "", document };
  let made = 0;
  const run = {
    now: 0,
    process: queue({ id: "rpr_1", protocol, subject: {} as any, materialUris: [URI] }, 0),
    pending: () => run.process.assignments.filter(({ status }) => status === "pending"),
    send(command: Command) {
      const moment = { now: run.now, models, newAssignmentId: () => `ras_${made++}` };
      const result = step(run.process, command, moment);
      run.process = result.process;
      return result;
    },
    reply: (answer: typeof ACCEPT) =>
      run.send({ type: "reply", assignmentId: run.pending()[0]!.id, answer }),
  };
  run.send({ type: "tick" });
  return run;
}

test("a panel is issued round-robin, with every default resolved", () => {
  const opus = { model: "claude-opus-5-5", config: { effort: "high", max_tokens: 16_000 } };
  const sonnet = { model: "claude-sonnet-5-5", config: { effort: "high", max_tokens: 8000 } };
  expect(start().pending()).toMatchObject([{ agent: opus }, { agent: sonnet }, { agent: opus }]);
});

test("a model with no effort levels is given none", () => {
  const run = start({ [`${PANEL}/allowed/1/model`]: "claude-haiku-4-5" });
  expect(run.pending()[1]!.agent!.config).toEqual({ max_tokens: 8000 });
});

test("a reply that fails the rubric is kept, counts for nothing and is issued again", () => {
  const run = start();
  const { assignment } = run.reply(UNCITED);
  expect(assignment).toMatchObject({ status: "invalid", judgment: { response: ACCEPT.response } });
  expect(run.pending().map(({ seat }) => seat)).toEqual([1, 2, 0]);

  for (let seat = 0; seat < 3; seat++) run.reply(ACCEPT);
  expect(run.process.outcome).toBe("accept");
  expect(run.process.nodes[1]!.reduction!.inputs).toEqual(["ras_1", "ras_2", "ras_3"]);
});

test("reviewers who are not independent go in turn, and each reads those before", () => {
  const run = start({ [`${PANEL}/independent`]: false });
  for (const answer of [ACCEPT, UNCITED, ACCEPT]) {
    expect(run.pending()).toHaveLength(1);
    run.reply(answer);
  }
  expect(run.pending()[0]!.context.peer_assignment_ids).toEqual(["ras_0", "ras_2"]);
  expect(new Set(run.process.assignments.map((a) => a.independenceGroup)).size).toBe(1);
});

test("a model that is no longer supported is passed over, and with none left the node fails", () => {
  const { "claude-opus-5-5": _opus, ...withoutOpus } = DEFAULT_MODELS;
  const issued = start({}, withoutOpus).pending();
  expect(issued.map(({ agent }) => agent!.model)).toEqual(Array(3).fill("claude-sonnet-5-5"));
  expect(start({}, {}).process.inconclusiveReason).toBe("reviewers_unavailable");
});

test("a reply at the deadline is too late", () => {
  const run = start();
  run.now = 72 * 3_600_000;
  expect(run.reply(ACCEPT).refusal).toBeDefined();
  expect(run.process.inconclusiveReason).toBe("reviewers_unavailable");
});

test.each([1, 2, Infinity])("a seat gets 100 calls, with one in %d replying badly", (every) => {
  const run = start({ [`${PANEL}/count`]: 1 });
  let calls = 0;
  while (run.pending()[0]) {
    if (!run.send({ type: "call", assignmentId: run.pending()[0]!.id }).assignment) break;
    if (++calls % every === 0) run.reply(UNCITED);
  }
  expect(calls).toBe(MAX_CALLS_A_SEAT);
  expect(run.process.inconclusiveReason).toBe("reviewers_unavailable");
});

test.each([0.5, 72, 8760])("retries last until a deadline %d hours away", (hours) => {
  const run = start({ [`${PANEL}/count`]: 1, "/policy/assignment_timeout_hours": hours });
  const waits = [];
  while (run.pending()[0]) {
    waits.push(waitBeforeCall(run.process, run.pending()[0]!));
    run.now += waits.at(-1)!;
    if (run.send({ type: "call", assignmentId: run.pending()[0]!.id }).assignment)
      run.reply(UNCITED);
  }
  expect(waits.slice(0, 5)).toEqual([0, 0, 2000, 4000, 8000]);
  expect(waits.length).toBeLessThan(MAX_CALLS_A_SEAT);
  expect(run.now).toBeGreaterThanOrEqual(hours * 3_600_000);
});
