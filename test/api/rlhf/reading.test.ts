import { expect, test } from "vitest";
import { RlhfRecordEventsDocument } from "../../../src/client/generated/graphql.js";
import { DAY } from "../../support/clock.js";
import { useDeployment } from "../../support/deployment.js";
import { ALLOW_LOOPBACK, newReceiver } from "../../support/receiver.js";
import { draft, newProgram, unverified, verdict } from "../../support/rlhf.js";
import { ok } from "../../support/scenes.js";

const app = useDeployment({ instances: 2, env: ALLOW_LOOPBACK });

test("filters, alone and together", async () => {
  const { program, manager, join, submit, annotate } = await newProgram(app, {
    secondAnnotatorRate: 1,
  });
  const colleague = await join("AUTHOR");
  const names = new Map<string, string>();
  const add = async (name: string, changes: Record<string, unknown>, by?: typeof colleague) => {
    const { id } = await submit(draft(changes), by);
    names.set(id, name);
    return id;
  };
  await annotate(await add("dns", { labels: { area: "dns", tags: ["edge", "cache"], level: 2 } }));
  await add("late", { ticket_closed_at: "2030-01-02T09:00:00Z" });
  app.clock.advance(DAY);
  const today = new Date(app.clock.now()).toISOString();
  const tie = {
    rubric_score_rejected: 3,
    rubric_score_preferred: 3,
    labels: { area: "billing", preference_explanation: "Both work" },
  };
  await annotate(await add("tie", tie, colleague));

  for (const [filter, expected] of [
    [{}, "tie dns"],
    [{ status: null }, "tie late dns"],
    [{ status: "IN_REVIEW" }, "late"],
    [{ labels: { area: "dns", tags: "edge", level: 2 } }, "dns"],
    [{ labels: { area: "dns", level: "2" } }, ""],
    [{ labels: { "area') OR ('1": "dns" } }, ""],
    [{ author: colleague.handle }, "tie"],
    [{ author: colleague.id, minScorePreferred: 4 }, ""],
    [{ minScorePreferred: 4 }, "dns"],
    [{ maxScoreRejected: 2 }, "dns"],
    [{ preference: "TIE" }, "tie"],
    [{ agreement: "DISAGREED" }, "tie"],
    [{ secondAnnotator: "SAMPLED" }, "dns"],
    [{ createdSince: today }, "tie"],
    [{ createdBefore: today }, "dns"],
    [{ deliveredSince: today }, "tie"],
    [{ deliveredBefore: today }, "dns"],
    [{ status: null, overdue: true }, "late"],
    [{ status: null, overdue: false }, "tie dns"],
    [{ status: null, stalled: true }, ""],
  ] as const) {
    const { nodes, totalCount } = await manager.rlhfRecords({ program, ...filter });
    const found = nodes.map(({ id }) => names.get(id)).join(" ");
    expect({ filter, found }).toEqual({ filter, found: expected });
    expect(totalCount).toBe(nodes.length);
  }
  const { pageInfo } = await manager.rlhfRecords({ program, first: 1 });
  expect(await manager.rlhfRecords({ program, after: pageInfo.endCursor })).toMatchObject({
    nodes: [{ labels: { area: "dns" } }],
    totalCount: 2,
  });
});

test("a record with no deadline is not overdue", async () => {
  const { program, manager, submit } = await newProgram(app);
  const { id } = await submit({ ...unverified(), ticket_closed_at: undefined });
  const found = async (overdue: boolean) =>
    (await manager.rlhfRecords({ program, status: "IN_REVIEW", overdue })).nodes;
  expect(await found(true)).toEqual([]);
  expect(await found(false)).toMatchObject([{ id, deliveryDueAt: null }]);
});

test("changes list every entry and exit, from a cursor that never expires", async () => {
  const { program, reader, accept, submit } = await newProgram(app);
  const start = (await reader.rlhfChanges({ program })).pageInfo.endCursor;
  const [kept, dropped] = [await accept(), await accept()];
  await submit(unverified());
  await ok(reader.rejectRlhfRecord({ recordId: dropped.id, reason: "Vague" }));
  await app.housekeepAfter(40 * DAY);

  const first = await reader.rlhfChanges({ program, after: start, first: 2 });
  const rest = await reader.rlhfChanges({ program, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...rest.nodes]).toEqual([
    { kind: "UPSERT", recordId: kept.id, document: kept.document },
    { kind: "UPSERT", recordId: dropped.id, document: null },
    { kind: "REMOVE", recordId: dropped.id, document: null },
  ]);
  const { endCursor } = rest.pageInfo;
  expect(await reader.rlhfChanges({ program, after: endCursor })).toMatchObject({
    nodes: [],
    pageInfo: { endCursor },
  });
  const other = await newProgram(app);
  await expect(
    other.reader.rlhfChanges({ program: other.program, after: start }),
  ).rejects.toMatchObject({ code: "INVALID_INPUT" });
});

test("events are each subscriber's own, and resume on another instance after a restart", async () => {
  const { program, author, reader, manager, join, submit, annotate, accept } =
    await newProgram(app);
  const after = await reader.eventCursor();
  const sent = unverified();
  const { id } = await submit(sent);
  await submit(unverified(), await join("AUTHOR"));
  await (await newProgram(app)).accept();
  await annotate(id, verdict("reject"));
  await accept({ ...sent, prompt: "Serve the newest build" });
  const first = await (await reader.subscribe(RlhfRecordEventsDocument, { program, after })).next();
  expect(first).toMatchObject({ recordId: id, status: "ACCEPTED", record: { revision: 2 } });

  await app.restart();
  await ok(manager.withdrawConsent({ program, sourceTicketId: sent.source_ticket_id }));
  const resumed = await app
    .on(1, reader)
    .subscribe(RlhfRecordEventsDocument, { program, after: first.cursor }, "sse");
  expect(await resumed.next()).toMatchObject({ recordId: id, status: "WITHDRAWN", record: null });
  const own = await (await author.subscribe(RlhfRecordEventsDocument, { program, after })).take(5);
  expect(own.map(({ status }) => status)).toEqual([
    "IN_REVIEW",
    "REJECTED",
    "IN_REVIEW",
    "ACCEPTED",
    "WITHDRAWN",
  ]);
});

test("a subscriber who loses a role stops hearing what it showed", async () => {
  const { program, manager, join, accept, submit } = await newProgram(app);
  const member = await join("AUTHOR", "READER");
  const events = await member.subscribe(RlhfRecordEventsDocument, { program });
  const { id: before } = await accept();
  expect(await events.next()).toMatchObject({ recordId: before });

  await ok(manager.revokeProgramRole({ program, userId: member.handle, role: "READER" }));
  await accept();
  const { id: own } = await submit(unverified(), member);
  expect(await events.next()).toMatchObject({ recordId: own });
});

test("webhooks name a record as it enters and leaves, and carry none of it", async () => {
  const { program, reader, accept } = await newProgram(app);
  const receiver = await newReceiver(app, { events: ["RECORD_ACCEPTED", "RECORD_REMOVED"] });
  const { id } = await accept();
  const data = { rlhf_record_id: id, program_id: (await reader.rlhfProgram({ program }))!.id };
  const accepted = await receiver.answer();
  await ok(reader.rejectRlhfRecord({ recordId: id, reason: "Vague" }));
  const removed = await receiver.answer();

  expect([accepted.type, accepted.data, removed.type, removed.data]).toEqual([
    "record.accepted",
    data,
    "record.removed",
    data,
  ]);
});

test("a record comes back as a draft to mend, for those who may revise it", async () => {
  const { author, reader, manager, join, accept, read } = await newProgram(app);
  const sent = draft({ consent: { training_use: true, opt_out: false, form: "web" } });
  const { id, deliveredAt } = await accept(sent);
  const draftFor = async (viewer: typeof author) => (await viewer.rlhfRecordDraft({ id }))?.draft;

  const { preferred_verified: _word, ...written } = sent;
  expect(await draftFor(author)).toEqual({ ...written, redaction: {} });
  expect(await draftFor(reader)).toBeNull();

  const mended = { ...((await draftFor(manager)) as object), preferred_output: "Rebind it" };
  await ok(author.reviseRlhfRecord({ recordId: id, draft: mended }));
  expect(await read(id)).toMatchObject({
    revision: 2,
    deliveredAt: null,
    firstDeliveredAt: deliveredAt,
  });
  expect(await draftFor(await join("MANAGER", "ANNOTATOR"))).toBeNull();
});
