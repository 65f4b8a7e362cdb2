import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { z } from "zod";
import draft from "../../schemas/examples/rlhf-draft.ticket.json" with { type: "json" };
import record from "../../schemas/examples/rlhf-record.accepted.json" with { type: "json" };
import { recordShape } from "../../src/rlhf/document.js";
import { draftShape, parseDraft } from "../../src/rlhf/draft.js";
import { edit } from "../engine/language/documents.js";

const printed = {
  record: z.toJSONSchema(recordShape),
  draft: z.toJSONSchema(draftShape, { io: "input" }),
};
const ajv = new Ajv2020({ allowUnionTypes: true, validateFormats: false });
const [isRecord, isDraft] = [ajv.compile(printed.record), ajv.compile(printed.draft)];

test.each(Object.entries(printed))(
  "the %s schema is current (print it again with vitest -u)",
  async (name, schema) => {
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
      `../../schemas/rlhf-${name}.schema.json`,
    );
  },
);

test("the examples fit their schemas, and a record is a draft too", () => {
  expect([isRecord(record), isDraft(draft), isDraft(record), isRecord(draft)]).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test.each([
  ["/prompt", " "],
  ["/rubric_score_preferred", 6],
  ["/rubric_score_rejected", 1.5],
  ["/preference", "draw"],
  ["/engineer_remediation", "One step"],
  ["/ticket_closed_at", "2030-01-07"],
  ["/consent", { training_use: true, opt_out: "no" }],
  ["/priority", "high"],
])("the schema and the server both refuse %s as %j", (path, value) => {
  const broken = edit(draft, { [path]: value });
  expect(isDraft(broken)).toBe(false);
  expect(parseDraft(broken)).toMatchObject([{ path }]);
});
