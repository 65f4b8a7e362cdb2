import { readFileSync } from "node:fs";
import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { newDesk, ticket } from "../support/records.js";

const app = useDeployment();

test("every exported record is valid against the specification's schema", async () => {
  const file = path.join(process.env.EMPANEL_SHARED_DIR!, "spec/rlhf-record.schema.json");
  const schema = JSON.parse(readFileSync(file, "utf8"));
  const ajv = new Ajv2020({ keywords: ["version", "x-acceptance-criteria"], allErrors: true });
  const validate = addFormats.default(ajv).compile(schema);

  const { accept, exported, reader } = await newDesk(app);
  const [recordId] = await accept(Array.from({ length: 30 }, (_, n) => ticket(n)));
  await reader.rejectRlhfRecord({ recordId: recordId!, reason: "It fails." });
  await accept([
    ticket(0, { preferred_output: "Pin the linker too." }),
    ticket(30, { rubric_score_rejected: 5, labels: { preference_explanation: "Both work." } }),
    ticket(31, {
      prompt: "Write to owner@bakery.example",
      redaction: undefined,
      customer_ref: "c1",
    }),
    schema.examples[0],
  ]);

  const records = await exported();
  expect(records).toHaveLength(33);
  expect(records.flatMap((record) => (validate(record) ? [] : validate.errors))).toEqual([]);
  const kinds = records.flatMap(({ review }) => [review.second_annotator, review.acceptance]);
  expect(new Set(kinds)).toEqual(
    new Set(["sampled", "required", "skipped", "first_pass_accepted", "accepted_after_rework"]),
  );
});
