import { readdirSync, readFileSync } from "node:fs";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import { printSchema } from "graphql";
import { expect, test } from "vitest";
import { audit } from "../../src/engine/audit.js";
import { schema } from "../../src/resolvers/index.js";
import { useDeployment } from "../support/deployment.js";
import { escalation } from "../support/documents.js";
import { hosted, startHosted } from "../support/hosted.js";
import { judge, useMessagesApi } from "../support/messages-api.js";
import { ACCEPT, claim, newCampaign, ok, REJECT, review, unique } from "../support/scenes.js";

const api = await useMessagesApi();
const app = useDeployment({ env: api.env });

const folder = new URL("../../schemas/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, folder), "utf8");

const ajv = addFormats(new Ajv2020({ allowUnionTypes: true }));
for (const kind of ["review-protocol", "review-process", "review-assignment", "verification-run"]) {
  ajv.addSchema(JSON.parse(read(`${kind}.schema.json`)), `${kind}.schema.json`);
}
const problemsOf = (kind: string, value: unknown) =>
  ajv.validate(`${kind}.schema.json`, value) ? [] : ajv.errors;

test("schemas/api.graphql is current (print it with npm run schema)", () => {
  expect(read("api.graphql")).toBe(`${printSchema(schema)}\n`);
});

const examples = readdirSync(new URL("examples", folder)).filter((name) =>
  name.startsWith("review-"),
);

test.each(examples)("%s fits its schema, which is closed", (name) => {
  const kind = name.split(".")[0]!;
  const example = JSON.parse(read(`examples/${name}`));
  expect(problemsOf(kind, example)).toEqual([]);
  expect(problemsOf(kind, { ...example, extra: 1 })).toMatchObject([
    { keyword: "additionalProperties" },
  ]);
});

test("live records fit the schemas, at every stage and for every viewer", async () => {
  const document = escalation({
    "/visibility": { prior_nodes: ["review"], hidden: ["prior_scores"] },
  });
  const { reviewers, start } = await newCampaign(app, { document, reviewers: 3 });
  const [first, second, third] = reviewers;
  const { id } = await start({
    artifacts: [{ filename: "a", mediaType: "text/plain", text: "a" }],
  });
  async function check(processId = id) {
    for (const viewer of [app.operator, first, third]) {
      const { record } = (await viewer.processRecord({ id: processId }))!;
      expect(problemsOf("review-process", record)).toEqual([]);
    }
  }

  await check();
  await ok(third.declineAssignment({ assignmentId: (await claim(third, id)).id, reason: "Busy." }));
  await ok(first.releaseAssignment({ assignmentId: (await claim(first, id)).id }));
  const { resourceUri } = (await claim(first, id)).bundle!.materials[0]!;
  await check();
  const completed = await review(first, id, {
    ...ACCEPT,
    confidence: 1,
    citations: [{ resourceUri, quote: "a" }],
    assistance: { provider: "local", model: "small", config: { seed: 1 } },
  });
  await review(second, id, REJECT);
  await check();
  await review(third, id, ACCEPT, "expert");
  await check();
  await check((await ok(app.operator.cancelReview({ processId: (await start()).id }))).process.id);

  const { data } = await first.graphql(`{ reviewAssignment(id: "${completed.id}") { record } }`);
  expect(data.reviewAssignment.record).toMatchObject({ response: ACCEPT.response, confidence: 1 });
  expect(problemsOf("review-assignment", data.reviewAssignment.record)).toEqual([]);
});

test("a hosted record fits the schemas and passes the audit, with its invalid replies", async () => {
  api.respond = (call) => {
    if (api.calls.length === 1) return { text: "No JSON." };
    return judge(call, { verdict: "accept" }, api.calls.length === 3 ? { confidence: 80 } : {});
  };
  const document = hosted(2, { "/nodes/0/reviewers/independent": false });
  const { id, finished } = await startHosted(app, document);
  await finished();
  const record: any = (await app.operator.processRecord({ id }))!.record;
  expect(record.assignments.filter(({ status }: any) => status === "invalid")).toHaveLength(2);
  expect(problemsOf("review-process", record)).toEqual([]);
  expect(audit(record)).toEqual({ verdict: "confirmed" });
});

test("a run and its process fit the schemas, blinded or not", async () => {
  const {
    protocol,
    submit,
    reviewers: [reviewer],
  } = await newCampaign(app);
  const { operator } = app;
  const stages = [
    { key: "ci", kind: "EXTERNAL" as const },
    { key: "peer", kind: "REVIEW" as const, protocol },
  ];
  const { contract } = await ok(
    operator.publishVerifierContract({ input: { slug: unique("contract"), stages } }),
  );
  const {
    run: { id },
  } = await ok(
    operator.startVerification({ contractId: contract.id, subjectId: (await submit()).id }),
  );
  const { run } = await ok(
    operator.reportStageResult({ runId: id, stageKey: "ci", result: "VERIFIED", evidence: [1] }),
  );
  const processId = run.stages[1]!.process!.id;

  const blinded = (await reviewer.runRecord({ id }))!.record;
  await ok(operator.cancelReview({ processId }));
  const finished = (await operator.runRecord({ id }))!.record;
  expect([blinded, finished]).toMatchObject([{ blinded: true }, { result: "inconclusive" }]);
  for (const record of [blinded, finished])
    expect(problemsOf("verification-run", record)).toEqual([]);
  const { record } = (await operator.processRecord({ id: processId }))!;
  expect(problemsOf("review-process", record)).toEqual([]);
});
