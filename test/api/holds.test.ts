import { describe, expect, test } from "vitest";
import {
  HoldExpiredDocument,
  ProcessEventsDocument,
  SeatEventsDocument,
} from "../../src/client/generated/graphql.js";
import { HOUR, MINUTE } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { escalation, panel } from "../support/documents.js";
import { ACCEPT, claim, codesOf, newCampaign, ok, REJECT, review } from "../support/scenes.js";

const app = useDeployment({ instances: 2 });

async function oneHold(document = panel(1)) {
  const scene = await newCampaign(app, { document, reviewers: 2 });
  const [holder, other] = scene.reviewers;
  const { id } = await scene.start();
  const held = await claim(holder, id);
  const respond = (answer = ACCEPT) =>
    holder.respondToAssignment({ input: { assignmentId: held.id, ...answer } });
  return {
    ...scene,
    id,
    holder,
    other,
    held,
    respond,
    assignmentId: held.id,
    seat: { processId: id, nodeId: "review" },
  };
}

type Hold = Awaited<ReturnType<typeof oneHold>>;

describe("a lapse with no request coming in", () => {
  async function watch({ campaign, holder, other }: Hold, after: string) {
    const expiries = await holder.subscribe(HoldExpiredDocument, { after });
    const pool = await app.on(1, other).subscribe(SeatEventsDocument, { campaign, after }, "sse");
    return () => Promise.all([expiries.next(), pool.next()]);
  }
  const pushed = ({ held, id }: Hold) => [
    { assignmentId: held.id, processId: id, nodeId: "review", expiredAt: held.holdUntil },
    { kind: "REOPENED", claimable: true, seat: { processId: id, openCount: 1 } },
  ];

  test.each([false, true])(
    "is pushed to the holder and the pool (restarted: %s)",
    async (restart) => {
      const hold = await oneHold();
      if (restart) await app.restart();
      const events = await watch(hold, await hold.holder.eventCursor());
      app.clock.set(hold.held.holdUntil!);
      expect(await events()).toMatchObject(pushed(hold));
      await claim(hold.other, hold.id);
    },
  );

  test("is found at the next start if the server was down", async () => {
    const hold = await oneHold();
    const after = await hold.holder.eventCursor();
    await app.stop();
    app.clock.advance(5 * HOUR);
    await app.start();
    expect(await (await watch(hold, after))()).toMatchObject(pushed(hold));
  });
});

describe("when timers are late", () => {
  test.each([
    [-1, []],
    [0, ["HOLD_EXPIRED"]],
    [1, ["HOLD_EXPIRED"]],
  ])("a response %i ms from hold_until is refused with %j", async (ms, codes) => {
    const { held, respond } = await oneHold();
    app.clock.setSilently(Date.parse(held.holdUntil!) + ms);
    expect(await codesOf(respond())).toEqual(codes);
  });

  const lapsed = { status: "EXPIRED", expiryCause: "LAPSED" };
  test.each<[string, (hold: Hold) => Promise<unknown>, object]>([
    [
      "the assignment",
      ({ holder, held }) => holder.reviewAssignment({ id: held.id }),
      { ...lapsed, bundle: null },
    ],
    [
      "the holder's list",
      ({ holder }) => holder.myAssignments({ status: "EXPIRED" }),
      { nodes: [lapsed] },
    ],
    [
      "the process",
      ({ id }) => app.operator.reviewProcess({ id }),
      { nodeResults: [{ assignments: [lapsed] }, {}] },
    ],
    ["the seat list", ({ other }) => other.openSeats(), { nodes: [{ openCount: 1 }] }],
    ["another's claim", ({ other, id }) => claim(other, id), { status: "ACCEPTED" }],
    ["the next seat", ({ other }) => other.claimNextSeat(), { userErrors: [] }],
  ])("%s shows the lapse at its instant", async (_, read, expected) => {
    const hold = await oneHold();
    app.clock.setSilently(hold.held.holdUntil!);
    expect(await read(hold)).toMatchObject(expected);
  });

  test("a claim at the deadline finds the process finished", async () => {
    const { other, seat, id } = await oneHold(panel(2));
    app.clock.setSilently(app.clock.now() + 72 * HOUR);
    expect(await codesOf(other.claimSeat(seat))).toEqual(["NO_SEAT_OPEN"]);
    expect(await app.operator.reviewProcess({ id })).toMatchObject({
      inconclusiveReason: "REVIEWERS_UNAVAILABLE",
    });
  });
});

test("a hold is 120 minutes by default, is not extended, and never outlasts the deadline", async () => {
  const { holder, held, id } = await oneHold({
    ...panel(1),
    policy: { assignment_timeout_hours: 3 },
  });
  const began = app.clock.now();
  expect(Date.parse(held.holdUntil!)).toBe(began + 2 * HOUR);
  app.clock.advance(MINUTE);
  expect(await claim(holder, id)).toEqual(held);

  app.clock.set(held.holdUntil!);
  const again = await claim(holder, id);
  expect(again.id).not.toBe(held.id);
  expect(Date.parse(again.holdUntil!)).toBe(began + 3 * HOUR);
});

test("at its deadline a node fails, waiting nodes are skipped and seats close", async () => {
  const { respond, other, id, campaign } = await oneHold(escalation());
  await ok(respond());
  const seats = await other.subscribe(SeatEventsDocument, { campaign });
  const changes = await app.operator.subscribe(ProcessEventsDocument, { processId: id });

  app.clock.advance(72 * HOUR);

  expect(await seats.next()).toMatchObject({
    kind: "CLOSED",
    claimable: false,
    seat: { openCount: 0 },
  });
  const { process } = await changes.next();
  expect(process).toMatchObject({
    status: "FINISHED",
    outcome: null,
    inconclusiveReason: "REVIEWERS_UNAVAILABLE",
  });
  expect(process.nodeResults.map(({ status }) => status)).toEqual([
    "FAILED",
    "SKIPPED",
    "SKIPPED",
    "SKIPPED",
    "SKIPPED",
  ]);
  // Operators can read a failed node's judgments, and nobody else can.
  expect(process.nodeResults[0]!.assignments).toMatchObject([{ judgment: ACCEPT }]);
  expect((await other.reviewProcess({ id }))!.nodeResults[0]!.assignments).toMatchObject([
    { judgment: null },
  ]);
});

test("a later node's deadline runs from its own start", async () => {
  const { respond, other, id } = await oneHold(escalation());
  await ok(respond());
  app.clock.advance(70 * HOUR);
  await review(other, id, REJECT);
  const { deadline } = (await app.operator.reviewProcess({ id }))!.nodeResults[2]!;
  expect(Date.parse(deadline!)).toBe(app.clock.now() + 72 * HOUR);
});

test("a decline reopens the seat, can be repeated, and bars the node", async () => {
  const { holder, other, assignmentId, respond, seat, id } = await oneHold();
  const declined = await ok(holder.declineAssignment({ assignmentId, reason: "Not my field." }));
  expect(declined.assignment).toMatchObject({ status: "DECLINED", declineReason: "Not my field." });
  expect(await holder.declineAssignment({ assignmentId })).toEqual(declined);
  expect(await codesOf(holder.claimSeat(seat))).toEqual(["ALREADY_REVIEWED"]);
  expect(await codesOf(respond())).toEqual(["ALREADY_SETTLED"]);
  expect(await other.reviewAssignment({ id: assignmentId })).toMatchObject({ declineReason: null });
  await claim(other, id);
});

test.each(["holder", "operator"])(
  "a release by the %s bars nothing and sends no holdExpired",
  async (who) => {
    const { holder, assignmentId, respond, id } = await oneHold();
    const expiries = await holder.subscribe(HoldExpiredDocument);
    const releaser = who === "holder" ? holder : app.operator;
    const released = await ok(releaser.releaseAssignment({ assignmentId }));
    expect(released.assignment).toMatchObject({ status: "EXPIRED", expiryCause: "RELEASED" });
    expect(await releaser.releaseAssignment({ assignmentId })).toEqual(released);
    expect(await codesOf(respond())).toEqual(["HOLD_EXPIRED"]);

    const again = await claim(holder, id);
    app.clock.set(again.holdUntil!);
    expect(await expiries.next()).toMatchObject({ assignmentId: again.id });
  },
);

test("nobody settles another's assignment", async () => {
  const { other, assignmentId } = await oneHold();
  const input = { assignmentId, ...ACCEPT };
  const attempts = [
    other.respondToAssignment({ input }),
    other.declineAssignment({ assignmentId }),
    other.releaseAssignment({ assignmentId }),
    app.operator.respondToAssignment({ input }),
    app.operator.declineAssignment({ assignmentId }),
  ];
  for (const codes of await Promise.all(attempts.map(codesOf)))
    expect(codes).toEqual(["NOT_FOUND"]);
});

test("a completed assignment answers its own response again, and nothing else", async () => {
  const { holder, assignmentId, respond, seat } = await oneHold();
  const completed = await ok(respond());
  app.clock.advance(100 * HOUR);
  expect(await respond()).toEqual(completed);
  expect(await codesOf(respond(REJECT))).toEqual(["ALREADY_SETTLED"]);
  expect(await codesOf(holder.declineAssignment({ assignmentId }))).toEqual(["ALREADY_SETTLED"]);
  expect(await codesOf(holder.releaseAssignment({ assignmentId }))).toEqual(["ALREADY_SETTLED"]);
  expect(await codesOf(holder.claimSeat(seat))).toEqual(["ALREADY_REVIEWED"]);
  expect(await codesOf(app.operator.cancelReview({ processId: seat.processId }))).toEqual([
    "ALREADY_SETTLED",
  ]);
});

test.each(["CANCELLED", "SUBJECT_WITHDRAWN"])(
  "ending early with %s expires live claims",
  async (reason) => {
    const { id, other, submitter, respond } = await oneHold(panel(2));
    const subjectId = (await app.operator.reviewProcess({ id }))!.subject.id;
    const seats = await other.subscribe(SeatEventsDocument);
    const end = () =>
      reason === "CANCELLED"
        ? ok(app.operator.cancelReview({ processId: id }))
        : ok(submitter.withdrawSubject({ subjectId }));

    expect(await end()).toEqual(await end());

    expect(await app.operator.reviewProcess({ id })).toMatchObject({
      outcome: null,
      inconclusiveReason: reason,
      nodeResults: [
        { status: "FAILED", assignments: [{ expiryCause: "PROCESS_FINISHED" }] },
        { status: "SKIPPED" },
      ],
    });
    expect(await seats.next()).toMatchObject({ kind: "CLOSED" });
    expect(await codesOf(respond())).toEqual(["HOLD_EXPIRED"]);
    expect(await other.openSeats()).toMatchObject({ nodes: [], emptyReason: "NONE" });
  },
);
