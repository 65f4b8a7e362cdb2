import { expect, test } from "vitest";
import { validateProtocol } from "../../src/engine/language/validate.js";
import { world } from "../engine/language/documents.js";
import { sharedFiles } from "./shared.js";

test.each(sharedFiles("examples"))("the reference document $name is valid", ({ text }) => {
  expect(validateProtocol(JSON.parse(text), world)).toEqual([]);
});
