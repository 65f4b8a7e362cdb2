import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { z } from "zod";
import { protocolShape } from "../../../src/engine/language/shape.js";
import { validateProtocol } from "../../../src/engine/language/validate.js";
import { brokenDocuments } from "./broken-documents.js";
import { escalate, single, world } from "./documents.js";

const printed = z.toJSONSchema(protocolShape);
const fitsSchemaFile = new Ajv2020({ allowUnionTypes: true }).compile(printed);

test("the schema file is current (print it again with vitest -u)", async () => {
  await expect(`${JSON.stringify(printed, null, 2)}\n`).toMatchFileSnapshot(
    "../../../schemas/review-protocol.schema.json",
  );
});

test.each([single, escalate])("example %# fits the schema file and every rule", (document) => {
  expect(fitsSchemaFile(document)).toBe(true);
  expect(validateProtocol(document, world)).toEqual([]);
});

test("the schema file and the validator agree on shape", () => {
  const disputed = brokenDocuments.filter(
    ({ document }) => fitsSchemaFile(document) !== protocolShape.safeParse(document).success,
  );
  expect(disputed.map(({ name }) => name)).toEqual([]);
});
