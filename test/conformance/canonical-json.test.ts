import { expect, test } from "vitest";
import { canonicalJson } from "../../src/engine/hash.js";
import { sharedFiles } from "./shared.js";

const outputs = new Map(sharedFiles("data/jcs/output").map(({ name, text }) => [name, text]));

test.each(sharedFiles("data/jcs/input"))("RFC 8785 vector $name", ({ name, text }) => {
  expect(canonicalJson(JSON.parse(text))).toBe(outputs.get(name));
});
