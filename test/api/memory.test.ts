/** An instance decides from what it remembers. No one can tell, except by the cost. */
import fc from "fast-check";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SeatEventsDocument } from "../../src/client/index.js";
import { edit, single } from "../engine/language/documents.js";
import { MINUTE } from "../support/clock.js";
import { onPostgres } from "../support/database.js";
import { type Actor, deploy, useDeployment } from "../support/deployment.js";
import { ACCEPT, claim, codesOf, newCampaign, newUser, ok, unique } from "../support/scenes.js";

const app = useDeployment({ instances: 2, env: { EMPANEL_MAX_LIVE_CLAIMS: "3" } });

const threeSeats = edit(single, { "/nodes/0/reviewers/count": 3, "/nodes/1/config/accept/k": 3 });

const next = async (reviewer: Actor, filter = {}) =>
  (await ok(reviewer.claimNextSeat(filter))).assignment;

const respond = (reviewer: Actor, assignmentId: string) =>
  reviewer.respondToAssignment({ input: { assignmentId, ...ACCEPT } });

test("a claim and a response are one statement each", async () => {
  const own = await deploy();
  const { reviewers, start } = await newCampaign(own, { document: threeSeats, reviewers: 2 });
  const [first, second] = [await start(), await start()];
  const RESPOND = `mutation ($input: RespondInput!) { respondToAssignment(input: $input) { assignment { processId } } }`;
  async function cycle(reviewer: Actor) {
    const { data } = await reviewer.graphql("mutation { claimNextSeat { assignment { id } } }");
    const input = { assignmentId: data.claimNextSeat.assignment.id, ...ACCEPT };
    return (await reviewer.graphql(RESPOND, { input })).data.respondToAssignment.assignment;
  }
  expect(await cycle(reviewers[0])).toEqual({ processId: first.id });
  expect(await cycle(reviewers[1])).toEqual({ processId: first.id });
  expect(await cycle(reviewers[0])).toEqual({ processId: second.id });

  const spy = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => spy.mockRestore());
  expect(await cycle(reviewers[1])).toEqual({ processId: second.id });

  const names = spy.mock.calls.map(([sent]: any[]) => sent.name);
  expect(names.filter((name) => name && name !== "notify")).toEqual([
    expect.stringMatching(/^write_/),
    expect.stringMatching(/^write_/),
  ]);
});

test("the next seat is always the first of the list", async () => {
  const { campaign, reviewers, start } = await newCampaign(app, {
    document: threeSeats,
    reviewers: 4,
  });
  const problem = unique("problem");
  await ok(app.operator.createProblem({ input: { campaign, slug: problem, title: "A problem" } }));
  // More than are read at once, and all as urgent as each other.
  await Promise.all(Array.from({ length: 70 }, (_, n) => start(n % 9 ? {} : { problem })));

  const moves = fc.record({ who: fc.nat(3), roll: fc.nat(39) });
  for (const { who, roll } of fc.sample(moves, { seed: 7, numRuns: 220 })) {
    const reviewer = reviewers[who]!;
    if (roll === 0) await ok(app.operator.updateProblem({ input: { problem, priority: who } }));
    if (roll === 1) await start({ problem });
    if (roll === 2) app.clock.advance(MINUTE);
    const filter = roll === 3 ? { problem } : {};
    const [listed] = (await reviewer.openSeats({ ...filter, first: 1 })).nodes;
    const { assignment } = await reviewer.claimNextSeat(filter);
    expect(assignment?.processId).toBe(listed?.processId);
    if (!assignment) continue;
    const { id: assignmentId } = assignment;
    if (roll < 8) await ok(reviewer.releaseAssignment({ assignmentId }));
    else if (roll < 12) await ok(reviewer.declineAssignment({ assignmentId }));
    else await ok(respond(reviewer, assignmentId));
  }
}, 180_000);

describe.runIf(onPostgres)("an instance that has not yet heard of a change", () => {
  /** `far` has been reviewing on the other instance, which is told nothing from here on. */
  async function unheard(options = {}) {
    const scene = await newCampaign(app, { reviewers: 2, document: threeSeats, ...options });
    const [near, other] = scene.reviewers;
    const far = app.on(1, near);
    const processes = [];
    for (let made = 0; made < 6; made++) processes.push((await scene.start()).id);

    const { query } = pg.Pool.prototype as any;
    const spy = vi.spyOn(pg.Pool.prototype, "query").mockImplementation(function (this: any, sent) {
      return (sent as any).name === "notify"
        ? Promise.resolve({ rows: [] })
        : query.call(this, ...arguments);
    });
    onTestFinished(() => spy.mockRestore());
    await ok(respond(far, (await next(far)).id));
    await ok(respond(far, (await next(far)).id));
    return { ...scene, near, far, other, processes, held: await next(far) };
  }

  test("refuses a revoked token", async () => {
    const { near, far, held } = await unheard();
    await ok(app.operator.revokeToken({ tokenId: (await near.tokens()).nodes[0]!.id }));
    await expect(respond(far, held.id)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
    expect(await app.operator.reviewAssignment({ id: held.id })).toMatchObject({
      status: "ACCEPTED",
    });
  });

  test("tells it nothing first, and answers as for any bad token", async () => {
    const { near, far } = await unheard();
    const query =
      '{"query": "mutation { claimNextSeat(campaign: \\"none\\") { userErrors { code } } }"}';
    const ask = () =>
      far.fetch("/graphql", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: query,
      });
    expect(await (await ask()).text()).toContain("NOT_FOUND");
    await ok(app.operator.revokeToken({ tokenId: (await near.tokens()).nodes[0]!.id }));
    expect((await ask()).status).toBe(401);
  });

  test("refuses it in any other mutation too", async () => {
    const { near, far, held } = await unheard();
    await ok(far.releaseAssignment({ assignmentId: held.id }));
    await ok(app.operator.revokeToken({ tokenId: (await near.tokens()).nodes[0]!.id }));
    await expect(far.releaseAssignment({ assignmentId: held.id })).rejects.toMatchObject({
      code: "UNAUTHENTICATED",
    });
  });

  test("refuses it when a claim is repeated", async () => {
    const { near, far } = await unheard();
    const repeat = () => far.claimNextSeat({ idempotencyKey: "once" });
    await ok(repeat());
    await ok(app.operator.revokeToken({ tokenId: (await near.tokens()).nodes[0]!.id }));
    await expect(repeat()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  });

  test("gives no seat to a reviewer who was removed", async () => {
    const { campaign, far } = await unheard();
    await ok(app.operator.removeCampaignReviewer({ campaign, userId: far.id }));
    expect(await codesOf(far.claimNextSeat())).toEqual(["NO_SEAT_OPEN"]);
  });

  test("gives a seat in a campaign that a reviewer has just joined", async () => {
    const elsewhere = await newCampaign(app);
    const { id } = await elsewhere.start();
    const { far } = await unheard();
    const { campaign } = elsewhere;
    await ok(app.operator.nameCampaignReviewer({ campaign, userId: far.id }));
    expect(await next(far, { campaign })).toMatchObject({ processId: id });
  });

  test("refuses a response to a hold that was released", async () => {
    const { near, far, held } = await unheard();
    await ok(near.releaseAssignment({ assignmentId: held.id }));
    expect(await codesOf(respond(far, held.id))).toEqual(["HOLD_EXPIRED"]);
  });

  test("offers a seat that has reopened before those it knows", async () => {
    const { near, far, held } = await unheard();
    await next(far);
    await ok(near.releaseAssignment({ assignmentId: held.id }));
    expect(await next(far)).toMatchObject({ processId: held.processId });
  });

  test("counts claims that were made and settled elsewhere", async () => {
    const { near, far, held } = await unheard();
    await next(near);
    await next(near);
    expect(await codesOf(far.claimNextSeat())).toEqual(["TOO_MANY_CLAIMS"]);
    expect(await codesOf(far.claimNextSeat())).toEqual(["TOO_MANY_CLAIMS"]);
    await ok(respond(near, held.id));
    expect(await codesOf(far.claimNextSeat())).toEqual([]);
  });

  test("hides a process whose campaign is no longer public", async () => {
    const outsider = app.on(1, await newUser(app));
    const { campaign, held } = await unheard({ isPublic: true });
    const seat = { processId: held.processId, nodeId: "review" };
    expect(await codesOf(outsider.claimSeat(seat))).toEqual(["NOT_ELIGIBLE"]);
    await ok(app.operator.updateCampaign({ input: { campaign, public: false } }));
    expect(await codesOf(outsider.claimSeat(seat))).toEqual(["NOT_FOUND"]);
    expect(await codesOf(outsider.claimSeat(seat))).toEqual(["NOT_FOUND"]);
  });
});

test.runIf(onPostgres).each(["User", "Problem"])(
  "a claim waits for a transaction that is changing its %s",
  async (table) => {
    const own = await deploy();
    const { campaign, reviewers, start } = await newCampaign(own);
    const slug = unique("problem");
    await ok(own.operator.createProblem({ input: { campaign, slug, title: "A problem" } }));
    const { id } = await start({ problem: slug });
    const holder = await own.connect();
    await holder.query(`BEGIN; SELECT FROM "${table}" FOR NO KEY UPDATE`);

    const claiming = claim(reviewers[0], id);
    await vi.waitFor(async () => {
      await holder.query("SELECT pg_stat_clear_snapshot()");
      const { rows } = await holder.query(`
        SELECT query FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`);
      expect(rows).toEqual([{ query: expect.stringContaining("AS u)") }]);
    }, 60_000);
    await holder.query("ROLLBACK");
    expect(await claiming).toMatchObject({ status: "ACCEPTED" });
  },
);

test.runIf(onPostgres)("an instance starts afresh when the log has gone back", async () => {
  const own = await deploy();
  const { reviewers, start } = await newCampaign(own, { reviewers: 2 });
  const [reviewer, follower] = reviewers;
  const [first, second] = [await start(), await start()];
  const events = await follower.subscribe(SeatEventsDocument, {}, "sse");
  const head = await own.operator.eventCursor();
  await start();
  await claim(reviewer, first.id);
  await events.next();
  await events.next();
  // As on a standby that had not received the last commits.
  const sql = await own.connect();
  await sql.query(
    `DELETE FROM "Event" WHERE position > ${head}; UPDATE "EventCounter" SET head = ${head}`,
  );

  await ok(own.operator.revokeToken({ tokenId: (await reviewer.tokens()).nodes[0]!.id }));

  await expect(claim(reviewer, second.id)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await expect(events.next()).rejects.toMatchObject({ code: "CURSOR_EXPIRED" });
});

test("a commit whose answer is lost is not made again", async () => {
  const { reviewers, start } = await newCampaign(await deploy());
  await start();
  await start();
  const { query } = pg.Client.prototype as any;
  const spy = vi.spyOn(pg.Client.prototype, "query").mockImplementation(function (this: any, sent) {
    const answer = query.call(this, ...arguments);
    if (!(sent as any).text?.includes("AND head =")) return answer;
    spy.mockRestore();
    return answer.then(() => Promise.reject(new Error("read ENETUNREACH")));
  });
  onTestFinished(() => spy.mockRestore());

  await expect(reviewers[0].claimNextSeat()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect((await reviewers[0].myAssignments()).nodes).toHaveLength(1);
});

test.runIf(onPostgres)("catching up with the log ends, however fast it grows", async () => {
  const own = await deploy({ instances: 2 });
  const { reviewers, start } = await newCampaign(own);
  const far = own.on(1, reviewers[0]);
  const [first, second] = [await start(), await start()];
  await claim(far, first.id);

  // Every read of the log is overtaken by an event from elsewhere.
  const sql = await own.connect();
  const append = () =>
    sql.query(`
      WITH counter AS (UPDATE "EventCounter" SET head = head + 1 RETURNING head), added AS (
        INSERT INTO "Event" SELECT head, '{"type": "task", "kind": "none"}', now() FROM counter)
      SELECT pg_notify('empanel_events', head::text) FROM counter`);
  const { query } = pg.Pool.prototype as any;
  const spy = vi.spyOn(pg.Pool.prototype, "query").mockImplementation(function (this: any, sent) {
    const answer = query.call(this, ...arguments);
    if ((sent as any).name !== "read_events") return answer;
    return answer
      .then(append)
      .then(append)
      .then(() => answer);
  });
  await append();
  try {
    expect(await claim(far, second.id)).toMatchObject({ status: "ACCEPTED" });
  } finally {
    spy.mockRestore();
    await own.stop();
  }
});
