import { describe, expect, test } from "vitest";
import { ProcessEventsDocument } from "../../src/client/generated/graphql.js";
import { single } from "../engine/language/documents.js";
import { DAY, HOUR } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import {
  ACCEPT,
  claim,
  codesOf,
  newCampaign,
  newUser,
  ok,
  publish,
  REJECT,
  review,
  unique,
} from "../support/scenes.js";

const app = useDeployment({ instances: 2 });
const { operator } = app;

const EVIDENCE = { tests: 12, log: "all passed" };
const external = (key = "ci", timeoutHours = 1) => ({
  key,
  kind: "EXTERNAL" as const,
  timeoutHours,
});
const seeing = (visibility: object) => ({
  ...single,
  nodes: single.nodes.map((node) => (node.type === "review" ? { ...node, visibility } : node)),
});

/** Starts a run. A stage given as a key alone is a review under the campaign's protocol. */
async function newRun(plan: (string | object)[], options: Parameters<typeof newCampaign>[1] = {}) {
  const scene = await newCampaign(app, options);
  const stages: any[] = plan.map((key) =>
    typeof key === "string" ? { key, kind: "REVIEW", protocol: scene.protocol } : key,
  );
  const { contract } = await ok(
    operator.publishVerifierContract({ input: { slug: unique("contract"), stages } }),
  );
  const subjectId = (await scene.submit()).id;
  const { run } = await ok(operator.startVerification({ contractId: contract.id, subjectId }));
  const read = async (viewer = operator) => (await viewer.verificationRun({ id: run.id }))!;
  const report = (stageKey = "ci", result: any = "VERIFIED", evidence: unknown = EVIDENCE) =>
    operator.reportStageResult({ runId: run.id, stageKey, result, evidence });
  const processId = async () => (await read()).stages.at(-1)!.process!.id;
  return { ...scene, contractId: contract.id, subjectId, run, read, report, processId };
}

describe("contracts", () => {
  const send = (stages: any[], slug = unique("contract")) =>
    operator.publishVerifierContract({ input: { slug, stages } });

  test("a contract pins the protocol that a slug named, and the same stages are the same contract", async () => {
    const slug = unique("both");
    const first = await ok(operator.publishProtocol({ input: { slug, document: single } }));
    const stages = [
      { key: "ci", kind: "EXTERNAL" },
      { key: "peer", kind: "REVIEW", protocol: slug },
    ];
    const { contract } = await ok(send(stages, slug));
    expect((await ok(send(stages, slug))).contract.id).toBe(contract.id);

    await ok(operator.publishProtocol({ input: { slug, document: seeing({}) } }));
    const next = (await ok(send(stages, slug))).contract;
    expect((await operator.verifierContract({ id: contract.id }))?.stages).toMatchObject([
      { timeoutHours: 72 },
      { protocol: { id: first.protocol.id } },
    ]);
    expect((await operator.verifierContracts({ slug })).nodes).toEqual([
      next,
      { ...contract, current: false },
    ]);
  });

  test("a slug names the contract that was published last, so an earlier one can come back", async () => {
    const slug = unique("contract");
    const { contract } = await ok(send([external("first")], slug));
    await ok(send([external("second")], slug));
    await ok(send([external("first")], slug));
    expect(await operator.verifierContract({ id: slug })).toEqual(contract);
    const subjectId = (await (await newCampaign(app)).submit()).id;
    const { run } = await ok(operator.startVerification({ contractId: slug, subjectId }));
    expect(run.contract.id).toBe(contract.id);
  });

  test.each([
    [[], "INVALID_INPUT", "/stages"],
    [[external(), external()], "INVALID_INPUT", "/stages/1/key"],
    [[external("ci", 0)], "INVALID_INPUT", "/stages/0/timeoutHours"],
    [[{ ...external(), protocol: "any" }], "INVALID_INPUT", "/stages/0/protocol"],
    [[{ key: "peer", kind: "REVIEW" }], "INVALID_INPUT", "/stages/0/protocol"],
    [[{ key: "peer", kind: "REVIEW", protocol: "none" }], "NOT_FOUND", "/stages/0/protocol"],
  ])("%j is refused", async (stages, code, path) => {
    expect((await send(stages)).userErrors).toMatchObject([{ code, path }]);
  });
});

describe("review stages", () => {
  test.each([
    [ACCEPT, "VERIFIED"],
    [REJECT, "REFUTED"],
  ])("seats open after the stage before, and %j is %s", async (answer, result) => {
    const { run, reviewers, report, read, protocol } = await newRun([external(), "peer"]);
    expect(run.stages).toMatchObject([{ key: "ci", status: "RUNNING", process: null }]);
    expect((await reviewers[0].openSeats()).nodes).toEqual([]);

    const { process, mechanism } = (await ok(report())).run.stages[1]!;
    expect(process?.invokedBy).toEqual({ verification_run_id: run.id, stage_key: "peer" });
    expect(mechanism).toEqual({
      review: {
        review_process_id: process!.id,
        review_protocol_id: protocol,
        protocol_hash: (await operator.reviewProtocol({ protocol }))!.contentHash,
      },
    });
    await review(reviewers[0], process!.id, answer);
    expect(await read()).toMatchObject({
      status: "FINISHED",
      result,
      stages: [{ result: "VERIFIED", evidence: EVIDENCE }, { result }],
    });
  });

  test("a review that nobody takes is inconclusive, and later stages are never reached", async () => {
    const { read } = await newRun(["peer", external()]);
    app.clock.setSilently(app.clock.now() + 30 * DAY);
    expect(await read()).toMatchObject({
      result: "INCONCLUSIVE",
      stages: [{ reason: "REVIEWERS_UNAVAILABLE" }],
    });
  });

  test("a protocol that was yanked before its stage is inconclusive", async () => {
    const { protocol, report } = await newRun([external(), "peer"]);
    await ok(operator.yankProtocol({ protocol }));
    expect((await ok(report())).run).toMatchObject({
      result: "INCONCLUSIVE",
      stages: [
        {},
        { reason: "PROTOCOL_UNUSABLE", detail: "The protocol was yanked.", process: null },
      ],
    });
  });

  const citing = single.nodes.map((node: any) =>
    node.rubric ? { ...node, rubric: { ...node.rubric, citations: { min_items: 1 } } } : node,
  );
  test.each([
    ["a triage protocol", { purpose: "triage" }, "PROTOCOL_UNUSABLE"],
    ["a subject with nothing to cite", { nodes: citing }, "SUBJECT_UNFIT"],
  ])("%s is inconclusive", async (_, change, reason) => {
    const protocol = await publish(app, { ...single, ...change });
    const { run } = await newRun([{ key: "peer", kind: "REVIEW", protocol }]);
    expect(run).toMatchObject({ result: "INCONCLUSIVE", stages: [{ reason, process: null }] });
  });
});

describe("external stages", () => {
  test("a report can be repeated, and not changed or sent out of turn", async () => {
    const { report, submitter, run } = await newRun([external(), "peer", external("late")]);
    expect(await codesOf(report("late"))).toEqual(["INVALID_INPUT"]);
    expect(await codesOf(report("none"))).toEqual(["NOT_FOUND"]);
    await expect(
      submitter.reportStageResult({ runId: run.id, stageKey: "ci", result: "VERIFIED" }),
    ).rejects.toMatchObject({ code: "FORBIDDEN" });

    const reports = await Promise.all([ok(report()), ok(report()), ok(report())]);
    expect(new Set(reports.map((reply) => reply.run.stages[1]!.process!.id)).size).toBe(1);
    expect(await codesOf(report("ci", "REFUTED"))).toEqual(["ALREADY_SETTLED"]);
    expect(await codesOf(report("ci", "VERIFIED", {}))).toEqual(["ALREADY_SETTLED"]);
    expect(await codesOf(report("peer"))).toEqual(["INVALID_INPUT"]);
  });

  test("a timeout takes effect at its instant, before any timer fires", async () => {
    const { run, read, report, contractId } = await newRun([external()]);
    const deadline = run.stages[0]!.deadline!;
    expect(Date.parse(deadline)).toBe(app.clock.now() + HOUR);
    app.clock.setSilently(Date.parse(deadline) - 1);
    expect((await read()).status).toBe("RUNNING");

    app.clock.setSilently(deadline);
    expect((await report()).userErrors).toMatchObject([{ message: 'Stage "ci" has timed out.' }]);
    expect(
      (await operator.verificationRuns({ contractId, result: "INCONCLUSIVE" })).nodes,
    ).toMatchObject([{ finishedAt: deadline, stages: [{ reason: "TIMED_OUT" }] }]);
  });
});

describe("starting and ending", () => {
  test("an idempotency key gives the first run", async () => {
    const { contractId, subjectId } = await newRun([external()]);
    const input = { contractId, subjectId, idempotencyKey: unique("key") };
    const [first, second] = await Promise.all([
      ok(operator.startVerification(input)),
      ok(operator.startVerification(input)),
    ]);
    expect(second.run.id).toBe(first.run.id);
    expect(await codesOf(operator.startVerification({ ...input, subjectId: "sub_other" }))).toEqual(
      ["DUPLICATE"],
    );
  });

  test("only a submission is verified", async () => {
    const { contractId, submit } = await newRun([external()]);
    const { id: subjectId } = await submit({ kind: "PROBLEM_PROPOSAL" });
    expect(await codesOf(operator.startVerification({ contractId, subjectId }))).toEqual([
      "INVALID_INPUT",
    ]);
  });

  test.each([[external()], ["peer"]])(
    "at stage %j the subject is frozen, and withdrawing it ends the run",
    async (stage) => {
      const { submitter, subjectId, contractId, read } = await newRun([stage]);
      expect(
        await codesOf(submitter.updateSubject({ input: { subjectId, title: "Another" } })),
      ).toEqual(["ALREADY_SETTLED"]);
      await ok(submitter.withdrawSubject({ subjectId }));
      expect(await read()).toMatchObject({
        result: "INCONCLUSIVE",
        stages: [{ reason: "SUBJECT_WITHDRAWN" }],
      });
      expect(await codesOf(operator.startVerification({ contractId, subjectId }))).toEqual([
        "INVALID_INPUT",
      ]);
    },
  );

  test("a withdrawal that races a report leaves no review running", async () => {
    const { submitter, subjectId, report, read } = await newRun([external(), "peer"]);
    await Promise.all([report(), ok(app.on(1, submitter).withdrawSubject({ subjectId }))]);
    expect((await read()).stages.at(-1)?.reason).toBe("SUBJECT_WITHDRAWN");
    expect((await operator.reviewProcesses({ subjectId, status: "RUNNING" })).nodes).toEqual([]);
  });

  test("cancelling a run cancels its review", async () => {
    const { run } = await newRun(["peer"]);
    expect((await ok(operator.cancelVerification({ runId: run.id }))).run).toMatchObject({
      result: "INCONCLUSIVE",
      stages: [{ reason: "CANCELLED", process: { status: "FINISHED" } }],
    });
  });
});

describe("who sees what", () => {
  test("a run is seen by the same people as its processes", async () => {
    const { read, submitter, reviewers, run } = await newRun(["peer"]);
    const stranger = await newUser(app);
    for (const viewer of [submitter, reviewers[0]]) expect((await read(viewer)).id).toBe(run.id);
    for (const viewer of [stranger, app.anonymous]) expect(await read(viewer)).toBeNull();
    expect((await submitter.verificationRuns()).nodes).toMatchObject([{ id: run.id }]);
    expect((await stranger.verificationRuns({ subjectId: run.subject.id })).nodes).toEqual([]);
  });

  test.each([true, false])(
    "with stage_evidence %s, the bundle and the run agree",
    async (granted) => {
      const document = seeing({ stage_evidence: granted });
      const {
        reviewers: [reviewer],
        report,
        read,
        processId,
      } = await newRun([external(), "peer"], { document });
      await ok(report());
      const { id: assignmentId, bundle } = await claim(reviewer, await processId());
      expect(bundle?.stageEvidence).toEqual(
        granted ? [{ key: "ci", kind: "external", result: "verified", evidence: EVIDENCE }] : null,
      );
      const shown = granted
        ? { result: "VERIFIED", evidence: EVIDENCE }
        : { result: null, evidence: null };
      expect(await read(reviewer)).toMatchObject({ blinded: true, stages: [shown, {}] });

      await ok(reviewer.respondToAssignment({ input: { assignmentId, ...ACCEPT } }));
      expect(await read(reviewer)).toMatchObject({
        blinded: false,
        stages: [{ evidence: EVIDENCE }, {}],
      });
    },
  );

  test("a review that is yet to start already blinds", async () => {
    const document = seeing({ hidden: ["submitter_identity"] });
    const { report, read } = await newRun([external(), external("slow"), "peer"], {
      document,
      isPublic: true,
    });
    await ok(report());
    expect(await read(app.anonymous)).toMatchObject({
      subject: { submitter: null },
      stages: [{ evidence: null }, {}],
    });
  });

  test("another run on the subject is withheld, from filters too", async () => {
    const document = seeing({ stage_evidence: true });
    const {
      run,
      report,
      read,
      reviewers: [reviewer],
      contractId,
      subjectId,
    } = await newRun([external(), "peer"], { document, isPublic: true });
    await ok(report("ci", "REFUTED"));
    const refuted = async () =>
      (await reviewer.verificationRuns({ subjectId, result: "REFUTED" })).nodes;
    expect(await refuted()).toMatchObject([{ id: run.id }]);

    await ok(operator.startVerification({ contractId, subjectId }));
    expect(await read(reviewer)).toMatchObject({
      result: null,
      stages: [{ result: null, evidence: null }],
    });
    expect(JSON.stringify(await reviewer.runRecord({ id: run.id }))).not.toMatch(/refuted|passed/);
    expect(await refuted()).toEqual([]);
  });
});

test("a crash between a process finishing and its run resuming loses nothing", async () => {
  const { reviewers, processId, subjectId, campaign, read } = await newRun(["first", "second"]);
  const first = await processId();
  // From here on a run cannot be written, which leaves the database as a crash would.
  await app.inspect(({ pool }) =>
    pool.query(
      `CREATE TRIGGER crash BEFORE UPDATE ON "VerificationRun" EXECUTE FUNCTION refuse_change('Crashed')`,
    ),
  );
  await review(reviewers[0], first);
  expect((await operator.reviewProcesses({ subjectId })).nodes).toMatchObject([
    { id: first, outcome: "ACCEPT" },
  ]);
  const after = await operator.eventCursor();
  await app.inspect(({ pool }) => pool.query(`DROP TRIGGER crash ON "VerificationRun"`));

  // Nothing reads the run, so only the task can resume it.
  const events = await operator.subscribe(ProcessEventsDocument, { campaign, after });
  app.clock.advance(HOUR);
  const { kind, process } = await events.next();
  expect(kind).toBe("STARTED");
  await review(reviewers[0], process.id);
  expect(await read()).toMatchObject({
    result: "VERIFIED",
    stages: [{ process: { id: first } }, { process: { id: process.id } }],
  });
  expect((await operator.reviewProcesses({ subjectId })).nodes).toHaveLength(2);
});
