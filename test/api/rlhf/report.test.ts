import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../../support/clock.js";
import { useDeployment } from "../../support/deployment.js";
import { draft, newProgram, unverified, verdict } from "../../support/rlhf.js";
import { ok } from "../../support/scenes.js";

const app = useDeployment();

const standings = ({
  criteria,
}: {
  criteria: { key: string; value: unknown; target: unknown; standing: string }[];
}) =>
  Object.fromEntries(
    criteria.map(({ key, value, target, standing }) => [key, [value, target, standing]]),
  );

test("every criterion stands beside its target, for the program, a period and each author", async () => {
  const { program, author, reader, join, submit, annotate, accept } = await newProgram(app, {
    secondAnnotatorRate: 1,
    timeZone: "Pacific/Honolulu",
  });
  const empty = await reader.rlhfReport({ program });
  expect(new Set(empty.criteria.map(({ standing }) => standing))).toEqual(
    new Set(["TOO_LITTLE_DATA", "NOT_MEASURABLE"]),
  );
  expect(empty).toMatchObject({
    secondAnnotatorShare: null,
    goldAgreement: { kappa: null, n: 0, undefinedReason: expect.any(String) },
  });

  // It is 23:00 on Sunday there, so a rework is due as Thursday begins.
  await accept(draft({ ticket_closed_at: "2030-01-04T12:00:00Z" }));
  await accept(draft({ ticket_closed_at: "2030-01-02T12:00:00Z" }));
  const [prompt, slow, never] = [draft(), draft(), draft()];
  for (const sent of [prompt, slow, never]) {
    expect(await annotate((await submit(sent)).id, verdict("reject"))).toMatchObject({
      reworkDueAt: "2030-01-10T10:00:00.000Z",
    });
  }
  app.clock.set("2030-01-10T10:00:00Z");
  await accept({ ...prompt, prompt: "Reworked" });
  app.clock.advance(1);
  await accept({
    ...slow,
    rubric_score_preferred: 2,
    labels: { preference_explanation: "Neither works well" },
  });
  const colleague = await join("AUTHOR");
  await submit(draft({ ticket_closed_at: "2030-01-10T09:00:00Z" }), colleague);

  const report = await reader.rlhfReport({ program });
  expect(report).toMatchObject({
    counts: { inReview: 1, accepted: 4, rejected: 1, withdrawn: 0 },
    secondAnnotatorCompletedShare: 5 / 6,
    deliveries: { onTime: 1, late: 1, open: 1, overdue: 0 },
    closureUnknown: 3,
    reworks: { onTime: 1, late: 1, open: 1, overdue: 1 },
    annotatorAgreement: { kappa: 1, n: 10 },
  });
  expect(standings(report)).toEqual({
    delivery: [1 / 2, 1, "MISSED"],
    second_annotator_review: [1, 1, "MET"],
    first_pass_acceptance: [2 / 5, 0.9, "TOO_LITTLE_DATA"],
    inter_annotator_agreement: [null, 0.8, "TOO_LITTLE_DATA"],
    rework: [1 / 3, 1, "MISSED"],
    consent: [1, 1, "MET"],
    redaction: [1, 1, "MET"],
    pair_quality: [3 / 4, 1, "MISSED"],
    ownership: [null, null, "NOT_MEASURABLE"],
  });
  expect(await reader.rlhfReport({ program, to: "2030-01-06" })).toMatchObject({
    counts: { inReview: 0, accepted: 4 },
  });
  expect(await reader.rlhfReport({ program, from: "2030-01-07" })).toMatchObject({
    counts: { inReview: 1, accepted: 0 },
  });
  const { byAuthor, byDay } = await reader.rlhfReportParts({ program });
  expect(byDay.map(({ day }) => day)).toEqual(["2030-01-06", "2030-01-10"]);
  expect(
    Object.fromEntries(byAuthor!.map((part) => [part.author.id, part.figures.counts.accepted])),
  ).toEqual({ [author.id]: 4, [colleague.id]: 0 });
});

test("gold labels give the known κ, and the sample to label has no scores", async () => {
  const { program, author, reader, manager } = await newProgram(app, { kappaTarget: 0.4 });
  // Authors score 2 and 5 throughout, and the client's table is [[20, 5], [10, 15]].
  const results = await author.importRlhfRecords({
    program,
    drafts: Array.from({ length: 25 }, () => draft()),
  });
  const labels = results.map(({ record }, index) => ({
    recordId: record!.id,
    scoreRejected: index < 20 ? 2 : 5,
    scorePreferred: index < 10 ? 2 : 5,
  }));
  const sample = await reader.rlhfLabellingSample({ program, size: 3 });
  expect(sample).toMatchObject(
    Array(3).fill({ record_id: expect.any(String), prompt: draft().prompt }),
  );
  expect(JSON.stringify(sample)).not.toMatch(/score|preference/);

  await ok(
    manager.addGoldLabels({
      program,
      labels: labels.map((label) => ({ ...label, scoreRejected: 1 })),
    }),
  );
  await ok(manager.addGoldLabels({ program, labels }));
  const report = await reader.rlhfReport({ program });
  expect(report.goldAgreement).toMatchObject({
    kappa: 0.4,
    weightedKappa: 0.4,
    n: 50,
    kappaInterval: { low: expect.closeTo(0.1511, 4) },
  });
  expect(standings(report).inter_annotator_agreement).toEqual([0.4, 0.4, "MET"]);
  expect(await reader.rlhfLabellingSample({ program, size: 3 })).toEqual([]);
});

test("first-pass acceptance is judged on the draw, which required records are in too", async () => {
  const { program, author, reader } = await newProgram(app, { secondAnnotatorRate: 0.5 });
  // Those that fail are decided whether or not they are drawn, and those that pass only if not.
  const drafts = Array.from({ length: 300 }, (_, index) =>
    draft(index % 2 ? { preference: "tie" } : {}),
  );
  await author.importRlhfRecords({ program, drafts });
  const report = await reader.rlhfReport({ program });
  expect(report.firstPassAcceptance).toBeGreaterThan(0.1);
  expect(standings(report).first_pass_acceptance).toEqual([0, 0.9, "MISSED"]);
});

test("after any run of changes, the report equals a recount of the records", async () => {
  const { program, manager, send, annotate } = await newProgram(app);
  const all = async () => (await manager.rlhfRecords({ program, status: null })).nodes;
  const score = fc.integer({ min: 1, max: 5 });
  const step = fc.record({
    act: fc.constantFrom(
      "send",
      "send",
      "send",
      "accept",
      "accept",
      "reject",
      "revise",
      "client",
      "gold",
      "cancel",
      "withdraw",
    ),
    pick: fc.nat(19),
    low: score,
    high: score,
  });

  for (const [index, { act, pick, low, high }] of fc
    .sample(step, { seed: 7, numRuns: 120, unbiased: true })
    .entries()) {
    app.clock.advance(HOUR / 2);
    const records = await all();
    const record = records[pick % records.length];
    const sent = (pick % 2 ? draft : unverified)({
      source_ticket_id: act === "revise" && record?.ticketId ? record.ticketId : `ticket-${pick}`,
      prompt: `Try ${index}`,
      rubric_score_rejected: Math.min(low, high),
      rubric_score_preferred: Math.max(low, high),
      ticket_closed_at: pick % 3 ? new Date(app.clock.now() - low * DAY).toISOString() : null,
    });
    const recordId = record?.id ?? "";
    if (act === "send" || !record) await send(sent);
    else if (act === "revise") await manager.reviseRlhfRecord({ recordId, draft: sent });
    else if (act === "client") await manager.rejectRlhfRecord({ recordId, reason: "Vague" });
    else if (act === "gold")
      await ok(
        manager.addGoldLabels({
          program,
          labels: [{ recordId, scoreRejected: low, scorePreferred: high }],
        }),
      );
    else if (act === "withdraw")
      await ok(manager.withdrawConsent({ program, sourceTicketId: record.sourceTicketId }));
    else if (act === "cancel")
      await app.operator.cancelReview({ processId: record.reviewProcess?.id ?? "none" });
    else if (record.stalled) await ok(manager.restartRlhfReview({ recordId }));
    else await annotate(recordId, verdict(act, { score_rejected: low, score_preferred: high }));
    if (index % 10 < 9) continue;
    expect(await manager.rlhfReport({ program })).toMatchObject(recount(await all()));
  }
  expect(new Set((await all()).map(({ revision }) => revision)).size).toBeGreaterThan(1);
});

function recount(records: any[]) {
  const count = (matches: (record: any) => unknown) => records.filter(matches).length;
  const share = (part: (record: any) => unknown, whole: (record: any) => unknown) =>
    count(whole) ? count((record) => whole(record) && part(record)) / count(whole) : null;
  const inStatus = (status: string) => count((record) => record.status === status);
  const isCounted = (record: any) => record.status !== "WITHDRAWN" && record.secondAnnotator;
  const columns = (of: string) =>
    [1, 2, 3, 4, 5].map(
      (score) =>
        count((record) => record[of]?.rejected === score) +
        count((record) => record[of]?.preferred === score),
    );
  const agreement = (of: string) => ({
    n: 2 * count((record) => record[of]),
    table: expect.toSatisfy((table: number[][]) =>
      columns(of).every((total, j) => total === table.reduce((sum, row) => sum + row[j]!, 0)),
    ),
  });
  return {
    counts: {
      inReview: inStatus("IN_REVIEW"),
      accepted: inStatus("ACCEPTED"),
      rejected: inStatus("REJECTED"),
      withdrawn: inStatus("WITHDRAWN"),
      stalled: count((record) => record.stalled),
    },
    secondAnnotatorShare: share((record) => record.secondAnnotator !== "SKIPPED", isCounted),
    secondAnnotatorCompletedShare: share((record) => record.secondReviewer, isCounted),
    firstPassAcceptance: share(
      (record) => record.firstPass,
      (record) => record.firstPass !== null,
    ),
    reworks: { open: inStatus("REJECTED") },
    annotatorAgreement: agreement("secondScores"),
    goldAgreement: agreement("goldScores"),
  };
}
