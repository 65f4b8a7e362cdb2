import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { SeatEventsDocument } from "../../src/client/generated/graphql.js";
import { onPostgres, onServer } from "../support/database.js";
import { deploy } from "../support/deployment.js";
import { newCampaign, newUser, ok, review } from "../support/scenes.js";

test.runIf(onPostgres)("an outage is reported as one, and subscriptions outlive it", async () => {
  const app = await deploy({ instances: 2 });
  const { rows } = await app.inspect(({ pool }) => pool.query("SELECT current_database() AS name"));
  const [{ name }] = rows;
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const seats = await app.on(1, reviewer).subscribe(SeatEventsDocument);
  const { id } = await start();
  await seats.next();

  await onServer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await onServer(
    `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '${name}'`,
  );
  const statuses = ["/healthz", "/readyz"].map(
    async (path) => (await app.anonymous.fetch(path)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 503]);
  await expect(reviewer.claimNextSeat()).rejects.toMatchObject({ code: "UNAVAILABLE" });

  await onServer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  await review(reviewer, id);
  app.clock.advance(1000);
  expect(await seats.next()).toMatchObject({ kind: "TAKEN" });
});

test.skipIf(onPostgres)("a full disk under the embedded database is an outage too", async () => {
  const app = await deploy();
  const {
    reviewers: [reviewer],
    start,
    submit,
  } = await newCampaign(app);
  const { id } = await start();

  const fsync = vi.spyOn(fs, "fsyncSync").mockImplementation(() => {
    throw Object.assign(new Error("full"), { code: "ENOSPC" });
  });
  onTestFinished(() => fsync.mockRestore());
  const toldToRetry = { code: "UNAVAILABLE", message: expect.stringContaining("Retry") };
  // The first crashes the database, and the second finds that it cannot recover yet.
  await expect(reviewer.claimNextSeat()).rejects.toMatchObject(toldToRetry);
  await expect(submit()).rejects.toMatchObject(toldToRetry);

  fsync.mockRestore();
  expect(await review(reviewer, id)).toMatchObject({ status: "COMPLETED" });
});

test.runIf(onPostgres)(
  "a write gives up its place in the queue for a lock, and takes another",
  async () => {
    const app = await deploy();
    const { campaign, reviewers, start } = await newCampaign(app);
    const [{ id: processId }, { id: userId }] = [await start(), await newUser(app)];
    const holder = await app.connect();

    await holder.query(`BEGIN; SELECT FROM "EventCounter" FOR UPDATE`);
    // One of each kind: a group commit, and a transaction of its own.
    const writes = Promise.all([
      ok(reviewers[0].claimSeat({ processId, nodeId: "review" })),
      ok(app.operator.nameCampaignReviewer({ campaign, userId })),
    ]);
    // Both are seen to wait in two transactions. A frozen instance would begin no second one.
    const waits = new Set<string>();
    await vi.waitFor(async () => {
      await holder.query("SELECT pg_stat_clear_snapshot()");
      const waiting = await holder.query(`
      SELECT pid || ' ' || xact_start AS wait FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`);
      for (const { wait } of waiting.rows) waits.add(wait);
      expect(waits.size).toBeGreaterThanOrEqual(4);
    }, 60_000);
    await holder.query("ROLLBACK");
    expect(await writes).toMatchObject([
      { assignment: { status: "ACCEPTED" } },
      { userErrors: [] },
    ]);
  },
);
