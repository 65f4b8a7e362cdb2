import { expect, test } from "vitest";
import { RlhfRecordEventsDocument } from "../../../src/client/generated/graphql.js";
import { SECOND_ANNOTATOR } from "../../../src/rlhf/protocol.js";
import { empanel } from "../../cli/run.js";
import { edit } from "../../engine/language/documents.js";
import { type Actor, useDeployment } from "../../support/deployment.js";
import { eventually, OPUS } from "../../support/hosted.js";
import { judge, useMessagesApi } from "../../support/messages-api.js";
import { draft, newProgram, tablesHolding, unverified, verdict } from "../../support/rlhf.js";
import { claim, codesOf, ok, publish, review } from "../../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment({ env: api.env });

/** The same words in every string of a draft. */
const everywhere = (words: string) => ({
  prompt: `It fails. ${words}`,
  stated_objective: words,
  platform_output_or_diagnosis: words,
  rejected_output: `Wait. ${words}`,
  preferred_output: `Rebind it. ${words}`,
  engineer_diagnosis: words,
  engineer_remediation: [words],
  labels: { note: words, nested: [{ [words]: 1 }] },
  consent: { training_use: true, opt_out: false, lawful_basis: words, more: words },
  redaction: { notes: words },
});

/** Answers with the same words in every string of a response. */
async function answer(
  reviewer: Actor,
  processId: string,
  node: string,
  says: string,
  words: string,
) {
  const { id: assignmentId } = await claim(reviewer, processId, node);
  const { resourceUri } = (await reviewer.reviewAssignment({ id: assignmentId }))!.bundle!
    .materials[0]!;
  const input = {
    assignmentId,
    ...verdict(says, {}, words),
    citations: [{ resourceUri, locator: words, quote: words }],
    assistance: { provider: words, model: words, config: { [words]: words } },
  };
  return ok(reviewer.respondToAssignment({ input }));
}

async function decline(reviewer: Actor, processId: string, reason: string) {
  const { id: assignmentId } = await claim(reviewer, processId, "second");
  return ok(reviewer.declineAssignment({ assignmentId, reason }));
}

async function exported(reader: Actor, program: string) {
  const text = await (await reader.fetch(`/api/programs/${program}/export`)).text();
  expect(text).toContain("[EMAIL_1]");
  return text;
}

/** A program whose second annotator is a model, and whose first reply cannot be read. */
async function hostedProgram(words: string) {
  const replies = [{ text: words }];
  api.respond = (call) =>
    replies.shift() ?? judge(call, verdict("reject").response, { rationale_md: words });
  const reviewers = { kind: "agent", count: 1, allowed: [OPUS] };
  const protocol = await publish(app, edit(SECOND_ANNOTATOR, { "/nodes/0/reviewers": reviewers }));
  const scene = await newProgram(app, { protocol });
  const rejected = async (sent: unknown) => {
    const { id } = await scene.submit(sent);
    await eventually(async () =>
      expect(await scene.read(id)).toMatchObject({ status: "REJECTED" }),
    );
    return scene.read(id);
  };
  return { ...scene, rejected };
}

test("planted secrets are in no table, log, event, error, prompt or export", async () => {
  const words = `Mail planted@mail.example.org, key ghp_${"Planted0".repeat(4)}Ab12, postgres://app:plantedPw9@db.internal/app`;
  const PLANTED = /planted|77310452/i;
  const { program, author, annotator, adjudicator, reader, manager, join, submit, send, read } =
    await newProgram(app);
  const events = await manager.subscribe(RlhfRecordEventsDocument, { program });
  const sent = draft({
    ...everywhere(`${words} Plantedworks, PLANTED-CUSTOMER, ticket #77310452`),
    source_ticket_id: " 77310452 ",
    customer_ref: "planted-customer",
    known_identifiers: ["plantedworks"],
    review: { rejection_reason: words },
  });
  const { id, reviewProcess } = await submit(sent);
  const seen: unknown[] = [
    await decline(await join("ANNOTATOR"), reviewProcess!.id, words),
    await answer(annotator, reviewProcess!.id, "second", "unsure", words),
    await answer(adjudicator, reviewProcess!.id, "adjudicate", "accept", words),
    (await read(id)).document,
    await exported(reader, program),
    await reader.rlhfChanges({ program }),
    await ok(reader.rejectRlhfRecord({ recordId: id, reason: `${words} See ticket #77310452` })),
    (await events.take(3)).map((event) => ({
      ...event,
      record: { ...event.record, ticketId: null },
    })),
    await send({ ...sent, preference: words, [words]: 1 }),
    await send({ ...sent, preference: words, ticket_closed_at: words }),
    await send({ ...sent, author: words.slice(0, 30) }),
    await send({ ...sent, labels: { [words]: "\0" } }),
    await send({ ...sent, redaction: { [words]: "\0" } }),
    await author.graphql(
      `mutation ($draft: RlhfDraftInput!) { submitRlhfRecord(program: "${program}", draft: $draft) { effect } }`,
      { draft: { prompt: words, rubricScoreRejected: words } },
    ),
    await (await hostedProgram(words)).rejected(unverified(everywhere(words))),
    api.calls,
    app.logs,
  ];

  expect(seen.map((one) => JSON.stringify(one)).filter((one) => PLANTED.test(one))).toEqual([]);
  expect(await tablesHolding(app, PLANTED)).toEqual([]);
  expect(await tablesHolding(app, /Mail \[EMAIL_1]/)).toEqual([
    "Chunk",
    "Material",
    "ReviewAssignment",
    "RlhfRecord",
  ]);
});

test("nothing is kept of a draft with no consent, a preview or a dry run", async () => {
  const { program, author, send } = await newProgram(app);
  const sent = draft(everywhere("unconsented words"));
  const refused = [
    await send({ ...sent, consent: { training_use: false, opt_out: false } }),
    await send({ ...sent, consent: undefined }),
  ];
  await ok(author.previewRlhfDraft({ program, draft: sent }));
  expect(await author.importRlhfRecords({ program, drafts: [sent], dryRun: true })).toMatchObject([
    { effect: "CREATED", record: null },
  ]);
  refused.push(await send({ ...sent, consent: { training_use: true, opt_out: true } }));

  expect(refused).toMatchObject(Array(3).fill({ userErrors: [{ code: "NO_CONSENT" }] }));
  expect(JSON.stringify([refused, app.logs])).not.toContain("unconsented");
  expect(await tablesHolding(app, /unconsented/)).toEqual([]);
});

test("only the newest revision keeps its text, and a withdrawn record none", async () => {
  const { program, annotator, adjudicator, reader, manager, join, submit, read } =
    await newProgram(app);
  const ticket = { source_ticket_id: "erased-1" };
  const { id, reviewProcess: first } = await submit(
    draft({ ...everywhere("first marker"), ...ticket }),
  );
  await answer(annotator, first!.id, "second", "reject", "first marker");
  const { reviewProcess: second } = await submit(
    draft({ ...everywhere("second marker"), ...ticket }),
  );
  expect(await tablesHolding(app, /first marker/)).toEqual([]);

  await decline(await join("ANNOTATOR"), second!.id, "second marker");
  await answer(annotator, second!.id, "second", "unsure", "second marker");
  await answer(adjudicator, second!.id, "adjudicate", "accept", "second marker");
  await ok(reader.rejectRlhfRecord({ recordId: id, reason: "second marker" }));
  const hosted = await hostedProgram("second marker");
  expect(await hosted.rejected(unverified(ticket))).toMatchObject({
    rejectionReason: "second marker",
  });
  expect(await tablesHolding(app, /second marker/)).toEqual([
    "Chunk",
    "Material",
    "ReviewAssignment",
    "RlhfRecord",
  ]);

  await ok(manager.withdrawConsent({ program, sourceTicketId: "erased-1" }));
  await ok(app.operator.withdrawConsent({ program: hosted.program, sourceTicketId: "erased-1" }));
  expect(await tablesHolding(app, /(first|second) marker|erased-1/)).toEqual([]);
  expect(await read(id)).toMatchObject({
    status: "WITHDRAWN",
    ticketId: null,
    rubricScorePreferred: 5,
    secondScores: { rejected: 2, preferred: 5 },
  });
  for (const process of [first!, second!]) {
    const { record } = (await manager.processRecord({ id: process.id }))!;
    expect(await empanel(["audit", "-"], JSON.stringify(record))).toMatchObject({
      code: 0,
      stderr: "",
    });
  }
});

test("a withdrawal ends a review under way, and its holder can read and add nothing", async () => {
  const { program, annotator, manager, submit } = await newProgram(app);
  const sent = unverified();
  const { id: assignmentId, processId } = await claim(
    annotator,
    (await submit(sent)).reviewProcess!.id,
    "second",
  );
  const { url } = (await annotator.reviewAssignment({ id: assignmentId }))!.bundle!.materials[0]!;
  expect((await annotator.fetch(url)).status).toBe(200);

  await ok(manager.withdrawConsent({ program, sourceTicketId: sent.source_ticket_id }));
  expect((await annotator.fetch(url)).status).toBe(404);
  const input = { assignmentId, ...verdict("accept", {}, "late marker") };
  expect(await codesOf(annotator.respondToAssignment({ input }))).toHaveLength(1);
  expect(await manager.reviewProcess({ id: processId })).toMatchObject({
    inconclusiveReason: "SUBJECT_WITHDRAWN",
  });
  expect(await tablesHolding(app, /late marker/)).toEqual([]);
});

test("erasure is the one change that the triggers allow, and only once it is withdrawn", async () => {
  const { program, annotator, manager, submit } = await newProgram(app);
  const reviewed = async (sent: unknown) =>
    (await review(annotator, (await submit(sent)).reviewProcess!.id, verdict("accept"), "second"))
      .id;
  const kept = await reviewed(unverified());
  const erased = await reviewed(unverified({ source_ticket_id: "gone" }));
  await ok(manager.withdrawConsent({ program, sourceTicketId: "gone" }));

  await app.inspect(async ({ prisma }) => {
    const set = (id: string, change: string) =>
      prisma.$executeRawUnsafe(`UPDATE "ReviewAssignment" SET ${change} WHERE id = $1`, id);
    const erasure = "judgment = erased_judgment(status, judgment)";
    expect(await set(erased, erasure)).toBe(1);
    await expect(set(kept, erasure)).rejects.toThrow("cannot be changed");
    for (const change of [
      `judgment = jsonb_set(judgment, '{response,verdict}', '"reject"')`,
      `judgment = jsonb_set(judgment, '{rationale_md}', '"Other words"')`,
      `judgment = NULL`,
      `status = 'declined'`,
      `"reviewerId" = NULL`,
      `"declineReason" = 'Other words'`,
    ]) {
      await expect(set(erased, change)).rejects.toThrow("cannot be changed");
    }
    await expect(prisma.$executeRaw`DELETE FROM "ReviewAssignment"`).rejects.toThrow(
      "cannot be deleted",
    );
  });
});
