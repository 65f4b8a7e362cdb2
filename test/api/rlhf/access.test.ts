import { describe, expect, test } from "vitest";
import {
  ProcessEventsDocument,
  RlhfRecordEventsDocument,
} from "../../../src/client/generated/graphql.js";
import { type Actor, deploy, useDeployment } from "../../support/deployment.js";
import { draft, newProgram, unverified, verdict } from "../../support/rlhf.js";
import { claim, codesOf, ok, unique } from "../../support/scenes.js";

const app = useDeployment();

const isAllowed = (asking: Promise<any>) =>
  asking.then(
    (reply) => reply !== null && reply.userErrors?.[0]?.code !== "NOT_FOUND",
    (error) => (error.code === "FORBIDDEN" ? false : Promise.reject(error)),
  );

test("each role may do what it says, and nothing in another program", async () => {
  const { program, author, annotator, reader, manager, join, accept, submit } =
    await newProgram(app);
  const stranger = await (await newProgram(app)).join("AUTHOR", "ANNOTATOR", "READER", "MANAGER");
  const people = {
    author,
    colleague: await join("AUTHOR"),
    annotator,
    reader,
    manager,
    stranger,
    operator: app.operator,
  };
  const sent = unverified();
  const [accepted, waiting] = [await accept(), await submit(sent)];
  const who = async (ask: (person: Actor) => Promise<unknown>) => {
    const allowed = [];
    for (const [name, person] of Object.entries(people))
      if (await isAllowed(ask(person))) allowed.push(name);
    return allowed.join(" ");
  };
  const labels = [{ recordId: accepted.id, scoreRejected: 2, scorePreferred: 5 }];

  expect({
    program: await who((one) => one.rlhfProgram({ program })),
    import: await who((one) => one.importRlhfRecords({ program, drafts: [] })),
    preview: await who((one) => one.previewRlhfDraft({ program, draft: sent })),
    list: await who((one) => one.rlhfRecords({ program })),
    accepted: await who((one) => one.rlhfRecord({ id: accepted.id })),
    waiting: await who((one) => one.rlhfRecord({ id: waiting.id })),
    process: await who((one) => one.reviewProcess({ id: waiting.reviewProcess!.id })),
    revise: await who((one) => one.reviseRlhfRecord({ recordId: waiting.id, draft: sent })),
    changes: await who((one) => one.rlhfChanges({ program })),
    report: await who((one) => one.rlhfReport({ program })),
    sample: await who((one) => one.rlhfLabellingSample({ program, size: 1 })),
    gold: await who((one) => one.addGoldLabels({ program, labels })),
    reject: await who((one) => one.rejectRlhfRecord({ recordId: accepted.id, reason: "Vague" })),
    restart: await who((one) => one.restartRlhfReview({ recordId: waiting.id })),
    withdraw: await who((one) => one.withdrawConsent({ program, sourceTicketId: "none" })),
    members: await who((one) => one.programMembers({ program })),
    grant: await who((one) => one.grantProgramRole({ program, userId: reader.id, role: "READER" })),
    update: await who((one) => one.updateRlhfProgram({ input: { program } })),
  }).toEqual({
    program: "author colleague annotator reader manager operator",
    import: "author colleague manager operator",
    preview: "author colleague manager operator",
    list: "author colleague reader manager operator",
    accepted: "author reader manager operator",
    waiting: "author manager operator",
    process: "author annotator manager operator",
    revise: "author manager operator",
    changes: "reader manager operator",
    report: "reader manager operator",
    sample: "reader manager operator",
    gold: "reader manager operator",
    reject: "reader manager operator",
    restart: "manager operator",
    withdraw: "manager operator",
    members: "manager operator",
    grant: "manager operator",
    update: "operator",
  });
  for (const outsider of [stranger, reader])
    expect(
      await codesOf(outsider.claimSeat({ processId: waiting.reviewProcess!.id, nodeId: "second" })),
    ).toHaveLength(1);
  expect(await people.colleague.rlhfRecords({ program, status: null })).toMatchObject({
    totalCount: 0,
  });
  await expect(
    (await stranger.subscribe(RlhfRecordEventsDocument, { program })).next(),
  ).rejects.toMatchObject({ code: "FORBIDDEN" });
});

test("one ticket is two in two programs, and a reader has only its token", async () => {
  const [ours, theirs] = [await newProgram(app), await newProgram(app)];
  const sent = draft();
  const [our, their] = [await ours.accept(sent), await theirs.accept(sent)];
  expect(our.sourceTicketId).not.toBe(their.sourceTicketId);
  const labels = [{ recordId: their.id, scoreRejected: 1, scorePreferred: 2 }];
  expect(await codesOf(ours.manager.addGoldLabels({ program: ours.program, labels }))).toEqual([
    "NOT_FOUND",
  ]);
  await ok(
    ours.manager.withdrawConsent({ program: ours.program, sourceTicketId: sent.source_ticket_id }),
  );

  const { program, reader, manager } = theirs;
  expect(await reader.rlhfRecord({ id: their.id })).toMatchObject({
    status: "ACCEPTED",
    ticketId: null,
  });
  const found = async (by: Actor, sourceTicketId: string) =>
    (await by.rlhfRecords({ program, sourceTicketId })).totalCount;
  expect([
    await found(manager, sent.source_ticket_id),
    await found(reader, sent.source_ticket_id),
    await found(reader, their.sourceTicketId),
  ]).toEqual([1, 0, 1]);
});

test("neither an author nor the manager who submits for them can review the record", async () => {
  const { join, submit, send } = await newProgram(app);
  const [author, manager] = [await join("AUTHOR", "ANNOTATOR"), await join("MANAGER", "ANNOTATOR")];
  expect(await codesOf(send(draft({ author: author.handle })))).toEqual(["INVALID_INPUT"]);
  const { id, reviewProcess } = await submit(unverified({ author: author.handle }), manager);
  for (const barred of [author, manager]) {
    expect(
      await codesOf(barred.claimSeat({ processId: reviewProcess!.id, nodeId: "second" })),
    ).toEqual(["CONFLICT_OF_INTEREST"]);
    expect(await barred.rlhfRecord({ id })).toMatchObject({
      blinded: false,
      author: { id: author.id },
    });
  }
});

test("an author who leaves the program can no longer read their record, its review or its file", async () => {
  const { program, author, manager, submit } = await newProgram(app);
  const { id, reviewProcess } = await submit(unverified());
  const { subject } = (await author.reviewProcess({ id: reviewProcess!.id }))!;
  const { url } = (await author.getSubject({ id: subject.id }))!.artifacts![0]!;

  await ok(manager.revokeProgramRole({ program, userId: author.id, role: "AUTHOR" }));
  expect(await author.rlhfRecord({ id })).toBeNull();
  expect(await author.reviewProcess({ id: reviewProcess!.id })).toBeNull();
  expect([(await author.fetch(url)).status, (await manager.fetch(url)).status]).toEqual([404, 200]);
});

test("a program is never public, and refuses bad settings by name", async () => {
  const { program } = await newProgram(app);
  expect(
    await codesOf(app.operator.updateCampaign({ input: { campaign: program, public: true } })),
  ).toEqual(["INVALID_INPUT"]);
  const bad = {
    secondAnnotatorRate: 0.19,
    timeZone: "Nowhere",
    workingDays: [],
    holidays: ["2030-02-30"],
    removePatterns: ["("],
    labelsSchema: { type: "thing" },
  };
  const { userErrors } = await app.operator.createRlhfProgram({
    input: { slug: unique("program"), ...bad },
  });
  expect(new Set(userErrors.map(({ path }) => path!.split("/")[1]))).toEqual(
    new Set(Object.keys(bad)),
  );
  await ok(app.operator.createRlhfProgram({ input: { slug: program } }));
  expect(
    await codesOf(app.operator.createRlhfProgram({ input: { slug: program, deliveryDays: 5 } })),
  ).toEqual(["DUPLICATE"]);
});

describe("whoever could still review a record", () => {
  const LOSS = {
    rubric_score_rejected: 4,
    rubric_score_preferred: 1,
    labels: { area: "dns", preference_explanation: "The fix is worse" },
  };

  test.each(["MANAGER", "READER"] as const)(
    "sees no author, score or preference as a %s",
    async (role) => {
      const { program, author, manager, join, submit } = await newProgram(app);
      const viewer = await join(role, "ANNOTATOR");
      const processes = await viewer.subscribe(ProcessEventsDocument, { campaign: program });
      const sent = draft(LOSS);
      const { id, reviewProcess } = await submit(sent);
      await ok(
        manager.addGoldLabels({
          program,
          labels: [{ recordId: id, scoreRejected: 3, scorePreferred: 3 }],
        }),
      );
      const assignment = await viewer.reviewAssignment({
        id: (await claim(viewer, reviewProcess!.id, "second")).id,
      });
      const artifact = await (await viewer.fetch(assignment!.bundle!.materials[0]!.url)).text();
      expect(JSON.parse(artifact)).toMatchObject({ prompt: sent.prompt, labels: { area: "dns" } });

      const seen = [
        artifact,
        assignment,
        await processes.next(),
        await viewer.reviewProcess({ id: reviewProcess!.id }),
        await viewer.processRecord({ id: reviewProcess!.id }),
        await viewer.rlhfRecord({ id }),
        await viewer.rlhfRecords({ program, status: null }),
        await viewer.rlhfReportParts({ program }),
        await viewer.rlhfChanges({ program }),
        await viewer.rlhfLabellingSample({ program, size: 5 }),
      ];
      expect(JSON.stringify(seen)).not.toMatch(
        new RegExp(
          `${author.id}|${sent.source_ticket_id}"|rubric_score|rejected_wins|is worse`,
          "i",
        ),
      );
      expect(await viewer.rlhfReport({ program })).toMatchObject({ goldAgreement: { n: 0 } });
      expect(await manager.rlhfReport({ program })).toMatchObject({ goldAgreement: { n: 2 } });

      for (const filter of [
        { author: author.handle },
        { sourceTicketId: sent.source_ticket_id },
        { minScorePreferred: 1 },
        { maxScoreRejected: 4 },
        { preference: "REJECTED_WINS" },
        { secondAnnotator: "REQUIRED" },
        { labels: LOSS.labels },
      ] as const) {
        const asked = { program, status: null, ...filter };
        expect(await manager.rlhfRecords(asked)).toMatchObject({ totalCount: 1 });
        expect(await viewer.rlhfRecords(asked)).toMatchObject({ totalCount: 0, nodes: [] });
      }
    },
  );

  test("reads it blinded, in events too, until it is decided", async () => {
    const { program, author, join, submit, annotate } = await newProgram(app);
    const viewer = await join("MANAGER", "ANNOTATOR");
    const events = await viewer.subscribe(RlhfRecordEventsDocument, { program });
    const { id } = await submit(draft(LOSS));
    expect((await events.next()).record).toMatchObject({
      blinded: true,
      author: null,
      ticketId: null,
      rubricScoreRejected: null,
      rubricScorePreferred: null,
      preference: null,
      secondAnnotator: null,
    });
    await annotate(id);
    expect((await events.next()).record).toMatchObject({
      blinded: false,
      author: { id: author.id },
      rubricScoreRejected: 4,
    });
  });

  test("learns nothing from an earlier review, or from labelling a rework", async () => {
    const { program, author, annotator, manager, join, submit, annotate } = await newProgram(app);
    const sent = unverified();
    const { id, reviewProcess } = await submit(sent);
    await annotate(id, verdict("reject"));
    await submit({ ...sent, ...LOSS });
    expect(await annotator.reviewProcess({ id: reviewProcess!.id })).toMatchObject({
      outcome: "REJECT",
      subject: { submitter: null },
    });
    expect(await manager.reviewProcess({ id: reviewProcess!.id })).toMatchObject({
      subject: { submitter: { id: author.id } },
    });

    const viewer = await join("MANAGER", "ANNOTATOR");
    await ok(
      viewer.addGoldLabels({
        program,
        labels: [{ recordId: id, scoreRejected: 2, scorePreferred: 3 }],
      }),
    );
    expect(await viewer.rlhfReport({ program })).toMatchObject({ goldAgreement: { n: 0 } });
  });
});

test("the server starts only with its first token key, which it does not store", async () => {
  const key = "a-key-of-at-least-thirty-two-characters";
  const keyed = await deploy({ env: { EMPANEL_TOKEN_KEY: key } });
  const { program, manager, send } = await newProgram(keyed);
  await ok(manager.withdrawConsent({ program, sourceTicketId: "barred" }));
  expect(await keyed.inspect(({ prisma }) => prisma.tokenKey.findMany())).toMatchObject([
    { secret: null },
  ]);

  for (const other of [`${key}-2`, undefined]) {
    keyed.env.EMPANEL_TOKEN_KEY = other;
    await expect(keyed.restart()).rejects.toThrow("EMPANEL_TOKEN_KEY is not the key");
  }
  keyed.env.EMPANEL_TOKEN_KEY = key;
  await keyed.restart();
  expect(await codesOf(send(draft({ source_ticket_id: "barred" })))).toEqual(["NO_CONSENT"]);
});
