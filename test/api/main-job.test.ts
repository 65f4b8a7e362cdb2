import { expect, test } from "vitest";
import {
  HoldExpiredDocument,
  ProcessEventsDocument,
  SeatEventsDocument,
} from "../../src/client/generated/graphql.js";
import { useDeployment } from "../support/deployment.js";
import { ACCEPT, claim, codesOf, newCampaign, ok } from "../support/scenes.js";

const app = useDeployment({ instances: 2 });

test.each(["ws", "sse"] as const)(
  "a reviewer on %s is told of a seat, and decides the review",
  async (transport) => {
    const { reviewers, submitter, start } = await newCampaign(app);
    const reviewer = app.on(1, reviewers[0]);
    const seats = await reviewer.subscribe(SeatEventsDocument, {}, transport);
    const changes = await submitter.subscribe(ProcessEventsDocument, {}, transport);

    const { id } = await start({
      artifacts: [{ filename: "a.txt", mediaType: "text/plain", text: "hello" }],
    });
    expect(await seats.next()).toMatchObject({
      kind: "OPENED",
      seat: { processId: id, openCount: 1 },
    });

    const assignment = await claim(reviewer, id);
    expect(assignment.bundle?.materials).toMatchObject([{ text: "hello" }]);
    await ok(reviewer.respondToAssignment({ input: { assignmentId: assignment.id, ...ACCEPT } }));

    const events = await changes.until(({ kind }) => kind === "FINISHED");
    expect(events.map(({ kind }) => kind)).toEqual(["STARTED", "ADVANCED", "FINISHED"]);
    expect(events.at(-1)?.process).toMatchObject({ status: "FINISHED", outcome: "ACCEPT" });
  },
);

test("a hold lapses with no request coming in", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const held = await claim(reviewer, (await start()).id);
  const expiries = await reviewer.subscribe(HoldExpiredDocument);

  app.clock.set(held.holdUntil!);

  expect(await expiries.next()).toMatchObject({ assignmentId: held.id, expiredAt: held.holdUntil });
  const late = reviewer.respondToAssignment({ input: { assignmentId: held.id, ...ACCEPT } });
  expect(await codesOf(late)).toEqual(["HOLD_EXPIRED"]);
});
