import { expect, test } from "vitest";
import {
  HoldExpiredDocument,
  ProcessEventsDocument,
  SeatEventsDocument,
} from "../../src/client/generated/graphql.js";
import { DAY } from "../support/clock.js";
import { deploy, useDeployment } from "../support/deployment.js";
import { documentOf, panel, reviewNode, vote } from "../support/documents.js";
import { claim, newCampaign, ok, review } from "../support/scenes.js";
import { connect } from "../support/stream.js";

const app = useDeployment({ instances: 2 });

test("seat events follow each claim, and stop for those who can no longer sit", async () => {
  const { reviewers, start } = await newCampaign(app, { document: panel(2), reviewers: 4 });
  const [decliner, author, last, bystander] = reviewers;
  const streams = await Promise.all(
    reviewers.map((reviewer) => app.on(1, reviewer).subscribe(SeatEventsDocument)),
  );
  const { id } = await start();
  await ok(decliner.declineAssignment({ assignmentId: (await claim(decliner, id)).id }));
  await review(author, id);
  await claim(last, id);
  await ok(app.operator.cancelReview({ processId: id }));
  const sentinel = await start();

  const seen = await Promise.all(
    streams.map(async (stream) =>
      (await stream.until(({ seat }) => seat?.processId === sentinel.id))
        .slice(0, -1)
        .map(
          ({ kind, seat, claimable }) =>
            `${kind} ${seat!.openCount}${claimable ? "" : " (not theirs)"}`,
        ),
    ),
  );
  const all = [
    "OPENED 2",
    "TAKEN 1",
    "REOPENED 2",
    "TAKEN 1",
    "TAKEN 0 (not theirs)",
    "CLOSED 0 (not theirs)",
  ];
  expect(seen).toEqual([
    ["OPENED 2", "TAKEN 1 (not theirs)"],
    [...all.slice(0, 3), "TAKEN 1 (not theirs)"],
    all,
    all,
  ]);
  expect((await bystander!.openSeats()).nodes).toMatchObject([{ processId: sentinel.id }]);
});

test("each subscriber gets only what is theirs, and what they filter for", async () => {
  const [ours, theirs] = [await newCampaign(app), await newCampaign(app, { isPublic: true })];
  const { campaign } = theirs;
  const own = await ours.reviewers[0].subscribe(HoldExpiredDocument);
  const everyones = await app.operator.subscribe(HoldExpiredDocument);
  const filtered = await app.anonymous.subscribe(ProcessEventsDocument, { campaign });
  const visible = await theirs.submitter.subscribe(ProcessEventsDocument);

  const hidden = await ours.start();
  const first = await claim(theirs.reviewers[0], (await theirs.start()).id);
  app.clock.set(first.holdUntil!);
  expect(await everyones.next()).toMatchObject({ assignmentId: first.id });
  const second = await claim(ours.reviewers[0], hidden.id);
  app.clock.set(second.holdUntil!);

  expect(await own.next()).toMatchObject({ assignmentId: second.id });
  for (const stream of [filtered, visible])
    expect(await stream.next()).toMatchObject({ process: { id: first.processId } });
  await expect((await app.anonymous.subscribe(ProcessEventsDocument)).next()).rejects.toMatchObject(
    { code: "UNAUTHENTICATED" },
  );
});

test("subscribers who share an event keep their own selections", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const client = connect(app.url(), reviewer.token);
  const after = await reviewer.eventCursor();
  await start();
  const query =
    "subscription ($after: String, $a: Boolean = true) { seatEvents(after: $after) { kind claimable @include(if: $a) } }";
  const firsts = [true, false, undefined].map(
    async (a) =>
      (await client.iterate({ query, variables: { after, a } }).next()).value.data.seatEvents
        .claimable,
  );
  expect(await Promise.all(firsts)).toEqual([true, undefined, true]);

  // These two are not compiled.
  const aliased = ["kind", "claimable"].map(async (field) => {
    const query = `subscription { seatEvents(after: "${after}") { __proto__: ${field} } }`;
    return Object.values((await client.iterate({ query }).next()).value.data.seatEvents);
  });
  expect(await Promise.all(aliased)).toEqual([["OPENED"], [true]]);
  await client.dispose();
});

test("without a cursor, a subscription starts from the present", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const earlier = await start();
  const response = await reviewer.fetch(
    "/graphql?query=subscription{seatEvents{seat{processId}}}",
    { headers: { accept: "text/event-stream" } },
  );
  const { id } = await start();
  let received = "";
  for await (const text of response.body!.pipeThrough(new TextDecoderStream()))
    if ((received += text).includes(id)) break;
  expect([received.includes(earlier.id), received.includes(id)]).toEqual([false, true]);
});

test("a replay works across a restart, with present eligibility", async () => {
  const {
    campaign,
    reviewers: [kept, removed],
    start,
  } = await newCampaign(app, { reviewers: 2 });
  const after = await kept.eventCursor();
  const { id } = await start();
  await ok(app.operator.removeCampaignReviewer({ campaign, userId: removed.id }));
  await app.restart();
  expect(await (await kept.subscribe(SeatEventsDocument, { after })).next()).toMatchObject({
    seat: { processId: id },
  });
  expect(await (await removed.subscribe(SeatEventsDocument, { after })).next()).toMatchObject({
    kind: "RESYNC",
  });
});

test.each(["ws", "sse"] as const)(
  "a cursor that cannot be served on %s is an error, never a gap",
  async (transport) => {
    const {
      reviewers: [reviewer],
      start,
    } = await newCampaign(app);
    const first = async (after: string) =>
      (await reviewer.subscribe(SeatEventsDocument, { after }, transport)).next();
    const old = await reviewer.eventCursor();
    await ok(app.operator.cancelReview({ processId: (await start()).id }));
    const latest = await reviewer.eventCursor();
    await app.housekeepAfter(31 * DAY);
    const { id } = await start();

    await expect(first(old)).rejects.toMatchObject({ code: "CURSOR_EXPIRED" });
    await expect(first("999999999")).rejects.toMatchObject({ code: "CURSOR_EXPIRED" });
    await expect(first("yesterday")).rejects.toMatchObject({ code: "INVALID_INPUT" });
    expect(await first(latest)).toMatchObject({ seat: { processId: id } });
  },
);

const SIDES = ["a", "b", "c", "d", "e", "f", "g"];
const wide = documentOf(...SIDES.flatMap((id) => [reviewNode(id), vote(`${id}_vote`, id)]), {
  id: "decision",
  type: "reduce",
  op: "coalesce",
  inputs: SIDES.map((id) => `${id}_vote`),
});

test("a subscriber who stalls holds up nobody, and then misses nothing", async () => {
  const own = await deploy();
  const {
    protocol,
    reviewers: [reviewer],
    submit,
  } = await newCampaign(own, { document: wide });
  const subjectId = (await submit({ title: "x".repeat(500) })).id;
  const after = await reviewer.eventCursor();
  // Wide events fill the connection's buffers, so that the server has to wait for this reader.
  const fields = Array.from({ length: 8 }, (_, n) => `t${n}: subjectTitle`).join(" ");
  const query = `subscription { seatEvents(after: "${after}") { cursor seat { id ${fields} } } }`;
  const stalled = await reviewer.fetch(`/graphql?query=${encodeURIComponent(query)}`, {
    headers: { accept: "text/event-stream" },
  });

  // More events than an instance keeps in memory.
  const starts = Array.from(
    { length: 50 },
    (_, n) => `s${n}: startReview(input: $input) { process { id } }`,
  ).join(" ");
  await Promise.all(
    Array.from({ length: 26 }, () =>
      own.operator.graphql(`mutation ($input: StartReviewInput!) { ${starts} }`, {
        input: { protocol, subjectId },
      }),
    ),
  );
  const expected = 50 * 26 * SIDES.length;

  const seats: string[] = [];
  let rest = "";
  for await (const text of stalled.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    seats.push(
      ...lines
        .filter((line) => line.startsWith("data: "))
        .map((line) => JSON.parse(line.slice(6)).data.seatEvents.seat.id),
    );
    if (seats.length >= expected) break;
  }
  expect(new Set(seats).size).toBe(expected);
});
