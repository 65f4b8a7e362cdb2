import fc from "fast-check";
import { expect, test } from "vitest";
import type { Process } from "../../src/engine/process.js";
import { Refusal } from "../../src/engine/refusal.js";
import { type Run, type RunCommand, type Stage, startRun, stepRun } from "../../src/engine/run.js";

const HOUR = 3_600_000;
const protocol = { id: "rpt_1", contentHash: "sha256:0" };
const processOf = (id: string, change = {}) =>
  ({ id, protocol, status: "running", inconclusiveReason: null, ...change }) as Process;

const stageOf = (review: boolean, index: number): Stage =>
  review
    ? { key: `s${index}`, kind: "review", review_protocol_id: protocol.id }
    : { key: `s${index}`, kind: "external", timeout_hours: 1 };

const begin = (...reviews: boolean[]) =>
  startRun(
    { id: "vrn_1", subjectId: "sub_1", contract: { id: "vct_1", stages: reviews.map(stageOf) } },
    0,
  );

/** Starts the process that a review stage is waiting for, as the server does. */
function open(run: Run, now: number): Run {
  const stage = run.stages.at(-1)!;
  if (stage.kind !== "review" || stage.review) return run;
  return stepRun(run, { type: "review_started", process: processOf(stage.key) }, now);
}

const finished = (id: string, outcome: string | null): RunCommand => ({
  type: "review_finished",
  process: processOf(id, { status: "finished", outcome }),
});

test.each([
  ["accept", "verified", null],
  ["reject", "refuted", null],
  ["unresolved", "inconclusive", "unresolved"],
])("%s is %s", (outcome, result, reason) => {
  const run = stepRun(open(begin(true), 0), finished("s0", outcome), 1);
  expect(run).toMatchObject({ status: "finished", result, stages: [{ result, reason }] });
});

test("an earlier stage's process, told again, does not decide a later stage", () => {
  const second = open(stepRun(open(begin(true, true), 0), finished("s0", "accept"), 1), 1);
  expect(stepRun(second, finished("s0", "accept"), 2)).toBe(second);
});

test("whatever arrives, finished stages stay, and only verified ones are passed", () => {
  const key = fc.constantFrom("s0", "s1", "s2");
  const command = fc.oneof(
    {
      weight: 1,
      arbitrary: fc.constantFrom<RunCommand>(
        { type: "tick" },
        { type: "cancel", reason: "cancelled" },
      ),
    },
    {
      weight: 5,
      arbitrary: fc
        .tuple(key, fc.constantFrom("accept", "accept", "reject"))
        .map((sent) => finished(...sent)),
    },
    {
      weight: 5,
      arbitrary: fc
        .tuple(key, fc.constantFrom("verified", "verified", "refuted" as const))
        .map(([stageKey, result]): RunCommand => ({
          type: "report",
          stageKey,
          result,
          evidence: null,
          reporterId: "usr_1",
        })),
    },
  );
  const plan = fc.array(fc.boolean(), { minLength: 1, maxLength: 3 });
  const script = fc.array(fc.tuple(command, fc.constantFrom(0, 1, 1, 1, HOUR)), { size: "medium" });

  const property = fc.property(plan, script, (reviews, steps) => {
    let now = 0;
    let run = open(begin(...reviews), now);
    for (const [sent, wait] of steps) {
      const settled = structuredClone(run.stages.filter(({ result }) => result));
      now += wait;
      try {
        run = open(stepRun(run, sent, now), now);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      expect(run.stages.slice(0, settled.length)).toEqual(settled);
      expect(run.stages.slice(0, -1).every(({ result }) => result === "verified")).toBe(true);
      expect(run.result).toBe(run.stages.at(-1)!.result);
      expect(run.result !== "verified" || run.stages.length === reviews.length).toBe(true);
      expect(
        run.stages.filter((stage) => stage.reporterId && stage.finishedAt! >= stage.deadline!),
      ).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
