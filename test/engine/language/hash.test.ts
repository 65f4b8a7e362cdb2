import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { contentHash } from "../../../src/engine/hash.js";
import { validateProtocol } from "../../../src/engine/language/validate.js";
import { edit, single, world } from "./documents.js";

test("the hash is SHA-256 of sorted, compact UTF-8 JSON", () => {
  const digest = createHash("sha256").update('{"10":100,"9":[1.5,null],"é":"ü"}').digest("hex");
  const value: unknown = JSON.parse('{ "é": "\\u00fc", "9": [1.50, null], "10": 1e2 }');
  expect(contentHash(value)).toBe(`sha256:${digest}`);
});

test("the order of keys does not count, and the order of nodes does", () => {
  expect(contentHash(Object.fromEntries(Object.entries(single).reverse()))).toBe(
    contentHash(single),
  );
  expect(contentHash({ ...single, nodes: single.nodes.toReversed() })).not.toBe(
    contentHash(single),
  );
});

test("a default is not written into a document or its hash", () => {
  const document = edit(single, { "/policy/claim_hold_minutes": undefined });
  const before = contentHash(document);
  expect(validateProtocol(document, world)).toEqual([]);
  expect(contentHash(document)).toBe(before);
  expect(before).not.toBe(contentHash(single));
});
