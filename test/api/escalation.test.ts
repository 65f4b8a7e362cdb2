import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SeatEventsDocument } from "../../src/client/generated/graphql.js";
import { empanel } from "../cli/run.js";
import { useDeployment } from "../support/deployment.js";
import { REPORT } from "../support/hosted.js";
import { judge, useMessagesApi } from "../support/messages-api.js";
import { ALLOW_LOOPBACK, newReceiver } from "../support/receiver.js";
import { claim, newCampaign, ok } from "../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment({ env: { ...api.env, ...ALLOW_LOOPBACK }, instances: 2 });
const { operator } = app;

const example = new URL("../../schemas/examples/review-protocol.escalate.json", import.meta.url);

test("in a run, a hosted panel splits, a person decides, a webhook tells, and the audit confirms", async () => {
  const document = JSON.parse(readFileSync(example, "utf8"));
  const { protocol, submit, submitter, reviewers } = await newCampaign(app, { document });
  const expert = app.on(1, reviewers[0]);
  const seats = await expert.subscribe(SeatEventsDocument);
  const receiver = await newReceiver(app, { events: ["RUN_FINISHED"] });
  const verdicts = ["accept", "reject", "accept"];
  api.respond = (call) => judge(call, { verdict: verdicts.pop() });

  const stages = [
    { key: "ci", kind: "EXTERNAL" as const },
    { key: "judgment", kind: "REVIEW" as const, protocol },
  ];
  const { contract } = await ok(
    operator.publishVerifierContract({ input: { slug: "findings", stages } }),
  );
  const subject = await submit({ artifacts: [REPORT] });
  const { run } = await ok(
    operator.startVerification({ contractId: contract.id, subjectId: subject.id }),
  );
  await ok(operator.reportStageResult({ runId: run.id, stageKey: "ci", result: "VERIFIED" }));

  const { seat } = await seats.next();
  expect(api.calls).toHaveLength(3);
  const { id: assignmentId, bundle } = await claim(expert, seat!.processId, "expert");
  expect(bundle!.priorReviews).toHaveLength(3);
  const citations = [{ resourceUri: bundle!.materials[0]!.resourceUri, locator: "line 1" }];
  await ok(
    expert.respondToAssignment({
      input: { assignmentId, response: { score: 5 }, rationaleMd: "It holds.", citations },
    }),
  );

  const { type, data } = await receiver.answer();
  expect([type, data.verification_run_id]).toEqual(["run.finished", run.id]);
  const finished = (await submitter.verificationRun({ id: data.verification_run_id }))!;
  expect(finished).toMatchObject({
    result: "VERIFIED",
    stages: [{ result: "VERIFIED" }, { result: "VERIFIED" }],
  });

  const record: any = (await submitter.processRecord({ id: finished.stages[1]!.process!.id }))!
    .record;
  expect(record.invoked_by).toEqual({ verification_run_id: run.id, stage_key: "judgment" });
  expect(record.node_results.map((node: any) => node.reduction?.outcome)).toEqual([
    undefined,
    "unresolved",
    undefined,
    "accept",
    "accept",
  ]);
  const { code, stdout } = await empanel(["audit", "-", "--json"], JSON.stringify(record));
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      verdict: "confirmed",
      protocolHash: (finished.stages[1]!.mechanism as any).review.protocol_hash,
    },
  ]);
});
