import { describe, expect, test } from "vitest";
import { patternProblem } from "../../src/redaction/pattern.js";
import { countPlaceholders } from "../../src/redaction/placeholder.js";
import { redact, redactAll } from "../../src/redaction/redact.js";
import type { RedactionOptions } from "../../src/redaction/span.js";

const textOf = (text: string, options?: RedactionOptions) => redact(text, options).text;
const textsOf = (...texts: string[]) =>
  redactAll(texts.map((text) => ({ text }))).map(({ text }) => text);

describe("spans", () => {
  test("are UTF-16 offsets into the text that was sent", () => {
    expect(redact("😀 mail jo@fernhill.org")).toEqual({
      text: "😀 mail [EMAIL_1]",
      spans: [{ start: 8, end: 23, category: "personal_data", placeholder: "[EMAIL_1]" }],
    });
  });

  test.each([
    ["personal_data", "Ask Priya Raghunathan."],
    ["credentials", "The password is hunter2."],
    ["api_keys", `Try ${"ghp"}_${"aB3dE9".repeat(6)} now.`],
    ["secrets", `Try ${"redis"}://:x9Yz@localhost now.`],
    ["end_user_data", "It fails for user_id=88213."],
    ["customer_identifiers", "Attach fernhill.co.uk please."],
  ])("name the checklist item %s", (category, text) => {
    expect(redact(text).spans.map((span) => span.category)).toEqual([category]);
  });

  test("leave the scripts around them whole", () => {
    expect(textOf("请联系jo@fernhill.org谢谢👩‍💻 راسل jo@fernhill.org\u2028שלום")).toBe(
      "请联系[EMAIL_1]谢谢👩‍💻 راسل [EMAIL_1]\u2028שלום",
    );
  });
});

describe("placeholders", () => {
  test("are the same for the same value throughout a record", () => {
    expect(textsOf("a@fernhill.org or b@fernhill.org", "B@Fernhill.org")).toEqual([
      "[EMAIL_1] or [EMAIL_2]",
      "[EMAIL_2]",
    ]);
    expect(textOf("(212) 555-0199 or 212.555.0199")).toBe("[PHONE_1] or [PHONE_1]");
  });

  test("never reuse a number that the record already holds", () => {
    expect(textsOf("a@fernhill.org", "[EMAIL_1]")).toEqual(["[EMAIL_2]", "[EMAIL_1]"]);
  });

  test("are counted, and other brackets are not", () => {
    expect(countPlaceholders("[NAME_1] [NAME_1] [API_KEY_12] rows[MAX_1] [EMAIL]")).toBe(3);
  });

  test("cannot be imitated to hide a value", () => {
    expect(textOf("[ZD_48211]", { ticketId: "ZD_48211" })).toBe("[[TICKET_ID_1]]");
  });
});

describe("context", () => {
  test("carries from one string to the others", () => {
    expect(textsOf("Type zebra77 again, Plumtree.", "I am Ada Plumtree, password zebra77")).toEqual(
      ["Type [PASSWORD_1] again, [NAME_1].", "I am [NAME_2], password [PASSWORD_1]"],
    );
  });

  test("does not make an ordinary word a name or a secret everywhere", () => {
    const [, other] = textsOf(
      "Will Smith set DB_PASSWORD=postgres for user_id=200",
      "Will the postgres check return 200? It will.",
    );
    expect(other).toBe("Will the postgres check return 200? It will.");
  });

  test.each([
    ["password", "hunter2", "[PASSWORD_1]"],
    ["customer_name", "Sunny Day", "[NAME_1]"],
    ["workspaceSlug", "blue-harbor", "[PROJECT_ID_1]"],
    ["intent", "custom_domain", "custom_domain"],
    ["error_class", "stale_edge_binding", "stale_edge_binding"],
    ["lawful_basis", "customer_terms_v12", "customer_terms_v12"],
    ["name", "password_reset", "password_reset"],
    ["auth", "oauth", "oauth"],
    ["team", "billing", "billing"],
  ])("includes the property %s", (key, text, expected) => {
    expect(redactAll([{ key, text }])[0]?.text).toBe(expected);
  });
});

describe("options", () => {
  test("known identifiers go as whole words, in any letter case", () => {
    const knownIdentifiers = ["Blue Sky", "art", "C++ (UK)", "青空", "", " "];
    expect(textOf("BLUE  sky's art starts c++ (uk) 在青空里", { knownIdentifiers })).toBe(
      "[IDENTIFIER_1]'s [IDENTIFIER_2] starts [IDENTIFIER_3] 在[IDENTIFIER_4]里",
    );
  });

  test.each([
    ["Zorblax, Inc.", "«zorblax» is an Inc."],
    ["Blue Sky Ltd", "«blue sky» is Blue"],
    ["Frank Underhill", "«Frank» is out. To be frank, «Underhill» left."],
    ["Will Underhill", "Will you tell «Will» the plan?"],
    ["First Zorblax Bank Group", "First, «Zorblax» Support is a Bank Group."],
    ["Zorblax, Quux", "«Quux» and «Zorblax»"],
    ['<img src="a">', '«<img src="a">» is an img'],
    ["Apple; Zorblax; 12", "«Apple» and «zorblax» have 12 apple trees"],
    ["['Zorblax', 'Quux']", "«Quux» and '«Zorblax»'"],
  ])("the known identifier %s goes in its shorter forms", (identifier, marked) => {
    const text = textOf(marked.replace(/[«»]/g, ""), { knownIdentifiers: [identifier] });
    expect(text.replace(/\[[A-Z_]+\d+\]/g, "«»")).toBe(marked.replace(/«.*?»/g, "«»"));
  });

  test("an identifier that spells a label leaves placeholders alone", () => {
    expect(textOf("[EMAIL_1] email", { knownIdentifiers: ["email", "1"] })).toBe(
      "[EMAIL_1] [IDENTIFIER_1]",
    );
  });

  test.each([
    [
      "200",
      "Ticket 200 (#200) gives HTTP 200",
      "Ticket [TICKET_ID_1] (#[TICKET_ID_1]) gives HTTP 200",
    ],
    ["ZD-48211", "See zd-48211, not ZD-482110", "See [TICKET_ID_1], not ZD-482110"],
    ["ZD-404", "Ticket 404 is about a 404", "Ticket [TICKET_ID_1] is about a 404"],
    ["48211", "As in 48211, it took 48211 ms", "As in [TICKET_ID_1], it took 48211 ms"],
  ])("the ticket id %s goes where it is used as an id", (ticketId, text, expected) => {
    expect(textOf(text, { ticketId })).toBe(expected);
  });

  test("a program removes its own terms and patterns", () => {
    const options = { removeTerms: ["night owl"], removePatterns: [String.raw`\bK\d+`, "😀."] };
    expect(textOf("night owl 😀😀 K42", options)).toBe("[REDACTED_1] [REDACTED_2] [REDACTED_3]");
  });

  test("a program keeps its own terms and domains", () => {
    const options = { keepTerms: ["priya"], keepDomains: ["Fernhill.org"] };
    const kept = "Priya links to https://help.fernhill.org/x7Kq";
    expect(textOf(`${kept} and notfernhill.org`, options)).toBe(`${kept} and [DOMAIN_1]`);
  });

  test("keeping never lets a secret or an email through", () => {
    const options = { keepTerms: ["hunter2", "jo@fernhill.org"], keepDomains: ["fernhill.org"] };
    expect(textOf("jo@fernhill.org at fernhill.org/?password=hunter2", options)).toBe(
      "[EMAIL_1] at fernhill.org/?password=[PASSWORD_1]",
    );
  });

  test("text that reveals one more value on every pass is removed whole", () => {
    const options = { removePatterns: [String.raw`a(?:$|\x{FFFC})`] };
    const { text } = redact(`kept ${"a".repeat(50)}`, options);
    expect(text).toMatch(/^(?:\[REDACTED_\d+\])+$/);
  });

  test.each([
    ["(", /not valid RE2/],
    ["a(?=b)", /not valid RE2/],
    ["a*", /empty text/],
    ["a".repeat(1001), /longer than/],
  ])("pattern %# is refused with its reason", (pattern, reason) => {
    expect(patternProblem(pattern)).toMatch(reason);
  });

  test("a sound pattern has no problem", () => {
    expect(patternProblem(String.raw`(?i)emp-\d{4}`)).toBeUndefined();
  });
});
