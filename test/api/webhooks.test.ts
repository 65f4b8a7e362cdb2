import { once } from "node:events";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../support/clock.js";
import { type Deployment, deploy, useDeployment } from "../support/deployment.js";
import { eventually } from "../support/hosted.js";
import { ALLOW_LOOPBACK, newReceiver } from "../support/receiver.js";
import { draft, newProgram } from "../support/rlhf.js";
import { codesOf, newCampaign, newUser, ok, review, unique } from "../support/scenes.js";

const app = useDeployment({ env: ALLOW_LOOPBACK, instances: 2 });
const { operator } = app;

async function finishProcess(on: Deployment = app): Promise<string> {
  const { reviewers, start } = await newCampaign(on);
  const { id } = await start();
  await review(reviewers[0], id);
  return id;
}

const deliveries = async (endpointId: string, on = app) =>
  (await on.operator.webhookDeliveries({ endpointId })).nodes;

/** The endpoint's newest delivery, once an attempt has been recorded as ending this way. */
const failure = (endpointId: string, error: string, on = app) =>
  eventually(async () => {
    const [delivery] = await deliveries(endpointId, on);
    expect(delivery?.lastError).toContain(error);
    return delivery!;
  });

const drained = (endpointId: string, on = app) =>
  expect.poll(() => deliveries(endpointId, on)).toEqual([]);

test("a finished process is told, signed and in ids alone, to each endpoint that asked", async () => {
  const [first, second] = [await newReceiver(app), await newReceiver(app)];
  const other = await newReceiver(app, { events: ["RUN_FINISHED"] });
  const processId = await finishProcess();
  expect(await deliveries(other.endpointId)).toEqual([]);

  const message = await first.answer();
  expect(message).toEqual({
    id: expect.stringMatching(/^msg_\w+$/),
    type: "process.finished",
    timestamp: new Date(app.clock.now()).toISOString(),
    data: { review_process_id: processId, campaign_id: expect.stringMatching(/^cmp_/) },
  });
  const twin = await second.next();
  expect(second.verify(twin).data).toEqual(message.data);
  expect(() => first.verify(twin)).toThrow("No matching signature");
  await drained(first.endpointId);
  expect([first.connections(), other.connections()]).toEqual([1, 0]);
});

test("a run that times out is told with no request coming in", async () => {
  const receiver = await newReceiver(app, { events: ["RUN_FINISHED"] });
  const stages = [{ key: "ci", kind: "EXTERNAL" as const, timeoutHours: 1 }];
  const { contract } = await ok(
    operator.publishVerifierContract({ input: { slug: unique("contract"), stages } }),
  );
  const subjectId = (await (await newCampaign(app)).submit()).id;
  const { run } = await ok(operator.startVerification({ contractId: contract.id, subjectId }));
  app.clock.advance(HOUR);
  expect(await receiver.answer()).toMatchObject({
    type: "run.finished",
    data: { verification_run_id: run.id, verifier_contract_id: contract.id, subject_id: subjectId },
  });
});

test("a record is told as it enters the accepted set and as it leaves, and not in between", async () => {
  const { answer, endpointId, connections } = await newReceiver(app, {
    events: ["RECORD_ACCEPTED", "RECORD_REMOVED"],
  });
  const { program, manager, accept } = await newProgram(app);
  const sent = draft({ preferred_verified: false });
  const { id } = await accept(sent);
  const data = { rlhf_record_id: id, program_id: expect.any(String) };
  expect(await answer()).toMatchObject({ type: "record.accepted", data });

  await ok(manager.withdrawConsent({ program, sourceTicketId: sent.source_ticket_id }));
  expect(await answer()).toMatchObject({ type: "record.removed", data });
  await drained(endpointId);
  expect(connections()).toBe(2);
});

test("a delivery backs off, is given up, and can be sent again under the same id", async () => {
  const { endpointId, answer } = await newReceiver(app);
  await finishProcess();
  const waits = [];
  const ids = new Set();
  for (let attempt = 1; attempt <= 20; attempt++) {
    ids.add((await answer(500 + attempt)).id);
    const { nextAttemptAt } = await failure(endpointId, `answered ${500 + attempt}`);
    if (!nextAttemptAt) break;
    waits.push((Date.parse(nextAttemptAt) - app.clock.now()) / 1000);
    app.clock.set(nextAttemptAt);
  }
  expect(waits).toEqual(Array.from({ length: 19 }, (_, n) => Math.min(2 ** n, 21_600)));
  const { nodes: failed } = await operator.webhookDeliveries({ failed: true });
  expect(failed).toMatchObject([{ endpointId, attempts: 20, event: "PROCESS_FINISHED" }]);
  expect((await operator.webhookDeliveries({ failed: false })).nodes).toEqual([]);

  expect(
    (await operator.resendWebhookDeliveries({ endpointId, deliveryIds: ["msg_other"] })).count,
  ).toBe(0);
  expect((await operator.resendWebhookDeliveries({ endpointId })).count).toBe(1);
  ids.add((await answer()).id);
  expect([...ids]).toEqual([failed[0]!.id]);
  await drained(endpointId);
});

test("a redirect is a failure, and is not followed", async () => {
  const { endpointId, answer, url, connections } = await newReceiver(app);
  await finishProcess();
  await answer(307, { location: `${url}/moved` });
  await failure(endpointId, "answered 307");
  expect(connections()).toBe(1);
});

test("an endpoint that is silent is cut off, and a body that never ends is not read", async () => {
  const { endpointId, next } = await newReceiver(app);
  await finishProcess();
  await next();
  app.clock.advance(15_000);
  app.clock.set((await failure(endpointId, "no answer in 15 seconds")).nextAttemptAt!);

  const { response } = await next();
  response.writeHead(200).write("and so on");
  await once(response, "close");
  expect(response.writableEnded).toBe(false);
  await drained(endpointId);
});

test("an endpoint that has timed out gets one request at a time", async () => {
  const own = await deploy({ env: ALLOW_LOOPBACK });
  const { endpointId, next, answer, connections } = await newReceiver(own);
  await finishProcess(own);
  await next();
  own.clock.advance(15_000);
  own.clock.set((await failure(endpointId, "no answer", own)).nextAttemptAt!);
  const probe = await next();

  const processId = await finishProcess(own);
  const { nextAttemptAt } = await failure(endpointId, "Put off", own);
  expect(connections()).toBe(2);
  probe.response.end();
  await expect.poll(() => deliveries(endpointId, own)).toHaveLength(1);
  own.clock.set(nextAttemptAt!);
  expect((await answer()).data.review_process_id).toBe(processId);
});

test("a delivery that a stop cuts short is sent after the next start", async () => {
  const { next, answer } = await newReceiver(app);
  await finishProcess();
  const cut = await next();
  await app.restart();
  expect((await answer()).id).toBe(cut.headers["webhook-id"]);
});

test("a change of URL takes waiting deliveries along, and deleting drops them", async () => {
  const { endpointId, answer, next, url } = await newReceiver(app);
  await finishProcess();
  await answer(404);
  const { nextAttemptAt } = await failure(endpointId, "answered 404");
  const change = { url: `${url}/new`, label: "Warehouse" };
  await ok(operator.updateWebhookEndpoint({ input: { endpointId, ...change } }));
  expect((await operator.webhookEndpoints()).nodes).toMatchObject([{ id: endpointId, ...change }]);
  app.clock.set(nextAttemptAt!);
  expect((await next()).path).toBe("/hook/new");

  await ok(operator.deleteWebhookEndpoint({ endpointId }));
  expect(await deliveries(endpointId)).toEqual([]);
  expect(await codesOf(operator.updateWebhookEndpoint({ input: { endpointId } }))).toEqual([
    "NOT_FOUND",
  ]);
});

test("after a rotation the old secret verifies for a day", async () => {
  const { endpointId, next, verify, secret: old } = await newReceiver(app);
  const { secret } = await ok(operator.rotateWebhookSecret({ endpointId }));
  await finishProcess();
  const early = await next();
  expect(verify(early, old)).toEqual(verify(early, secret));
  early.response.end();
  await drained(endpointId);

  app.clock.advance(DAY);
  await finishProcess();
  const late = await next();
  expect(verify(late, secret).type).toBe("process.finished");
  expect(() => verify(late, old)).toThrow("No matching signature");
  for (const key of [old, secret]) expect(app.logs.join()).not.toContain(key);
});

test("only operators manage endpoints, and a bad URL is refused", async () => {
  const { url, endpointId } = await newReceiver(app);
  const user = await newUser(app);
  const forbidden = { code: "FORBIDDEN" };
  await expect(user.createWebhookEndpoint({ input: { url } })).rejects.toMatchObject(forbidden);
  await expect(user.rotateWebhookSecret({ endpointId })).rejects.toMatchObject(forbidden);
  await expect(user.webhookEndpoints()).rejects.toMatchObject(forbidden);
  await expect(user.webhookDeliveries()).rejects.toMatchObject(forbidden);

  for (const bad of ["nonsense", url.replace("http", "ftp"), url.replace("//", "//user:word@")]) {
    const { userErrors } = await operator.updateWebhookEndpoint({
      input: { endpointId, url: bad },
    });
    expect(userErrors).toMatchObject([{ code: "INVALID_INPUT", path: "/url" }]);
  }
});

test("without the setting loopback is refused, by address and by what a name resolves to", async () => {
  const own = await deploy({ env: ALLOW_LOOPBACK });
  const receivers = [await newReceiver(own), await newReceiver(own, { host: "localhost" })];
  await finishProcess(own);
  for (const { answer, endpointId } of receivers) {
    await answer();
    await drained(endpointId, own);
  }

  own.env = {};
  await own.restart();
  await finishProcess(own);
  for (const { endpointId, connections } of receivers) {
    await failure(endpointId, "EMPANEL_WEBHOOK_NETWORKS", own);
    expect(connections()).toBe(1);
  }
  const input = { url: receivers[0]!.url };
  expect(await codesOf(own.operator.createWebhookEndpoint({ input }))).toEqual(["INVALID_INPUT"]);
});
