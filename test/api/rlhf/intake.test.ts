import { describe, expect, test } from "vitest";
import exampleDraft from "../../../schemas/examples/rlhf-draft.ticket.json" with { type: "json" };
import exampleRecord from "../../../schemas/examples/rlhf-record.accepted.json" with { type: "json" };
import { SubmitRlhfRecordDocument } from "../../../src/client/generated/graphql.js";
import { recordShape } from "../../../src/rlhf/document.js";
import { useDeployment } from "../../support/deployment.js";
import { draft, newProgram, TICKED, unverified, verdict } from "../../support/rlhf.js";
import { codesOf, ok } from "../../support/scenes.js";

const app = useDeployment();

const TIE = { rubric_score_rejected: 3, rubric_score_preferred: 3 };

test("the example draft becomes the example record", async () => {
  const { accept, annotator } = await newProgram(app);
  const { id, sourceTicketId, document } = await accept(exampleDraft);
  expect(recordShape.parse(document)).toEqual({
    ...exampleRecord,
    record_id: id,
    source_ticket_id: sourceTicketId,
    review: { ...exampleRecord.review, second_reviewer_id: annotator.id },
  });
});

test("a finished record from elsewhere is never accepted on its own word", async () => {
  const record = await (await newProgram(app)).submit(exampleRecord);
  expect(record).toMatchObject({
    status: "IN_REVIEW",
    agreement: "NOT_REVIEWED",
    redaction: { complete: false },
  });
  expect(record.id).not.toBe(exampleRecord.record_id);
});

test.each([
  ["more than a year in the future", { ticket_closed_at: "2062-12-13T09:00:00Z" }],
  ["send it as text", { labels: { ids: [2 ** 63] } }],
])("a value that would mislead is refused: %s", async (why, changes) => {
  const { userErrors } = await (await newProgram(app)).send(draft(changes));
  expect(userErrors).toMatchObject([
    { code: "INVALID_INPUT", message: expect.stringContaining(why) },
  ]);
});

describe("consent", () => {
  test.each([
    [undefined, "IN_REVIEW", []],
    [{ training_use: "yes", opt_out: false }, "IN_REVIEW", []],
    [{ training_use: true }, "IN_REVIEW", []],
    [{ training_use: false, opt_out: false }, "WITHDRAWN", ["NO_CONSENT"]],
    [{ training_use: true, opt_out: true }, "WITHDRAWN", ["NO_CONSENT"]],
  ])("of %j is refused, and leaves the ticket's record %s", async (consent, status, again) => {
    const { submit, send, read } = await newProgram(app);
    const sent = unverified();
    const { id } = await submit(sent);
    expect(
      await codesOf(send({ source_ticket_id: sent.source_ticket_id, prompt: "\0", consent })),
    ).toEqual(["NO_CONSENT"]);
    expect(await read(id)).toMatchObject({ status });
    expect(await codesOf(send(sent))).toEqual(again);
  });

  test("only an opt-out bars a ticket that has no record", async () => {
    const { send } = await newProgram(app);
    const [undecided, optedOut] = [draft(), draft()];
    await send({ ...undecided, consent: { training_use: false, opt_out: false } });
    await send({ ...optedOut, consent: { training_use: true, opt_out: true } });
    expect([await codesOf(send(undecided)), await codesOf(send(optedOut))]).toEqual([
      [],
      ["NO_CONSENT"],
    ]);
  });

  test("is withdrawn by customer, with a dry run first", async () => {
    const { program, manager, submit, send, read } = await newProgram(app);
    const ofCustomer = [
      await submit(draft({ customer_ref: "Big-Shop" })),
      await submit(draft({ customer_ref: " big-shop" })),
    ];
    const others = [await submit(draft({ customer_ref: "small-shop" })), await submit()];
    const expected = { recordIds: ofCustomer.map(({ id }) => id), recordsWithoutCustomer: 1 };
    const withdrawn = async () =>
      Promise.all(
        [...ofCustomer, ...others].map(async ({ id }) => (await read(id)).status === "WITHDRAWN"),
      );

    expect(
      await manager.withdrawConsent({ program, customerRef: "BIG-SHOP", dryRun: true }),
    ).toMatchObject(expected);
    expect(await withdrawn()).toEqual([false, false, false, false]);
    expect(await manager.withdrawConsent({ program, customerRef: "BIG-SHOP" })).toMatchObject(
      expected,
    );
    expect(await withdrawn()).toEqual([true, true, false, false]);
    expect(await codesOf(send(draft({ customer_ref: "big-shop" })))).toEqual(["NO_CONSENT"]);
    expect(await codesOf(send(draft({ source_ticket_id: ofCustomer[0]!.ticketId })))).toEqual([
      "NO_CONSENT",
    ]);
    expect(await codesOf(manager.withdrawConsent({ program }))).toEqual(["INVALID_INPUT"]);
  });

  test("is withdrawn by an id as a helpdesk shows it", async () => {
    const { program, manager, submit } = await newProgram(app);
    const { id } = await submit(draft({ source_ticket_id: 48211 }));
    expect(await manager.withdrawConsent({ program, sourceTicketId: "#48211" })).toMatchObject({
      recordIds: [id],
    });
  });

  test("is withdrawn by token, and an old export does not bring the record back", async () => {
    const { program, manager, accept, send } = await newProgram(app);
    const [byId, byToken] = [await accept(), await accept()];
    expect(await codesOf(send(byId.document))).toEqual(["DUPLICATE"]);
    await ok(manager.withdrawConsent({ program, sourceTicketId: byId.ticketId }));
    expect(
      await manager.withdrawConsent({ program, sourceTicketId: byToken.sourceTicketId }),
    ).toMatchObject({ recordIds: [byToken.id] });
    for (const { document } of [byId, byToken])
      expect(await codesOf(send(document))).toEqual(["NO_CONSENT"]);
  });
});

describe("redaction", () => {
  test("gives one value one placeholder, and keeps technical text", async () => {
    const { submit } = await newProgram(app, {
      removeTerms: ["Bluefin"],
      removePatterns: ["WS-\\d{4}"],
    });
    const { prompt, preferredOutput, redaction } = await submit(
      draft({
        source_ticket_id: 200,
        prompt: "Ticket 200: a@mail.example.org and b@mail.example.org run bluefin in WS-1234",
        preferred_output: "Tell b@mail.example.org that src/app.ts gives HTTP 200 in v2.4.1",
      }),
    );
    expect(prompt).toMatch(/^Ticket \[\w+]: \[EMAIL_1] and \[EMAIL_2] run \[\w+] in \[\w+]$/);
    expect(preferredOutput).toBe("Tell [EMAIL_2] that src/app.ts gives HTTP 200 in v2.4.1");
    expect(redaction).toMatchObject({ spansRemoved: 6 });
  });

  test("never renames the format's own keys", async () => {
    const { accept } = await newProgram(app, { removePatterns: ["[a-z]+_[a-z]+"] });
    const { document } = await accept(
      draft({ ...TIE, labels: { preference_explanation: "Both work" } }),
    );
    expect(document).toMatchObject({
      consent: { training_use: true, opt_out: false },
      preference: "tie",
    });
  });

  test("a previewed draft is submitted with nothing left to remove", async () => {
    const { program, author, submit } = await newProgram(app, { secondAnnotatorRate: 1 });
    const preview = await ok(
      author.previewRlhfDraft({ program, draft: draft({ prompt: "Ask a@mail.example.org" }) }),
    );
    expect(preview).toMatchObject({
      spans: [{ path: "/prompt", start: 4, placeholder: "[EMAIL_1]" }],
      pairProblem: null,
    });
    expect(await submit(preview.draft)).toMatchObject({
      secondAnnotator: "SAMPLED",
      redaction: { spansRemoved: 1 },
    });
    expect(await author.previewRlhfDraft({ program, draft: draft(TIE) })).toMatchObject({
      pairProblem: expect.stringContaining("tie"),
    });
    expect(await codesOf(author.previewRlhfDraft({ program, draft: [] }))).toEqual([
      "INVALID_INPUT",
    ]);
  });
});

test.each([
  [
    "same after redaction",
    {
      rejected_output: "Key: sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc",
      preferred_output: "Key: sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc\n",
    },
  ],
  ["contradicts", { preference: "rejected_wins" }],
  ["tie needs", TIE],
  ["rejected_wins needs", { rubric_score_preferred: 1, labels: { preference_explanation: " " } }],
])("the pair check rejects with the reason: %s", async (reason, changes) => {
  expect(await (await newProgram(app)).submit(draft(changes))).toMatchObject({
    status: "REJECTED",
    rejectedBy: "PAIR_CHECK",
    rejectionReason: expect.stringContaining(reason),
    reviewProcess: null,
    reworkDueAt: "2030-01-10T09:00:00.000Z",
  });
});

test("a second annotator is required, sampled or skipped", async () => {
  const { program, author, read } = await newProgram(app);
  const required = [
    unverified(),
    draft({ redaction: undefined }),
    draft({ redaction: { checklist: { ...TICKED, secrets: false } } }),
    draft({ prompt: "Ask a@mail.example.org" }),
    draft({ ...TIE, labels: { preference_explanation: "Both work" } }),
  ];
  const results = await author.importRlhfRecords({
    program,
    drafts: [...required, ...Array.from({ length: 40 }, () => draft())],
  });
  const routes = results.map(({ record }) => `${record!.secondAnnotator} ${record!.status}`);

  expect(new Set(routes.slice(0, 5))).toEqual(new Set(["REQUIRED IN_REVIEW"]));
  expect(new Set(routes.slice(5))).toEqual(new Set(["SAMPLED IN_REVIEW", "SKIPPED ACCEPTED"]));
  const { document } = await read(results[routes.indexOf("SKIPPED ACCEPTED")]!.record!.id);
  expect(recordShape.parse(document).review).toEqual({
    second_annotator: "skipped",
    agreement: "not_reviewed",
    acceptance: "first_pass_accepted",
  });
});

test("a bad draft costs only its own row", async () => {
  const { program, author, manager } = await newProgram(app);
  const bad = [
    draft({ prompt: "a\0b" }),
    draft({ engineer_remediation: ["\uD83D"] }),
    draft({ source_ticket_id: "a\0b" }),
    draft({ labels: { "\uDC00": 1 } }),
    draft({ ticket_closed_at: "0000-01-01T00:00:00Z" }),
    draft({ ticket_closed_at: "9999-12-31T23:59:59Z" }),
    draft({ prompt: "x".repeat(1024 * 1024) }),
    "text",
  ];
  const prompt = "👩‍🔧 配置 שלום\u2028done";
  const results = await author.importRlhfRecords({
    program,
    drafts: bad.flatMap((one) => [one, draft({ prompt })]),
  });

  expect(results.map(({ effect, userErrors }) => effect ?? userErrors[0]!.code)).toEqual(
    bad.flatMap(() => ["INVALID_INPUT", "CREATED"]),
  );
  expect(
    (await manager.rlhfRecords({ program, status: null })).nodes.map((record) => record.prompt),
  ).toEqual(bad.map(() => prompt));
  await expect(author.importRlhfRecords({ program, drafts: Array(1001).fill({}) })).rejects.toThrow(
    "at most 1000",
  );
});

test("a ticket has one record, through repeats, rework and revision", async () => {
  const { author, join, send, submit, annotate } = await newProgram(app);
  const first = unverified({ source_ticket_id: "T-1" });
  const second = draft({ source_ticket_id: " t-1 ", prompt: "Serve the newest build" });
  const { id } = await submit(first);
  expect(await send({ ...first, source_ticket_id: "t-1" })).toMatchObject({
    effect: "UNCHANGED",
    record: { id },
  });
  expect(await codesOf(send(second))).toEqual(["DUPLICATE"]);

  await annotate(id, verdict("reject"));
  expect(await send(second, await join("AUTHOR"))).toMatchObject({
    record: null,
    userErrors: [{ code: "DUPLICATE" }],
  });
  expect(await send(first)).toMatchObject({ effect: "UNCHANGED", record: { status: "REJECTED" } });
  expect(await send(second)).toMatchObject({
    effect: "REWORKED",
    record: {
      id,
      revision: 2,
      secondAnnotator: "REQUIRED",
      rejectionReason: null,
      reworkDueAt: null,
    },
  });
  expect((await annotate(id)).document).toMatchObject({
    prompt: second.prompt,
    review: { acceptance: "accepted_after_rework" },
  });
  expect(await send(first)).toMatchObject({ effect: "UNCHANGED", record: { revision: 2 } });

  const revise = (changes: object) =>
    author.reviseRlhfRecord({ recordId: id, draft: { ...second, ...changes } });
  expect(await codesOf(revise({ source_ticket_id: "T-2" }))).toEqual(["INVALID_INPUT"]);
  const { record: third } = await ok(revise({ prompt: "Third" }));
  expect(third).toMatchObject({
    status: "IN_REVIEW",
    revision: 3,
    document: null,
    ticketId: "T-1",
  });
  await ok(revise({ prompt: "Fourth" }));
  expect(await author.reviewProcess({ id: third.reviewProcess!.id })).toMatchObject({
    status: "FINISHED",
    outcome: null,
  });
  expect(await annotate(id)).toMatchObject({ status: "ACCEPTED", prompt: "Fourth" });
});

test("labels must meet the program's schema", async () => {
  const labelsSchema = {
    type: "object",
    properties: { intent: { enum: ["billing"] } },
    required: ["intent"],
  };
  const { send } = await newProgram(app, { labelsSchema });
  await ok(send(draft({ labels: { intent: "billing" } })));
  expect(await codesOf(send(draft()))).toEqual(["INVALID_INPUT"]);
  expect(await send(draft({ labels: { intent: "other" } }))).toMatchObject({
    userErrors: [{ path: "/labels/intent" }],
  });
});

test("a typed draft is the same draft", async () => {
  const { program, author, send } = await newProgram(app);
  const sent = draft({
    redaction: { checklist: { api_keys: true } },
    labels: { errorClass: "dns" },
    preference: "preferred_wins",
    ticket_closed_at: "2030-01-04T16:00:00.000Z",
  });
  const typed = {
    sourceTicketId: sent.source_ticket_id,
    prompt: sent.prompt,
    statedObjective: sent.stated_objective,
    rejectedOutput: sent.rejected_output,
    preferredOutput: sent.preferred_output,
    rubricScoreRejected: 2,
    rubricScorePreferred: 5,
    preference: "PREFERRED_WINS" as const,
    engineerRemediation: sent.engineer_remediation,
    labels: { errorClass: "dns" },
    consent: { trainingUse: true, optOut: false, lawfulBasis: null },
    redaction: { checklist: { apiKeys: true } },
    preferredVerified: true,
    ticketClosedAt: "2030-01-04T16:00:00Z",
  };
  const { record } = await ok(author.submitRlhfRecord({ program, draft: typed }));
  expect(record).toMatchObject({ deliveryDueAt: "2030-01-08T16:00:00.000Z" });
  expect(await send(sent)).toMatchObject({ effect: "UNCHANGED", record: { id: record.id } });
});

test("a typed draft of the wrong type is refused by its field, not by its text", async () => {
  const { program, author } = await newProgram(app);
  const wrong: any = {
    prompt: ["Private words"],
    preference: "Private words",
    ticketClosedAt: "Private words",
    "Private words": 1,
  };
  const { errors } = await author.graphql(String(SubmitRlhfRecordDocument), {
    program,
    draft: wrong,
  });
  expect(JSON.stringify(errors)).not.toContain("Private");
  expect(JSON.stringify(errors)).toMatch(
    /draft\.prompt is invalid.*sourceTicketId.*draft\.ticketClosedAt is invalid/,
  );
});
