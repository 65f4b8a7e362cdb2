import { expect, test } from "vitest";
import { readCases } from "../../bench/redaction-cases.js";
import { redact } from "../../src/redaction/redact.js";

test.each([
  ["no-break spaces", "card\u00a0«4111\u00a01111\u202f1111\u00a0 1111»\u00a0ok"],
  ["no-break hyphens", "SSN «123\u201145\u20116789»"],
  ["invisible characters", "pass\u00adword=\u200e«hun\u200bter2»\u200e"],
  ["full-width forms", "ｐａｓｓｗｏｒｄ：«ｈｕｎｔｅｒ２！»"],
  ["Chinese punctuation", "密码：«hunter2x»，«fernhill.com»（新）"],
  ["entities", "{&quot;password&quot;:&quot;«a&amp;b»&quot;} «jo&#64;fernhill.org»"],
  ["entities escaped twice", "Bearer&amp;nbsp;«abcDEF123456»"],
  ["an escaped bracket in a value", "password=«ab&lt;cd99x»"],
  ["colour codes", "\x1b[36mpassword\x1b[0m=\x1b[1;33m«hunter2»\x1b[0m"],
  ["colour codes without their escape", String.raw`[36mtoken[0m=\u001b[1m«a81kd92kf0»`],
  ["inline tags", "<b>Password:</b> <i>«hunter2»</i>"],
  ["escaped tags", "&lt;b&gt;Password:&lt;/b&gt;«hunter2»"],
  ["neighbouring elements", "<span>Password</span><span>«hunter2»</span>"],
  ["a tag that is all that parts a label from its value", "<strong>SSN</strong>«536-22-8147»"],
  ["a tag that is all that parts a value from a button", "«203.0.114.7»<span>Copy</span>"],
  ["a tag inside a value", "«jo@fern<wbr>hill.org»"],
  ["a cursor's move", "Host\x1b[20G«203.0.114.7»"],
  ["line breaks", "<p>Thanks,<br />«Sizwe»</p>"],
  [
    "a form",
    '<tr><td class="k"><p>API key</p></td>\n <td>«kq81ms02»</td></tr><td>Plan</td><td>Pro',
  ],
  ["a table", "<tr><th>user_id</th><th>plan</th></tr><tr><td>«881»</td><td>pro</td></tr>"],
  ["attributes", '<a href="mailto:«jo@fernhill.org»">us</a>, <a title="«Priya Nair»">her</a>'],
  ["an echo", "password=«zebra77&amp;x», so <b>«zeb\u00adra77&x»</b>"],
  ["clean text", "<p>a&nbsp;&lt;&nbsp;b &bogus; \x1b[32mok\x1b[0m rate(x[5m])</p>"],
])("reads through %s", (_, marked) => {
  const { text } = redact(marked.replace(/[«»]/g, ""));
  expect(text.replace(/\[[A-Z_]+\d+\]/g, "«»")).toBe(marked.replace(/«.*?»/g, "«»"));
});

test.each(["\u00a0", "&nbsp;", " <b></b>", "\x1b[0m "])("%j reads as a space does", (space) => {
  for (const { text } of Object.values<{ text: string }[]>(readCases("development")).flat()) {
    if (text.includes("  ")) continue;
    const pasted = redact(text.replaceAll(" ", space)).text;
    expect(pasted.replaceAll(space, " ")).toBe(redact(text).text);
  }
});

test("a value has one placeholder however it is written", () => {
  const knownIdentifiers = ["Blue\u00a0& Gold"];
  expect(redact("Blue &amp; <b>Gold</b>, Blue & Gold", { knownIdentifiers }).text).toBe(
    "[IDENTIFIER_1]</b>, [IDENTIFIER_1]",
  );
});

test("what the caller names is also looked for as the text is written", () => {
  const options = { knownIdentifiers: ["Zorblax"], removePatterns: ["<i>.*</i>"] };
  expect(redact("Zorblax\u200bHQ <i>x</i>", options).text).toBe(
    "[IDENTIFIER_1]\u200bHQ [REDACTED_1]",
  );
});

// Quadratic time would not finish these within the runner's limit.
test.each(["<b>", "<a ", '<p x="">y', "&amp;", "\x1b[", "\u00a0"])(
  "a flood of %j passes",
  (unit) => {
    expect(redact(unit.repeat(300_000 / unit.length)).spans).toEqual([]);
  },
);
