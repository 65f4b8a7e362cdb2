import { expect, test } from "vitest";
import { EngineDriver, loadEngine } from "./engine-driver.js";
import { simulate, Tally } from "./simulate.js";

const engine = await loadEngine((name) => import(/* @vite-ignore */ `../../src/engine/${name}.ts`));

async function run(seeds: number, changes = {}) {
  const driver = new EngineDriver({ ...engine, ...changes });
  const tally = new Tally();
  for (let seed = 0; seed < seeds; seed++) await simulate(seed, driver, tally);
  return tally;
}

test("random histories keep every invariant, and reach every ending and refusal", async () => {
  const reached = `
    claim respond decline release call wait membership disable cancel withdraw
    accept reject unresolved reviewers_unavailable cancelled subject_withdrawn
    NOT_FOUND NOT_ELIGIBLE CONFLICT_OF_INTEREST NO_SEAT_OPEN ALREADY_REVIEWED HOLD_EXPIRED
    ALREADY_SETTLED INVALID_RESPONSE`;
  const tally = await run(1000);
  expect(reached.match(/\w+/g)!.filter((name) => !tally.has(name))).toEqual([]);
});

/** The engine is shown a process with its assignments disguised, so it rules on the wrong facts. */
const misreading = (disguise) => ({
  step(process, command, moment) {
    if (command.type !== "claim") return engine.step(process, command, moment);
    const seen = process.assignments.map((held) => ({ ...held, ...disguise(held) }));
    const result = engine.step({ ...process, assignments: seen }, command, moment);
    const assignments = result.process.assignments.map((held, index) =>
      held === seen[index] ? process.assignments[index] : held,
    );
    // Only a wrong grant is kept, so that each bug breaks one promise.
    const granted = assignments.length > seen.length && (engine.wakeAt(process) ?? 0) > moment.now;
    return granted
      ? { ...result, process: { ...result.process, assignments } }
      : engine.step(process, command, moment);
  },
});

const misstepping = (change) => ({
  step: (process, command, moment) => {
    const sent = { process, command, moment, ...change(process, command, moment) };
    return engine.step(sent.process, sent.command, sent.moment);
  },
});

const spoiling = (change) => ({
  step(before, command, moment) {
    const result = engine.step(before, command, moment);
    return { ...result, process: { ...result.process, ...change(result.process, command) } };
  },
});

test.each([
  [
    "holds fill no seat",
    "Over-filled",
    misreading(
      ({ status, reviewerId }) => reviewerId && status === "accepted" && { status: "declined" },
    ),
  ],
  [
    "a decline is forgotten",
    "Sat twice",
    misreading(({ status }) => status === "declined" && { status: "expired" }),
  ],
  [
    "the submitter may sit",
    "Sat against a conflict",
    {
      step({ subject, ...process }, ...rest) {
        const anonymous = { ...subject, submitterId: "nobody" };
        const result = engine.step({ ...process, subject: anonymous }, ...rest);
        return { ...result, process: { ...result.process, subject } };
      },
    },
  ],
  [
    "a second response replaces the first",
    "A settled thing changed",
    spoiling(({ assignments }, { type, assignmentId, answer }) => ({
      assignments: assignments.map((held) =>
        type === "respond" && held.id === assignmentId && held.judgment
          ? { ...held, judgment: { ...held.judgment, response: answer.response } }
          : held,
      ),
    })),
  ],
  [
    "no timer is set for a deadline",
    "Did not end",
    { wakeAt: (process) => engine.wakeAt({ ...process, nodes: [] }) },
  ],
  [
    "an expiry comes a millisecond late",
    "(Differs from the model|Did not end)",
    misstepping((process, _, moment) =>
      engine.wakeAt(process) === moment.now ? { moment: { ...moment, now: moment.now - 1 } } : {},
    ),
  ],
  [
    "removal leaves a hold",
    "Differs from the model",
    misstepping((_, { type }) => (type === "recheck" ? { command: { type: "tick" } } : {})),
  ],
  [
    "an unresolved process is accepted",
    "Differs from the model",
    spoiling(({ outcome }) => outcome === "unresolved" && { outcome: "accept" }),
  ],
  [
    "a reopened seat is not announced",
    "Differs from the model",
    {
      step(...sent) {
        const result = engine.step(...sent);
        return { ...result, events: result.events.filter(({ change }) => change !== "reopened") };
      },
    },
  ],
  [
    "the record loses an assignment",
    "A replay differs",
    {
      processRecord: (view) =>
        engine.processRecord({ ...view, assignments: view.assignments.slice(1) }),
    },
  ],
  [
    "judgments show before their node completes",
    "Leaked",
    {
      viewProcess(process, ...rest) {
        const view = engine.viewProcess(process, ...rest);
        return view && { ...view, assignments: process.assignments };
      },
    },
  ],
  [
    "a second process does not blind",
    "Leaked",
    { blindingOf: (processes, viewer) => engine.blindingOf(processes.slice(0, 1), viewer) },
  ],
  [
    "a bundle ignores what is hidden",
    "Leaked",
    {
      viewPriorWork: (process, assignment, node) =>
        engine.viewPriorWork(process, assignment, {
          ...node,
          visibility: { ...node.visibility, hidden: [] },
        }),
    },
  ],
])("a planted bug is caught: %s", async (_, invariant, changes) => {
  const report = `^Seed (\\d+) failed\\. ${invariant}.*\\nReplay it with: npm run simulate -- 1 \\1\\n`;
  await expect(run(1000, changes)).rejects.toThrow(new RegExp(report));
});
