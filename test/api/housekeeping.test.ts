import { expect, test } from "vitest";
import { WEBHOOK } from "../../src/db/webhook-messages.js";
import { DAY, HOUR } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { startHosted } from "../support/hosted.js";
import { newUser, ok } from "../support/scenes.js";

const app = useDeployment();

const taskKeys = () =>
  app.inspect(async ({ prisma }) =>
    (await prisma.task.findMany()).map(({ key }) => key).toSorted(),
  );

test("with no key set, a hosted task goes when its assignment has ended", async () => {
  const [ended, waiting] = [await startHosted(app), await startHosted(app)];
  await ok(app.operator.cancelReview({ processId: ended.id }));
  await app.housekeepAfter(HOUR);
  expect(await taskKeys()).toEqual([(await waiting.latest()).id]);
  await ok(app.operator.cancelReview({ processId: waiting.id }));
});

test("a failed delivery goes 30 days after its event, and one that is still tried stays", async () => {
  const now = app.clock.now();
  const delivery = (key: string, occurredAt: number, runAt: Date | null) => ({
    kind: WEBHOOK,
    key,
    payload: { occurredAt },
    runAt,
    attempts: 20,
  });
  const data = [
    delivery("old", now, null),
    delivery("recent", now + 2 * DAY, null),
    delivery("resent", now, new Date(now + 40 * DAY)),
  ];
  await app.inspect(({ prisma }) => prisma.task.createMany({ data }));
  await app.housekeepAfter(31 * DAY);
  expect(await taskKeys()).toEqual(["recent", "resent"]);
});

test("a request that makes nothing keeps no idempotency key", async () => {
  await (await newUser(app)).claimNextSeat({ idempotencyKey: "poll-1" });
  expect(await app.inspect(({ prisma }) => prisma.idempotencyKey.count())).toBe(0);
});
