import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { z } from "zod";
import { mappingShape } from "../../../src/rlhf/files/mapping.js";

const printed = z.toJSONSchema(mappingShape);

test("the schema file is current (print it again with vitest -u)", async () => {
  await expect(`${JSON.stringify(printed, null, 2)}\n`).toMatchFileSnapshot(
    "../../../schemas/field-mapping.schema.json",
  );
});

test("the shipped mapping fits the schema file", () => {
  const zendesk = JSON.parse(readFileSync("schemas/mappings/zendesk.json", "utf8"));
  expect(new Ajv2020({ allowUnionTypes: true }).validate(printed, zendesk)).toBe(true);
});

test.each([
  [{ fields: { promt: "A" } }, "fields/promt"],
  [{ fields: { prompt: ["A", "B"] } }, "fields/prompt"],
  [{ time_zone: "Mars/Olympus" }, "time_zone"],
  [{ defaults: { "consent.training_use": true } }, "defaults/consent.training_use"],
  [{ defaults: { "consent.training_use": false } }, "defaults/consent.training_use"],
  [{ defaults: { "consent.opt_out": true } }, "defaults/consent.opt_out"],
  [{ defaults: { "redaction.checklist.secrets": true } }, "defaults/redaction.checklist.secrets"],
])("%j is refused", (change, where) => {
  const { error } = mappingShape.safeParse({ fields: { prompt: "A" }, ...change });
  expect(error?.issues.map(({ path }) => path.join("/"))).toEqual([where]);
});
