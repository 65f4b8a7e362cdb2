import { expect, test } from "vitest";
import { single } from "../engine/language/documents.js";
import { deploy, useDeployment } from "../support/deployment.js";
import { draft, newProgram } from "../support/rlhf.js";
import { codesOf, newCampaign, newUser, ok, unique } from "../support/scenes.js";

const app = useDeployment();
const { operator } = app;

const latest = async (reader = operator) => (await reader.operatorActions({ first: 1 })).nodes[0]!;

test("an entry says who did what to which things, with which token and when", async () => {
  const { id: userId } = await newUser(app);
  const { id: tokenId } = (await operator.tokens({ userId: (await operator.me())!.id })).nodes[0]!;
  const { token } = await ok(operator.createToken({ input: { userId } }));
  expect(await latest()).toMatchObject({
    action: "createToken",
    user: { handle: "operator" },
    tokenId,
    ids: [token.id, userId],
    result: "DONE",
    createdAt: new Date(app.clock.now()).toISOString(),
  });
});

test("an action over REST is logged alike", async () => {
  const body = JSON.stringify({ slug: unique("protocol"), document: single });
  const response = await operator.fetch("/api/review-protocols", { method: "POST", body });
  const { id } = (await response.json()) as { id: string };
  expect(await latest()).toMatchObject({ action: "publishProtocol", ids: [id], result: "DONE" });
});

test("a refusal is logged, and nothing that was written in place of an id", async () => {
  await operator.cancelReview({ processId: "someone@example.com" });
  expect(await latest()).toMatchObject({ action: "cancelReview", ids: [], result: "REFUSED" });
});

test("things named by a slug, a handle or a ticket are logged by their ids, and a dry run is not", async () => {
  const { program, submit } = await newProgram(app);
  const programId = (await operator.rlhfProgram({ program }))!.id;
  const { id: userId, handle } = await newUser(app);
  await ok(operator.grantProgramRole({ program, userId: handle, role: "READER" }));
  const granting = await latest();
  expect(granting.ids).toEqual([programId, userId]);

  const record = await submit(draft({ source_ticket_id: "ZD-private" }));
  await ok(operator.withdrawConsent({ program, sourceTicketId: "ZD-private", dryRun: true }));
  expect(await latest()).toEqual(granting);
  await ok(operator.withdrawConsent({ program, sourceTicketId: "ZD-private" }));
  expect((await latest()).ids).toEqual([record.id, programId]);
});

test("an operator who can take seats is not told who submitted a subject", async () => {
  const { reviewers } = await newCampaign(app);
  const input = { userId: reviewers[0].id, scopes: ["OPERATE" as const] };
  const reviewing = app.actor((await ok(operator.createToken({ input }))).secret);
  const { subject } = await ok(operator.createSubject({ input: { title: "A subject" } }));
  expect((await latest()).ids).toEqual([subject.id]);
  expect(await latest(reviewing)).toMatchObject({ action: "createSubject", ids: null });
});

test("the database lets nobody change the log", async () => {
  await app.inspect(async ({ pool }) => {
    for (const table of ['"OperatorAction"', '"OperatorActionEnding"']) {
      for (const sql of [
        `UPDATE ${table} SET ids = '{}'`,
        `DELETE FROM ${table}`,
        `TRUNCATE ${table} CASCADE`,
      ])
        await expect(pool.query(sql)).rejects.toThrow("can only be added to");
    }
  });
});

test("an action that cannot be logged is not taken, and one whose ending cannot be is still answered", async () => {
  const own = await deploy();
  const jam = (table: string) =>
    own.inspect(({ pool }) => pool.query(`ALTER TABLE "${table}" ADD CHECK (false) NOT VALID`));
  const create = (slug: string) => own.operator.createCampaign({ input: { slug } });

  await jam("OperatorActionEnding");
  expect(await codesOf(create("first"))).toEqual([]);
  await jam("OperatorAction");
  await expect(create("second")).rejects.toMatchObject({ code: "INTERNAL_SERVER_ERROR" });
  expect((await own.operator.campaigns()).nodes).toMatchObject([{ slug: "first" }]);
  expect((await own.operator.operatorActions()).nodes).toMatchObject([
    { action: "createCampaign", result: null },
  ]);
});
