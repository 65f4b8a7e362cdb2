import { expect, test } from "vitest";
import { useDeployment } from "../../support/deployment.js";
import { draft, newProgram, unverified, verdict } from "../../support/rlhf.js";
import { claim, codesOf, ok } from "../../support/scenes.js";

const app = useDeployment({ instances: 2 });

const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

test.each(["sourceTicketId", "customerRef"])(
  "an import that races a withdrawal by %s never brings a record back",
  async (by) => {
    const { program, manager, send } = await newProgram(app);
    for (let round = 0; round < 8; round++) {
      const name = `racing-${round}`;
      const sent = draft({ source_ticket_id: name, customer_ref: name });
      // In odd rounds the import is the rework of a record that failed the pair check.
      if (round % 2) await ok(send({ ...sent, preference: "tie" }));
      const importing = send(sent);
      // Each read lets the import get further first.
      for (let read = 0; read < round >> 1; read++) await manager.rlhfProgram({ program });
      await Promise.all([
        importing,
        ok(app.on(1, manager).withdrawConsent({ program, [by]: name })),
      ]);
      expect(await codesOf(send(sent))).toEqual(["NO_CONSENT"]);
    }
    const { nodes } = await manager.rlhfRecords({ program, status: null });
    expect(nodes.length).toBeGreaterThanOrEqual(4);
    expect(nodes.filter(({ status, prompt }) => status !== "WITHDRAWN" || prompt)).toEqual([]);
  },
);

test("an answer that races a withdrawal leaves no text and accepts nothing", async () => {
  const { program, annotator, manager, submit, read } = await newProgram(app);
  for (let round = 0; round < 6; round++) {
    const sent = unverified();
    const { id, reviewProcess } = await submit(sent);
    const { id: assignmentId } = await claim(annotator, reviewProcess!.id, "second");
    const answering = annotator.respondToAssignment({
      input: { assignmentId, ...verdict("accept") },
    });
    for (let read = 0; read < round; read++) await manager.rlhfProgram({ program });
    await Promise.all([
      answering,
      ok(app.on(1, manager).withdrawConsent({ program, sourceTicketId: sent.source_ticket_id })),
    ]);
    expect(await read(id)).toMatchObject({ status: "WITHDRAWN", document: null });
    expect(
      (await annotator.reviewAssignment({ id: assignmentId }))!.judgment?.rationaleMd,
    ).toBeFalsy();
  }
});

test("two identical imports at once make one record for each ticket", async () => {
  const { program, author, manager } = await newProgram(app);
  const drafts = times(20, () => draft());
  const [here, there] = await Promise.all(
    times(2, (instance) => app.on(instance, author).importRlhfRecords({ program, drafts })),
  );

  expect(here!.map(({ record }) => record!.id)).toEqual(there!.map(({ record }) => record!.id));
  expect([...here!, ...there!].filter(({ effect }) => effect === "CREATED")).toHaveLength(20);
  expect(await manager.rlhfRecords({ program, status: null })).toMatchObject({ totalCount: 20 });
});

test("the floor holds at every intake, with two instances importing", async () => {
  const { program, author } = await newProgram(app);
  await Promise.all(
    times(4, async (lane) => {
      for (let turn = 0; turn < 10; turn++) {
        const drafts = [...times(lane + 1, () => draft()), draft({ preference: "tie" })];
        await app.on(lane, author).importRlhfRecords({ program, drafts });
      }
    }),
  );

  // Events are in commit order. Those that failed the pair check do not count.
  const intakes = await app.inspect(
    ({ prisma }) => prisma.$queryRaw<{ status: string }[]>`
    SELECT body->>'status' AS status FROM "Event" JOIN "RlhfProgram" p ON p.id = body->>'programId'
    WHERE p.slug = ${program} AND body->>'status' <> 'rejected' ORDER BY position`,
  );
  let seconded = 0;
  const shares = intakes.map(
    ({ status }, index) => (seconded += Number(status === "in_review")) / (index + 1),
  );
  expect(shares).toHaveLength(100);
  expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.2);
  expect(shares.at(-1)).toBeLessThan(0.5);
});

test("the floor does not count withdrawn records", async () => {
  const { program, author, manager, submit } = await newProgram(app);
  await author.importRlhfRecords({
    program,
    drafts: times(10, () => unverified({ customer_ref: "leaving" })),
  });
  await ok(manager.withdrawConsent({ program, customerRef: "leaving" }));
  expect(await submit()).toMatchObject({ secondAnnotator: "SAMPLED" });
});
