/** The same review through every surface leaves the same record, and meets the same refusals. */
import { beforeAll, expect, test } from "vitest";
import { panel } from "../support/documents.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { DRIVERS, Refused } from "../support/drivers.js";
import { newCampaign, newUser, ok } from "../support/scenes.js";

const app = useDeployment();
const document = panel(1, {
  "/rubric/citations/min_items": 1,
  "/reviewers/assistance/required": true,
});

/** Ids and times differ from run to run. Which ids are the same as which must not. */
function comparable(value: unknown): any {
  const ids: string[] = [];
  const numbered = (id: string, kind: string) =>
    `${kind}_${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`;
  return JSON.parse(
    JSON.stringify(value)
      .replaceAll(/\b(rpr|rpt|ras|usr|sub|art)_[\w-]+/g, numbered)
      .replaceAll(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "an instant"),
  );
}

async function reviewThrough(surface: keyof typeof DRIVERS) {
  const { campaign, reviewers, submitter, start } = await newCampaign(app, {
    document,
    reviewers: 2,
  });
  const drive = async (actor: Actor) => DRIVERS[surface](app, actor);
  const { secret } = await ok(
    app.operator.createToken({ input: { userId: reviewers[0].id, scopes: ["READ"] } }),
  );
  const [reviewer, decliner, author, stranger, reader] = await Promise.all([
    drive(reviewers[0]),
    drive(reviewers[1]),
    drive(submitter),
    newUser(app).then(drive),
    drive(app.actor(secret)),
  ]);
  const refusals: Record<string, Pick<Refused, "code" | "message" | "paths">> = {};
  async function refused(name: string, attempt: Promise<unknown>) {
    const error = await attempt.then(
      () => "accepted",
      (thrown) => thrown,
    );
    expect({ name, error }).toEqual({ name, error: expect.any(Refused) });
    refusals[name] = { code: error.code, message: error.message, paths: error.paths };
  }

  const process = await start({
    artifacts: [{ filename: "proof.txt", mediaType: "text/plain", text: "1 + 1 = 2" }],
  });
  const seat = { review_process_id: process.id, node_id: "review" };
  expect(await reviewer.seats(campaign)).toEqual([seat]);

  const given = await decliner.claim(seat);
  await Promise.all([
    refused("a stranger", stranger.claim(seat)),
    refused("the submitter", author.claim(seat)),
    refused("a token that only reads", reader.claim(seat)),
    refused("no such node", reviewer.claim({ ...seat, node_id: "decision" })),
    refused("a held seat", reviewer.claim(seat)),
    refused("another's assignment", reviewer.decline(given.id, "Not mine.")),
  ]);
  await decliner.decline(given.id, "Not my field.");
  await refused("after declining", decliner.claim(seat));

  const lapsed = await reviewer.claim(seat);
  const judgment = {
    response: { verdict: "accept" },
    rationale_md: "It holds.",
    citations: [{ resource_uri: lapsed.uris[0], quote: "1 + 1 = 2" }],
    confidence: 0.9,
    assistance: { provider: "anthropic", model: "a-model" },
  };
  app.clock.advance(120 * 60_000);
  await refused("too late", reviewer.respond(lapsed.id, judgment));

  const { id } = await reviewer.claim(seat);
  const faulty = {
    response: { verdict: "maybe", extraKey: 1 },
    citations: [{ resource_uri: "tfp://artifacts/none", locator: "line 1" }],
    confidence: 2,
  };
  await refused("against the rubric", reviewer.respond(id, faulty));
  await reviewer.respond(id, judgment);
  await refused("a change of mind", reviewer.respond(id, { ...judgment, confidence: 0.1 }));

  return comparable({ record: await reviewer.record(process.id), refusals });
}

let expected: Awaited<ReturnType<typeof reviewThrough>>;
beforeAll(async () => {
  expected = await reviewThrough("GraphQL");
});

test("through GraphQL, the review is accepted and each misstep has its own refusal", () => {
  const { record, refusals } = expected;
  expect(record).toMatchObject({
    outcome: "accept",
    assignments: [
      { status: "declined" },
      { status: "expired" },
      {
        status: "completed",
        rationale_md: "It holds.",
        citations: [{ quote: "1 + 1 = 2" }],
        confidence: 0.9,
        assistance: { model: "a-model" },
      },
    ],
  });
  expect(refusals).toMatchObject({
    "a stranger": { code: "NOT_FOUND", paths: ["/review_process_id"] },
    "the submitter": { code: "NOT_ELIGIBLE" },
    "a token that only reads": { code: "FORBIDDEN" },
    "no such node": { code: "NOT_FOUND", paths: ["/node_id"] },
    "a held seat": { code: "NO_SEAT_OPEN" },
    "another's assignment": { code: "NOT_FOUND", paths: ["/review_assignment_id"] },
    "after declining": { code: "ALREADY_REVIEWED" },
    "too late": { code: "HOLD_EXPIRED" },
    "against the rubric": {
      code: "INVALID_RESPONSE",
      paths: [
        "/response/verdict",
        "/response/extraKey",
        "/rationale_md",
        "/citations/0/resource_uri",
        "/confidence",
        "/assistance",
      ],
    },
    "a change of mind": { code: "ALREADY_SETTLED" },
  });
});

test.each(["REST", "MCP 2025-11-25", "MCP 2026-07-28"] as const)("%s agrees", async (surface) => {
  expect(await reviewThrough(surface)).toEqual(expected);
});

test("the CLI agrees, though it gives pointers only as prose", { timeout: 120_000 }, async () => {
  const refusals = Object.fromEntries(
    Object.entries<Refused>(expected.refusals).map(([name, { code, message }]) => [
      name,
      { code, message },
    ]),
  );
  expect(await reviewThrough("CLI")).toEqual({ record: expected.record, refusals });
});
