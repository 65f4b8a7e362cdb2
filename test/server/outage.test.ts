import { expect, test } from "vitest";
import { SeatEventsDocument } from "../../src/client/generated/graphql.js";
import { onPostgres, onServer } from "../support/database.js";
import { deploy } from "../support/deployment.js";
import { newCampaign, review } from "../support/scenes.js";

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
