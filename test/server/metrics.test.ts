import { expect, test } from "vitest";
import { COUNTED_EXACTLY } from "../../src/db/gauges.js";
import { edit, single } from "../engine/language/documents.js";
import { DAY, MINUTE } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { eventually, startHosted } from "../support/hosted.js";
import { useMessagesApi } from "../support/messages-api.js";
import { claim, newCampaign, newUser, ok } from "../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment({ env: api.env });

async function scrape(): Promise<Record<string, number>> {
  const text = await (await app.operator.fetch("/metrics")).text();
  const samples = [...text.matchAll(/^([^#\s].*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}

test("only an operator can read them", async () => {
  expect((await app.anonymous.fetch("/metrics")).status).toBe(401);
  expect((await (await newUser(app)).fetch("/metrics")).status).toBe(403);
  const response = await app.operator.fetch("/metrics");
  expect(response.headers.get("content-type")).toContain("text/plain; version=0.0.4");
  expect(await scrape()).toMatchObject({ empanel_open_seats: 0, empanel_oldest_wait_seconds: 0 });
  expect((await scrape()).process_resident_memory_bytes).toBeGreaterThan(0);
});

test("they follow seats, waits and expiries", async () => {
  const document = edit(single, {
    "/nodes/0/reviewers/count": 2,
    "/nodes/1/config/accept/k": 2,
    "/nodes/1/config/reject/k": 2,
  });
  const { start, reviewers } = await newCampaign(app, { document });
  const first = await start();
  app.clock.advance(MINUTE);
  const second = await start();
  const { holdUntil } = await claim(reviewers[0], first.id);
  expect(await scrape()).toMatchObject({
    empanel_open_seats: 3,
    empanel_oldest_wait_seconds: 60,
    empanel_expired_holds_total: 0,
  });

  app.clock.set(holdUntil!);
  await eventually(async () =>
    expect(await scrape()).toMatchObject({ empanel_open_seats: 4, empanel_expired_holds_total: 1 }),
  );
  for (const { id } of [first, second]) await ok(app.operator.cancelReview({ processId: id }));
  expect(await scrape()).toMatchObject({ empanel_open_seats: 0, empanel_oldest_wait_seconds: 0 });
});

test("they count hosted failures by cause", async () => {
  api.respond = () => ({ status: 400, type: "invalid_request_error" });
  await startHosted(app);
  await eventually(async () =>
    expect(await scrape()).toMatchObject({
      'empanel_hosted_failures_total{cause="call_failed"}': 1,
    }),
  );
  api.respond = () => ({ text: "Not JSON." });
  await startHosted(app);
  await eventually(async () =>
    expect(
      (await scrape())['empanel_hosted_failures_total{cause="invalid_reply"}'],
    ).toBeGreaterThan(0),
  );
});

test("they show work that waits for a key", async () => {
  app.env = {};
  await app.restart();
  app.clock.advance(DAY);
  await app.restart();
  await startHosted(app);
  app.clock.advance(MINUTE);
  const delay = (await scrape())['empanel_task_delay_seconds{kind="hosted_review"}'];
  expect(delay).toBeGreaterThanOrEqual(60);
});

test("a backlog too large to count is estimated, with each seat once for all its pools", async () => {
  const seats = 3 * COUNTED_EXACTLY;
  await app.inspect(({ pool }) =>
    pool.query(`
      INSERT INTO "Seat" (id, pool, open, "dueAt", rank, details)
      SELECT 'rpr_' || n || '.review', pool, true, now(), 0,
        jsonb_build_object('openCount', 1, 'title', repeat('x', 200))
      FROM generate_series(1, ${seats}) AS n, unnest('{usr_a,usr_b}'::text[]) AS pool`),
  );
  // The sample is about half of the pages, so its standard error is near 2%.
  expect(Math.abs((await scrape()).empanel_open_seats! / seats - 1)).toBeLessThan(0.2);
});
