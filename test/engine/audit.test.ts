import fc from "fast-check";
import { expect, test } from "vitest";
import { audit } from "../../src/engine/audit.js";
import { contentHash } from "../../src/engine/hash.js";
import { isOpen, type Process } from "../../src/engine/process.js";
import { recordShape } from "../../src/engine/record-shape.js";
import { processRecord } from "../../src/engine/record.js";
import { MATERIAL_URI, standIn } from "../../src/engine/stand-in.js";
import { type Command, queue, step } from "../../src/engine/step.js";
import { viewProcess } from "../../src/engine/visibility.js";
import { escalate } from "./language/documents.js";

const HOUR = 3_600_000;

const move = fc.record({
  kind: fc.oneof(
    { weight: 30, arbitrary: fc.constant("answer") },
    { weight: 5, arbitrary: fc.constantFrom("decline", "lapse", "cancel", "timeout") },
  ),
  verdict: fc.constantFrom("accept", "accept", "accept", "reject", "not in the rubric"),
  score: fc.integer({ min: 0, max: 5 }),
});

function commandOf(process: Process, { kind, verdict, score }: any): Command {
  const open = process.assignments.find(isOpen);
  if (kind === "cancel") return { type: "cancel", reason: "cancelled" };
  if (kind === "lapse" || kind === "timeout") return { type: "tick" };
  if (!open) {
    const id = `usr_${process.assignments.length}`;
    const claimant = { id, pools: ["campaign"], liveClaims: 0, maxLiveClaims: 1 };
    return { type: "claim", nodeId: "expert", claimant };
  }
  const assignmentId = open.id;
  const citations = [{ resourceUri: MATERIAL_URI, quote: "So." }];
  const reasons = { rationaleMd: "So.", citations, confidence: 1 };
  if (open.agent)
    return { type: "reply", assignmentId, answer: { ...reasons, response: { verdict } } };
  if (kind === "decline") return { type: "decline", assignmentId, reason: null };
  return { type: "respond", assignmentId, answer: { ...reasons, response: { score } } };
}

test("no record that the engine makes is called a mismatch", () => {
  const seed = standIn(escalate);
  seed.protocol.contentHash = contentHash(escalate);
  const endings = new Set();

  const property = fc.property(
    fc.array(move, { minLength: 10, maxLength: 12 }),
    fc.boolean(),
    (moves, operator) => {
      let [count, now] = [0, 1];
      const apply = (before: Process, command: Command) =>
        step(before, command, { now, newAssignmentId: () => `ras_${++count}` }).process;
      let process = apply(queue(seed, now), { type: "tick" });
      for (const next of moves) {
        now += next.kind === "timeout" ? 72 * HOUR : next.kind === "lapse" ? 2 * HOUR : 1;
        process = apply(process, commandOf(process, next));
        const view = viewProcess(process, { id: "submitter", operator, pools: [] }, [])!;
        const verdict = process.status === "finished" ? "confirmed" : "unfinished";
        expect(audit(recordShape.parse(processRecord(view)))).toEqual({ verdict });
        if (process.status === "finished")
          return void endings.add(process.outcome ?? process.inconclusiveReason);
      }
    },
  );
  fc.assert(property, { seed: 20_270_102, numRuns: 80 });
  expect(endings).toEqual(new Set(["accept", "reject", "cancelled", "reviewers_unavailable"]));
});
