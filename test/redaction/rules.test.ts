import { expect, test } from "vitest";
import { fakeKeys, readCases } from "../../bench/redaction-cases.js";
import { score } from "../../bench/redaction-score.js";
import { redact } from "../../src/redaction/redact.js";

interface Case {
  text: string;
}

const development = readCases("development");
const heldOut = readCases("held-out");

test("the development cases are removed whole, but for the known misses", () => {
  const cases: Case[] = [
    development.personal,
    development.passwords,
    development.identifiers,
  ].flat();
  const missed = cases.filter((one) => score(redact, [one]).recall < 1);
  expect(missed.map(({ text }) => text)).toEqual([
    "Assigned to Brightwell, Joanna on Monday.",
    "Name: Sunny Day",
  ]);
});

test("the clean development lines stay, but for the known false alarms", () => {
  const removed = (development.clean as Case[]).flatMap(({ text }) =>
    redact(text).spans.map(({ start, end }) => text.slice(start, end)),
  );
  expect(removed).toEqual(["Elysia", "Luxon", "Monte Carlo", "htmx.org", "Dallas", "Virginia"]);
});

// Floors only: a rule written for one of these cases would spoil the published figures.
test("the held-out cases meet the targets", () => {
  expect(score(redact, heldOut.personal).recall).toBeGreaterThanOrEqual(0.88);
  expect(score(redact, heldOut.passwords).recall).toBeGreaterThanOrEqual(0.9);
  expect(score(redact, Object.values(heldOut).flat()).precision).toBeGreaterThanOrEqual(0.93);
  expect(score(redact, heldOut.clean).damage).toBeLessThanOrEqual(0.1);
});

test("a key in a known format is removed whole, with no cue and nothing beside it", () => {
  const keys = [1, 2, 3, 4, 5].flatMap(fakeKeys);
  const isRemoved = ({ text }: Case) =>
    /^I pasted \[\w+\] and it failed\.$/.test(redact(text).text);
  expect(keys.filter((key) => !isRemoved(key))).toEqual([]);
});

test.each([
  ["https://fernhill.org/api/v1/health", "https://[DOMAIN_1]/api/v1/health"],
  ["https://fernhill.org/w/zentrix", "[URL_1]"],
  ["https://vercel.com/fernhill/shop/settings", "https://vercel.com/[PROJECT_ID_1]/settings"],
  ["Set-Cookie: a=x81; Path=/; HttpOnly", "Set-Cookie: a=[COOKIE_1]; Path=/; HttpOnly"],
  ["/Users/deepak/app/index.js:10:3", "/Users/[USERNAME_1]/app/index.js:10:3"],
  ["Visit 12 Main St. Then run the build.", "Visit [ADDRESS_1]. Then run the build."],
  [`token=${"9f".repeat(400)}&page=2`, "token=[TOKEN_1]&page=2"],
])("what is around a value survives (%#)", (text, expected) => {
  expect(redact(text).text).toBe(expected);
});

// A rule that took quadratic time would not finish these within the runner's limit.
test.each(["a", "1", "@", "A", "a.", "a-", " ", "😀"])("a megabyte of %j passes", (unit) => {
  expect(redact(unit.repeat(1_000_000 / unit.length)).spans).toEqual([]);
});
