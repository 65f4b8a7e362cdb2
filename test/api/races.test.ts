/** Requests that arrive together, at two instances. */
import { expect, test } from "vitest";
import { ProcessEventsDocument, SeatEventsDocument } from "../../src/client/generated/graphql.js";
import { type Actor, deploy, useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { ACCEPT, claim, codesOf, newCampaign, ok, REJECT, unique } from "../support/scenes.js";

const app = useDeployment({ instances: 2, env: { EMPANEL_MAX_LIVE_CLAIMS: "3" } });

const times = <Result>(count: number, send: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => send(index)));

const race = <Result>(
  actor: Actor,
  count: number,
  send: (actor: Actor, index: number) => Promise<Result>,
) => times(count, (index) => send(app.on(index, actor), index));

function tally(payloads: { userErrors: { code: string }[] }[]) {
  const counts: Record<string, number> = {};
  for (const { userErrors } of payloads) {
    const code = userErrors[0]?.code ?? "OK";
    counts[code] = (counts[code] ?? 0) + 1;
  }
  return counts;
}

test("200 claims for three seats give exactly three holds", async () => {
  const { reviewers, start } = await newCampaign(app, { document: panel(3), reviewers: 200 });
  const { id } = await start();

  const claims = await times(200, (n) =>
    app.on(n, reviewers[n]!).claimSeat({ processId: id, nodeId: "review" }),
  );

  expect(tally(claims)).toEqual({ OK: 3, NO_SEAT_OPEN: 197 });
  const { assignments } = (await app.operator.reviewProcess({ id }))!.nodeResults[0]!;
  expect(assignments.map((held) => held.id).sort()).toEqual(
    claims.flatMap(({ assignment }) => assignment?.id ?? []).sort(),
  );
});

test("twenty identical responses give one judgment and one event", async () => {
  const { reviewers, start } = await newCampaign(app);
  const { id } = await start();
  const { id: assignmentId } = await claim(reviewers[0], id);
  const events = await app.operator.subscribe(ProcessEventsDocument);

  const replies = await race(reviewers[0], 20, (actor) =>
    ok(actor.respondToAssignment({ input: { assignmentId, ...ACCEPT } })),
  );

  expect(new Set(replies.map((reply) => JSON.stringify(reply))).size).toBe(1);
  const sentinel = await start();
  expect(await events.take(2)).toMatchObject([
    {
      kind: "FINISHED",
      process: { id, nodeResults: [{ assignments: [{ judgment: ACCEPT }] }, {}] },
    },
    { kind: "STARTED", process: { id: sentinel.id } },
  ]);
});

test("of two different responses, one is kept and the other is refused", async () => {
  const { reviewers, start } = await newCampaign(app);
  const { id: assignmentId } = await claim(reviewers[0], (await start()).id);
  const replies = await race(reviewers[0], 2, (actor, n) =>
    actor.respondToAssignment({ input: { assignmentId, ...(n ? ACCEPT : REJECT) } }),
  );
  expect(tally(replies)).toEqual({ OK: 1, ALREADY_SETTLED: 1 });
});

test("one reviewer's racing claims on a node are one claim", async () => {
  const { reviewers, start } = await newCampaign(app, { document: panel(3) });
  const { id } = await start();
  const claims = await race(reviewers[0], 10, (actor) => claim(actor, id));
  expect(new Set(claims.map((held) => held.id)).size).toBe(1);
});

test("the claim limit holds across instances, and a release makes room", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const processes = await times(12, () => start());

  const claims = await race(reviewer, 12, (actor, n) =>
    n % 4 < 2
      ? actor.claimNextSeat()
      : actor.claimSeat({ processId: processes[n]!.id, nodeId: "review" }),
  );

  const { nodes: held } = await reviewer.myAssignments({ status: "ACCEPTED" });
  expect(held).toHaveLength(3);
  expect(Object.keys(tally(claims)).sort()).toEqual(["OK", "TOO_MANY_CLAIMS"]);
  expect((await claim(reviewer, held[0]!.processId)).id).toBe(held[0]!.id);
  await ok(reviewer.releaseAssignment({ assignmentId: held[0]!.id }));
  await ok(reviewer.claimNextSeat());
  expect(await codesOf(reviewer.claimNextSeat())).toEqual(["TOO_MANY_CLAIMS"]);
});

test("callers who race for the next seat get different ones, and none is refused while one is open", async () => {
  const { reviewers, start } = await newCampaign(app, { reviewers: 40 });
  await times(36, () => start());

  const claims = await times(40, (n) => app.on(n, reviewers[n]!).claimNextSeat());

  expect(tally(claims)).toEqual({ OK: 36, NO_SEAT_OPEN: 4 });
  expect(new Set(claims.flatMap(({ assignment }) => assignment?.processId ?? [])).size).toBe(36);
});

test("racing requests with one idempotency key have one effect", async () => {
  const { campaign, protocol, submitter, reviewers, start } = await newCampaign(app);
  const distinct = (ids: string[]) => [...new Set(ids)];

  const input = { title: "Once", campaign, idempotencyKey: unique("key") };
  const subjectIds = distinct(
    await race(
      submitter,
      10,
      async (actor) => (await ok(actor.createSubject({ input }))).subject.id,
    ),
  );
  expect((await submitter.subjects()).nodes.map(({ id }) => id)).toEqual(subjectIds);
  expect(subjectIds).toHaveLength(1);

  const starting = {
    input: { protocol, subjectId: subjectIds[0]!, idempotencyKey: unique("key") },
  };
  const processIds = distinct(
    await race(
      app.operator,
      10,
      async (actor) => (await ok(actor.startReview(starting))).process.id,
    ),
  );
  expect((await app.operator.reviewProcesses({ campaign })).nodes.map(({ id }) => id)).toEqual(
    processIds,
  );
  expect(processIds).toHaveLength(1);

  await times(5, () => start());
  const next = { idempotencyKey: unique("key") };
  const claimIds = distinct(
    await race(
      reviewers[0],
      10,
      async (actor) => (await ok(actor.claimNextSeat(next))).assignment.id,
    ),
  );
  expect((await reviewers[0].myAssignments()).nodes.map(({ id }) => id)).toEqual(claimIds);
  expect(claimIds).toHaveLength(1);
});

test("a claim that races its reviewer's removal leaves no hold", async () => {
  const { campaign, reviewers, start } = await newCampaign(app, {
    document: panel(20),
    reviewers: 20,
  });
  const { id: processId } = await start();
  await times(20, (n) =>
    Promise.all([
      ok(app.operator.removeCampaignReviewer({ campaign, userId: reviewers[n]!.id })),
      app.on(1, reviewers[n]!).claimSeat({ processId, nodeId: "review" }),
    ]),
  );
  expect((await app.operator.reviewAssignments({ campaign, status: "ACCEPTED" })).nodes).toEqual(
    [],
  );
});

test("a review that races its subject's withdrawal does not run on", async () => {
  const { campaign, protocol, submitter, submit } = await newCampaign(app);
  await times(10, async () => {
    const subjectId = (await submit()).id;
    await Promise.all([
      app.operator.startReview({ input: { protocol, subjectId } }),
      ok(app.on(1, submitter).withdrawSubject({ subjectId })),
    ]);
  });
  expect((await app.operator.reviewProcesses({ campaign, status: "RUNNING" })).nodes).toEqual([]);
});

test.each(["ws", "sse"] as const)(
  "a subscriber on %s who keeps moving to the other instance misses nothing and sees nothing twice",
  async (transport) => {
    const { protocol, reviewers, submit } = await newCampaign(app);
    const subjectId = (await submit()).id;
    let after = await reviewers[0].eventCursor();
    const starting = times(4, async (n) => {
      const ids = [];
      while (ids.length < 10) {
        ids.push(
          (await ok(app.on(n, app.operator).startReview({ input: { protocol, subjectId } })))
            .process.id,
        );
      }
      return ids;
    });

    const seen = [];
    for (let instance = 0; seen.length < 40; instance++) {
      const stream = await app
        .on(instance, reviewers[0])
        .subscribe(SeatEventsDocument, { after }, transport);
      seen.push(...(await stream.take(5)));
      after = seen.at(-1)!.cursor;
      await stream.close();
    }

    expect(seen.map(({ seat }) => seat!.processId).sort()).toEqual((await starting).flat().sort());
  },
);

test("a command that the database rejects does not fail its neighbours, or reach the log", async () => {
  const own = await deploy();
  await own.inspect(({ pool }) =>
    pool.query(`ALTER TABLE "ReviewAssignment" ADD CHECK ("declineReason" <> 'hemlock')`),
  );
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(own);
  const held = await times(20, async () => claim(reviewer, (await start()).id));

  const results = await Promise.allSettled(
    held.map(({ id }, n) =>
      ok(reviewer.declineAssignment({ assignmentId: id, reason: n === 11 ? "hemlock" : "Busy." })),
    ),
  );

  expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(19);
  expect(results[11]).toMatchObject({ reason: { code: "INTERNAL_SERVER_ERROR" } });
  expect((await reviewer.myAssignments({ status: "ACCEPTED" })).nodes).toMatchObject([
    { id: held[11]!.id },
  ]);
  expect(own.logs.join("")).toContain("23514");
  expect(own.logs.join("")).not.toContain("hemlock");
});
