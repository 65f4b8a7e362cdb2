import { beforeEach, describe, expect, test } from "vitest";
import { edit, escalate } from "../engine/language/documents.js";
import { HOUR } from "../support/clock.js";
import { deploy, useDeployment } from "../support/deployment.js";
import { eventually, hosted, OPUS, startHosted } from "../support/hosted.js";
import { type Call, judge, type Reply, THINKING, useMessagesApi } from "../support/messages-api.js";
import { claim, ok } from "../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment({ env: api.env, instances: 2 });

const accept = (call: Call) => judge(call, { verdict: "accept" });
const never = () => new Promise<Reply>(() => {});

/** These replies in turn, and then ones that accept. */
function script(...replies: (Reply | ((call: Call) => Reply | Promise<Reply>))[]) {
  api.respond = (call) => {
    const next = replies.shift() ?? accept;
    return typeof next === "function" ? next(call) : next;
  };
}

beforeEach(() => {
  api.calls.length = 0;
  script();
});

test("a panel runs as its record says, with one call a seat", async () => {
  const allowed = [
    { ...OPUS, config: { effort: "max", max_tokens: 64_000 } },
    { provider: "anthropic", model: "claude-haiku-4-5" },
  ];
  const review = await startHosted(app, hosted(3, { "/nodes/0/reviewers/allowed": allowed }));
  expect(await review.finished()).toMatchObject({ outcome: "ACCEPT" });

  const haiku = { ...allowed[1], config: { max_tokens: 16_000 } };
  const recorded = (await review.assignments()).map(({ agent }) => agent);
  expect(recorded).toEqual([allowed[0], haiku, allowed[0]]);
  const ran = api.calls.map(({ body: { model, max_tokens, output_config } }) => ({
    provider: "anthropic",
    model,
    config: { effort: output_config.effort, max_tokens },
  }));
  expect(ran.toSorted((a, b) => a.model.localeCompare(b.model))).toEqual([
    haiku,
    allowed[0],
    allowed[0],
  ]);
});

test("a split panel goes to a person, who reads its reasons and not its verdicts", async () => {
  script((call) => judge(call, { verdict: "reject" }));
  const review = await startHosted(app, escalate);
  const [expert] = review.reviewers;
  const { id: assignmentId, bundle } = await eventually(() => claim(expert, review.id, "expert"));
  const reasons = { response: null, rationaleMd: "The artifacts bear on it." };
  expect(bundle!.priorReviews).toMatchObject(Array(3).fill({ judgment: reasons }));

  const citations = [{ resourceUri: bundle!.materials[0]!.resourceUri, locator: "line 1" }];
  const answer = { response: { score: 5 }, rationaleMd: "It holds.", citations };
  await ok(expert.respondToAssignment({ input: { assignmentId, ...answer } }));
  expect(await review.read()).toMatchObject({ outcome: "ACCEPT" });
});

describe("a bad reply is invalid, kept and issued again at once", () => {
  const valid = '{"response":{"verdict":"accept"},"rationale_md":"It holds."}';
  const withRationale = (json: string) => valid.replace('"It holds."', json);
  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

  async function keptOf(reply: Reply) {
    script(reply);
    const review = await startHosted(app);
    expect(await review.finished()).toMatchObject({ outcome: "ACCEPT" });
    const assignments = await review.assignments();
    expect(assignments.map(({ status }) => status)).toEqual(["INVALID", "COMPLETED"]);
    expect(api.calls).toHaveLength(2);
    return assignments[0]!.judgment!.response;
  }

  test.each([
    ["off the schema", valid.replace("accept", "maybe"), { verdict: "maybe" }],
    ["no rationale", withRationale("null"), { verdict: "accept" }],
    [
      "citing what it was not given",
      withRationale('"So.","citations":[{"resource_uri":"tfp://artifacts/x","quote":"q"}]'),
      { verdict: "accept" },
    ],
    ["no JSON", "I accept.", "I accept."],
    ["empty", "", ""],
    ["a field of the wrong type", withRationale("7"), withRationale("7")],
    ["a raw NUL and lone surrogate", "a\0b\ud800", "a\uFFFDb\uFFFD"],
    ["an escaped NUL", withRationale('"\\u0000"'), withRationale('"\\u0000"')],
    ["an escaped lone surrogate", withRationale('"\\ud800"'), withRationale('"\\ud800"')],
    ["an overflow", '{"response":{"n":1e999}}', '{"response":{"n":1e999}}'],
    ["deeply nested", `{"response":${deep}}`, expect.stringMatching(/were not kept\.]$/)],
    ["huge", withRationale(`"${"a".repeat(2e6)}"`), expect.stringMatching(/were not kept\.]$/)],
  ])("%s", async (_, text, kept) => expect(await keptOf({ text })).toEqual(kept));

  test.each([
    "max_tokens",
    "stop_sequence",
    "tool_use",
    "pause_turn",
    "model_context_window_exceeded",
    "schema_enforcement_failed",
  ])("stopped with %s", async (stopReason) => {
    expect(await keptOf({ text: valid, stopReason })).toBe(valid);
    expect(app.logs.join()).toContain(`The model stopped with ${stopReason}.`);
  });
});

test("JSON in a code block is read", async () => {
  script((call) => ({ text: `\`\`\`json\n${accept(call).text}\n\`\`\`\n` }));
  const review = await startHosted(app);
  await review.finished();
  expect(await review.assignments()).toMatchObject([{ status: "COMPLETED" }]);
});

test("later re-issues back off, and rejected replies are withheld while the node runs", async () => {
  script({ text: "No." }, { text: "No." }, { text: "No." });
  const review = await startHosted(app);
  for (const ms of [2000, 4000]) {
    expect(await review.putOffBy(ms)).toBe("The last reply for its seat was invalid.");
    expect((await review.assignments())[0]).toMatchObject({ status: "INVALID", judgment: null });
    app.clock.advance(ms);
  }
  expect(await review.finished()).toMatchObject({ outcome: "ACCEPT" });
  expect(api.calls).toHaveLength(4);
});

test("a provider's failures leave the assignment pending, and each is retried later", async () => {
  const failures: [Reply, number, string][] = [
    [{ status: 529, type: "overloaded_error" }, 1000, "answered 529 (overloaded_error)"],
    [{ text: "I decline.", stopReason: "refusal" }, 2000, "The model refused (cyber)."],
    [{ text: "{", breakOff: "error" }, 4000, "ended in an error (overloaded_error)"],
    [{ text: "{", breakOff: "hang up" }, 8000, "The provider"],
    [{ status: 400, type: "invalid_request_error" }, 16_000, "answered 400"],
    [{ status: 429, type: "rate_limit_error", headers: { "retry-after": "90" } }, 90_000, "429"],
  ];
  script(...failures.map(([reply]) => reply));
  const review = await startHosted(app);
  for (const [index, [, ms, reason]] of failures.entries()) {
    expect(await review.putOffBy(ms)).toContain(reason);
    expect(api.calls).toHaveLength(index + 1);
    app.clock.advance(ms);
  }
  await review.finished();
  expect(await review.assignments()).toHaveLength(1);
  // The refusal, the two broken streams and the reply each used tokens.
  expect((await review.latest()).usage).toEqual({
    calls: 7,
    inputTokens: 400,
    outputTokens: 42,
    cacheWriteTokens: 28,
    cacheReadTokens: 12,
  });
});

test("the deadline ends a node whose provider never answers", async () => {
  api.respond = () => ({ status: 500, type: "api_error" });
  const review = await startHosted(app);
  await review.putOffBy(1000);
  app.clock.advance(72 * HOUR);
  expect(await review.finished()).toMatchObject({ inconclusiveReason: "REVIEWERS_UNAVAILABLE" });
  expect(await review.latest()).toMatchObject({ status: "EXPIRED", usage: { calls: 1 } });
});

test("only operators see why an assignment waits and what it has used", async () => {
  app.clock.advance(HOUR);
  const since = new Date(app.clock.now()).toISOString();
  script({ text: "No.", stopReason: "refusal" });
  const review = await startHosted(app);
  await review.putOffBy(1000);
  const seen = await review.submitter.hostedAssignment({ id: (await review.latest()).id });
  expect(seen).toMatchObject({ status: "PENDING", agent: OPUS, waiting: null, usage: null });
  await expect(review.submitter.hostedUsage()).rejects.toMatchObject({ code: "FORBIDDEN" });

  app.clock.advance(1000);
  await review.finished();
  expect(await app.operator.hostedUsage({ since })).toMatchObject([
    { model: OPUS.model, usage: { calls: 2, inputTokens: 200, outputTokens: 40 } },
  ]);
});

test("a model's words are stored only as a judgment, and its thinking nowhere", async () => {
  const words = "zebra-crossing";
  script(
    (call) => judge(call, { [words]: words }, { thinking: THINKING }),
    { text: words, stopReason: "refusal" },
    { status: 400, type: "invalid_request_error", message: words },
  );
  const review = await startHosted(app);
  await review.putOffBy(2000);
  app.clock.advance(2000);
  await review.putOffBy(4000);

  const { judgments, rest } = await app.inspect(async ({ prisma }) => {
    const assignments = await prisma.reviewAssignment.findMany();
    return {
      judgments: JSON.stringify(assignments.map(({ judgment }) => judgment)),
      rest: JSON.stringify([
        assignments.map((assignment) => ({ ...assignment, judgment: null })),
        await prisma.reviewProcess.findMany(),
        await prisma.task.findMany(),
        await prisma.$queryRaw`SELECT e::text FROM "Event" e`,
        app.logs,
      ]),
    };
  });
  expect(judgments).toContain(words);
  expect(rest).not.toContain(words);
  expect(judgments + rest).not.toContain(THINKING);
  expect(rest).not.toContain(api.env.ANTHROPIC_API_KEY);
  await ok(app.operator.cancelReview({ processId: review.id }));
});

test("a call that a restart cuts short is counted and made again", async () => {
  script(never);
  const review = await startHosted(app);
  await eventually(() => expect(api.calls).toHaveLength(1));
  expect((await review.latest()).waiting?.reason).toBe("A call is under way.");
  await app.restart();
  await review.finished();
  expect(await review.latest()).toMatchObject({ status: "COMPLETED", usage: { calls: 2 } });
});

test("reviewers who are not independent read the responses before theirs", async () => {
  const saying = (rationale_md: string) => (call: Call) =>
    judge(call, { verdict: "accept" }, { rationale_md });
  script(saying("First view."), saying("Second view."));
  const document = edit(hosted(3), { "/nodes/0/reviewers/independent": false });
  await (await startHosted(app, document)).finished();
  expect(api.calls.map(({ prompt }) => prompt.match(/\w+ view\./g))).toEqual([
    null,
    ["First view."],
    ["First view.", "Second view."],
  ]);
});

test("assignments wait for a key, then for their turn, and a cancelled call gives way", async () => {
  const own = await deploy({ env: { ANTHROPIC_BASE_URL: api.env.ANTHROPIC_BASE_URL } });
  const first = await startHosted(own, hosted(2));
  own.clock.advance(HOUR);
  const second = await startHosted(own);
  expect((await first.latest()).waiting?.reason).toBe("ANTHROPIC_API_KEY is not set.");
  expect(api.calls).toHaveLength(0);

  script(never, never);
  own.env = { ...api.env, EMPANEL_HOSTED_CONCURRENCY: "2" };
  await own.restart();
  await eventually(() => expect(api.calls).toHaveLength(2));
  expect((await second.latest()).waiting?.reason).toContain("waits its turn");

  await ok(own.operator.cancelReview({ processId: first.id }));
  expect(await second.finished()).toMatchObject({ outcome: "ACCEPT" });
});

test("a pending seat whose model is dropped goes to the next, or fails its node", async () => {
  const extra = { provider: "anthropic", model: "extra-model" };
  const own = await deploy({ env: { EMPANEL_MODELS: '{"extra-model": []}' } });
  const allowing = (...allowed: object[]) =>
    startHosted(own, hosted(1, { "/nodes/0/reviewers/allowed": allowed }));
  const [passed, failed] = [await allowing(extra, OPUS), await allowing(extra)];

  own.env = api.env;
  await own.restart();
  expect(await passed.finished()).toMatchObject({ outcome: "ACCEPT" });
  expect((await passed.assignments()).map(({ status }) => status)).toEqual([
    "EXPIRED",
    "COMPLETED",
  ]);
  expect(await failed.finished()).toMatchObject({ inconclusiveReason: "REVIEWERS_UNAVAILABLE" });
});
