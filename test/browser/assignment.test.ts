import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import type { CreateSubjectInput } from "../../src/client/generated/graphql.js";
import { MINUTE } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { documentOf, panel, reviewNode, vote } from "../support/documents.js";
import { draft, newProgram, unverified } from "../support/rlhf.js";
import { ACCEPT, claim, newCampaign, review } from "../support/scenes.js";
import { expectAccessible, useBrowser } from "./browser.js";

const app = useDeployment();
const open = useBrowser(app);

/** A reviewer's page, on a seat that they have just claimed. */
async function seated(
  changes: Record<string, unknown> = {},
  subject: Partial<CreateSubjectInput> = {},
) {
  const {
    start,
    reviewers: [reviewer],
  } = await newCampaign(app, { document: panel(1, changes) });
  const { id } = await claim(reviewer, (await start(subject)).id);
  const page = await open(reviewer, `/reviews/${id}`);
  await page.getByRole("radio", { name: "Accept" }).waitFor();
  const read = async () => (await reviewer.reviewAssignment({ id }))!;
  return { page, start, read, reviewer };
}

/** What a screen reader says after the field's name. */
const notesOn = (field: Locator) =>
  field.evaluate(
    (element) => document.getElementById(element.getAttribute("aria-describedby")!)?.textContent,
  );

const verdict = { enum: ["accept", "reject"] };
const schemaOf = (properties: object, rest: object = {}) => ({
  "/rubric/response_schema": {
    type: "object",
    properties: { verdict, ...properties },
    required: ["verdict", ...Object.keys(properties)],
    ...rest,
  },
});

test("a review is refused beside its fields, mended, cited and sent with the next one claimed", async () => {
  const text = "def sieve(n):\n    marks = bytearray(n)\n    return marks\n";
  const { page, start, read } = await seated(
    {
      ...schemaOf({
        rigour: { type: "integer", minimum: 1, maximum: 5 },
        reproduced: { type: "boolean" },
      }),
      "/rubric/citations/min_items": 1,
      "/rubric/confidence": "required",
      "/reviewers/assistance": {
        required: true,
        allowed: [{ provider: "local", model: "checker" }],
      },
    },
    {
      title: "A faster sieve",
      summary: "It halves the **memory** used.",
      artifacts: [{ filename: "sieve.py", mediaType: "text/x-python", text }],
    },
  );
  await start({
    title: "The next one",
    artifacts: [{ filename: "a.txt", mediaType: "text/plain", text }],
  });

  await page.keyboard.press("Control+Enter");
  await page.getByText("Mend the marked fields").waitFor();
  expect(await notesOn(page.getByRole("radiogroup", { name: "Verdict" }))).toMatch(/required/);
  expect(await notesOn(page.getByRole("radiogroup", { name: "Reproduced" }))).toMatch(/required/);
  expect(await notesOn(page.getByLabel("Rationale"))).toMatch(/requires a rationale/);
  expect(await notesOn(page.getByRole("group", { name: "Citations" }))).toMatch(/at least 1/);
  expect(await notesOn(page.getByLabel("Confidence"))).toMatch(/requires a confidence/);
  expect(await notesOn(page.getByLabel("Model"))).toMatch(/Declare your assistance/);
  await expectAccessible(page, "assignment-refused");

  await page.getByRole("radio", { name: "Accept" }).check();
  expect(await notesOn(page.getByRole("radiogroup", { name: "Verdict" }))).toBeUndefined();
  await page.getByRole("radio", { name: "4" }).check();
  await page.getByRole("radio", { name: "No", exact: true }).check();
  await page.getByLabel("Rationale").fill("It holds.");
  await page.getByLabel("Confidence").fill("85");
  await page.getByLabel("Confidence").press("Enter");
  await page.getByLabel("Model").selectOption("local/checker");
  await page.getByText("marks = bytearray(n)").click({ clickCount: 3 });
  await page.getByRole("button", { name: "Cite selection" }).click();
  await page.getByText("sieve.py, line 2").waitFor();
  await page.keyboard.press("Control+Shift+Enter");

  await page.getByRole("heading", { name: "The next one" }).waitFor();
  expect(await page.getByLabel("Rationale").inputValue()).toBe("");
  expect(await read()).toMatchObject({
    assistance: { provider: "local", model: "checker" },
    judgment: {
      response: { verdict: "accept", rigour: 4, reproduced: false },
      confidence: 0.85,
      citations: [{ locator: "line 2", quote: "marks = bytearray(n)" }],
    },
  });
});

test("the form follows references, conditions and lists, and falls back on JSON", async () => {
  const { page, read } = await seated(
    schemaOf(
      {
        score: { $ref: "#/$defs/score" },
        tags: { type: "array", uniqueItems: true, items: { enum: ["novel", "clear"] } },
        faults: {
          type: "array",
          items: { type: "object", properties: { "where/what": { type: "string", minLength: 3 } } },
        },
        anything: {},
        sure: { const: true },
      },
      {
        $defs: { score: { type: "number", minimum: 0, maximum: 10 } },
        if: { properties: { verdict: { const: "reject" } }, required: ["verdict"] },
        // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's own keyword
        then: { properties: { remedy: { type: "string" } }, required: ["remedy"] },
      },
    ),
  );
  expect(await page.getByLabel("Remedy").count()).toBe(0);
  expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
  await page.getByRole("radio", { name: "Reject" }).check();
  await page.getByLabel("Remedy").pressSequentially("Prove it");
  await page.getByLabel("Score").pressSequentially("7.05");
  await page.getByLabel("Clear").check();
  await page.getByRole("radio", { name: "true" }).check();
  await page.getByRole("button", { name: "Add an item" }).click();
  await page.getByLabel("Where/what").fill("x");
  await page.getByLabel("Anything").fill("[1,");
  expect(await notesOn(page.getByLabel("Anything"))).toMatch(/not JSON/);
  await page.getByLabel("Anything").fill("[1, null]");
  await page.getByLabel("Rationale").fill("It does not hold.");
  await page.keyboard.press("Control+Enter");
  await expect.poll(() => notesOn(page.getByLabel("Where/what"))).toMatch(/3 characters/);
  await expectAccessible(page, "assignment-schema");

  await page.getByLabel("Where/what").fill("Lemma 2");
  await page.keyboard.press("Control+Enter");
  await page.getByText("Review submitted.").waitFor();
  expect((await read()).judgment?.response).toEqual({
    verdict: "reject",
    remedy: "Prove it",
    score: 7.05,
    tags: ["clear"],
    faults: [{ "where/what": "Lemma 2" }],
    anything: [1, null],
    sure: true,
  });
});

test.each([
  ["refers to itself", { reply: { $ref: "#" } }, {}],
  [
    "refers to an anchor",
    { note: { $ref: "#words" } },
    { $defs: { words: { $anchor: "words", type: "string" } } },
  ],
])("a schema that %s can still be answered as JSON", async (_, properties, rest) => {
  const {
    start,
    reviewers: [reviewer],
  } = await newCampaign(app, {
    document: panel(1, schemaOf(properties, { ...rest, required: ["verdict"] })),
  });
  const { id } = await claim(reviewer, (await start()).id);
  const page = await open(reviewer, `/reviews/${id}`);
  await page.getByRole("button", { name: "Edit as JSON" }).click();
  await page.getByLabel("Response").fill('{"verdict": "accept"}');
  await page.getByLabel("Rationale").fill("It holds.");
  await page.keyboard.press("Control+Enter");
  await page.getByText("Review submitted.").waitFor();
  expect((await reviewer.reviewAssignment({ id }))?.judgment?.response).toEqual({
    verdict: "accept",
  });
});

test("a draft outlives a reload, an expiry and a fresh claim", async () => {
  const { page, reviewer } = await seated();
  await page.getByRole("radio", { name: "Reject" }).check();
  await page.getByLabel("Rationale").fill("An hour's work.");

  app.clock.advance(116 * MINUTE);
  await page.reload();
  await page.getByRole("alert").getByText("Your hold lapses within 5 minutes").waitFor();
  expect(await page.getByRole("timer").textContent()).toMatch(/^[34]:\d\d left$/);
  expect(await page.getByLabel("Rationale").inputValue()).toBe("An hour's work.");

  app.clock.advance(4 * MINUTE);
  await page.getByText("The hold ran out. Your draft is kept").waitFor();
  await expectAccessible(page, "assignment-expired");
  await page.getByRole("button", { name: "Claim again" }).click();
  await page.getByRole("button", { name: "Submit", exact: true }).click();
  await page.getByText("Review submitted.").waitFor();

  expect((await reviewer.myAssignments()).nodes).toMatchObject([
    {
      status: "COMPLETED",
      judgment: { response: { verdict: "reject" }, rationaleMd: "An hour's work." },
    },
    { status: "EXPIRED" },
  ]);
  expect(await page.evaluate(() => Object.keys(localStorage).join())).not.toContain("draft");
});

test("declining asks first", async () => {
  const { page, read } = await seated();
  const decline = page.getByRole("button", { name: "Decline" });
  await decline.click();
  await expectAccessible(page, "decline");
  await page.keyboard.press("Escape");
  await expect
    .poll(() => decline.evaluate((button) => button === document.activeElement))
    .toBe(true);
  expect((await read()).status).toBe("ACCEPTED");

  await decline.click();
  await page.getByLabel("Reason").fill("Not my field.");
  await page.getByRole("dialog").getByRole("button", { name: "Decline" }).click();
  await page.getByText("Seat declined.").waitFor();
  expect(await read()).toMatchObject({ status: "DECLINED", declineReason: "Not my field." });
});

test("a long file is read in place to its end", async () => {
  const text = `${`${"A long line. ".repeat(20)}\n`.repeat(1000)}The last line.`;
  const { page } = await seated(
    {},
    { artifacts: [{ filename: "log.txt", mediaType: "text/plain", text }] },
  );
  await page.getByRole("button", { name: /Show more/ }).click();
  await page.getByText("The last line.").waitFor();
  expect(await page.locator("pre").textContent()).toBe(text);
});

test("an annotator sees the outputs' differences, and scores them on the number keys", async () => {
  const { annotator, submit, read } = await newProgram(app);
  const { id } = await submit(
    draft({
      rejected_output: "Clear the local browser cache and reload the page.",
      preferred_output: "Purge the shared edge cache and reload the page.",
      labels: { area: "deploys" },
      preferred_verified: false,
    }),
  );
  const page = await open(annotator, "/reviews");
  await page.getByRole("button", { name: "Claim next" }).click();
  await page.getByText("deploys").waitFor();
  expect(await page.locator("mark").allTextContents()).toEqual([
    "Clear",
    "local browser",
    "Purge",
    "shared edge",
  ]);

  await page.keyboard.type("14");
  await page.getByLabel("Rationale").pressSequentially("Checked 3 times.");
  await page.getByRole("radio", { name: "Accept" }).check();
  await expectAccessible(page, "annotation");
  await page.keyboard.press("Control+Enter");
  await page.getByText("Mend the marked fields").waitFor();
  expect(await page.getByRole("checkbox", { checked: true }).count()).toBe(0);
  expect(await notesOn(page.getByLabel("No API keys"))).toMatch(/to accept/);

  for (const box of await page.getByRole("checkbox").all()) await box.check();
  await page.keyboard.press("Control+Enter");
  await page.getByText("Review submitted.").waitFor();
  expect(await read(id)).toMatchObject({
    status: "ACCEPTED",
    secondScores: { rejected: 1, preferred: 4 },
  });
});

test("on a laptop's screen the rationale is in view, and comes before the buttons", async () => {
  const { annotator, submit } = await newProgram(app);
  await submit(unverified());
  const page = await open(annotator, "/reviews", { viewport: { width: 1366, height: 800 } });
  await page.getByRole("button", { name: "Claim next" }).click();
  const rationale = (await page.getByLabel("Rationale").boundingBox())!;
  const card = (await page.getByRole("region", { name: "Your review" }).boundingBox())!;
  const button = (await page.getByRole("button", { name: "Submit and next" }).boundingBox())!;
  expect(rationale.y + 40).toBeLessThan(card.y + card.height);
  expect(button.y).toBeGreaterThan(rationale.y + rationale.height);
});

test("a prior review is shown in the words of the node that it answered", async () => {
  const document = documentOf(
    reviewNode("first", 1, schemaOf({ leaks: { title: "Free of leaks", type: "boolean" } })),
    reviewNode("review", 1, { "/visibility": { prior_nodes: ["first"] } }),
    vote("decision", "review"),
  );
  const { start, reviewers } = await newCampaign(app, { document });
  const { id } = await start();
  await review(
    reviewers[0],
    id,
    { ...ACCEPT, response: { verdict: "accept", leaks: true } },
    "first",
  );
  const page = await open(reviewers[0], `/reviews/${(await claim(reviewers[0], id)).id}`);
  const terms = page.getByRole("region", { name: "Prior reviews" }).getByRole("term");
  await expect.poll(() => terms.allTextContents()).toEqual(["Verdict", "Free of leaks"]);
});
