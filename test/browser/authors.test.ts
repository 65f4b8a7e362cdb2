import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { DAY } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { draft, newProgram, unverified, verdict } from "../support/rlhf.js";
import { expectAccessible, MARKUP, useBrowser } from "./browser.js";

const app = useDeployment();
const open = useBrowser(app);

const TICKET = {
  "Ticket id": "ZD-48211",
  Prompt: "Our checkout returns HTTP 502 since the pelican launch. Write to jo@fernhill.org.",
  Objective: "A working checkout",
  "Rejected output": "Clear your browser cache.",
  "Preferred output": "Rebind the pelican target and purge the edge cache.",
  "Steps taken": "Rebind the target\nPurge the cache",
};

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const ticks = (page: Page) => page.getByRole("checkbox", { checked: true }).count();

async function fill(page: Page, texts: Record<string, string>) {
  for (const [label, text] of Object.entries(texts)) await field(page, label).fill(text);
}

const score = (page: Page, of: string, name: string) =>
  page
    .getByRole("radiogroup", { name: `Score of the ${of}` })
    .getByRole("radio", { name })
    .check();

async function write(page: Page, texts: Record<string, string> = TICKET) {
  await fill(page, texts);
  await score(page, "rejected", "2");
  await score(page, "preferred", "5");
  await page.getByLabel("The customer consented").check();
}

async function check(page: Page) {
  await press(page, "Check the redaction");
  await page.getByRole("heading", { name: "What is removed" }).waitFor();
}

async function tickAll(page: Page) {
  for (const box of await page.getByRole("checkbox").all()) await box.check();
}

/** Selects these letters where they first stand, as a drag would. */
const select = (page: Page, letters: string) =>
  page.locator("main").evaluate((main, letters) => {
    const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode()!.textContent!.includes(letters));
    const at = texts.currentNode.textContent!.indexOf(letters);
    getSelection()!.setBaseAndExtent(texts.currentNode, at, texts.currentNode, at + letters.length);
  }, letters);

test("a pasted ticket is redacted, seconded and exported", async () => {
  const labelsSchema = { type: "object", properties: { area: { enum: ["billing", "deploys"] } } };
  const { program, author, annotator, reader } = await newProgram(app, { labelsSchema });
  const page = await open(author, `/programs/${program}`);
  await write(page);
  await field(page, "Area").selectOption("deploys");
  await expectAccessible(page, "submit");
  await check(page);
  expect(await page.locator("del").allTextContents()).toEqual(["jo@fernhill.org"]);
  expect(await ticks(page)).toBe(0);

  await tickAll(page);
  await select(page, "elica");
  await expect.poll(() => field(page, "Remove more").inputValue()).toBe("pelican");
  await press(page, "Remove");
  await page.getByText("3 spans struck out").waitFor();
  expect(await ticks(page)).toBe(0);
  await expectAccessible(page, "check");

  const kept = await page.evaluate(() =>
    JSON.stringify([localStorage, sessionStorage, history.state, location.href]),
  );
  expect(kept).not.toMatch(/pelican|fernhill|checkout|48211/);

  await tickAll(page);
  await page.getByLabel("I saw the preferred output work").uncheck();
  const sending = page.waitForRequest((sent) => /SubmitDraft/.test(sent.postData() ?? ""));
  await press(page, "Submit");
  expect((await sending).postData()).not.toMatch(/pelican|fernhill/);
  await page.getByText("It waits for a second annotator.").waitFor();
  expect(await field(page, "Prompt").inputValue()).toBe("");

  const lead = await open(reader, `/programs/${program}/records`);
  await lead.getByRole("heading", { name: "0 records" }).waitFor();

  const second = await open(annotator, "/reviews");
  await press(second, "Claim next");
  await second.getByText("Write to [EMAIL_1]").waitFor();
  await second.keyboard.type("25");
  await tickAll(second);
  await second.getByRole("radio", { name: "Accept" }).check();
  await second.getByLabel("Rationale").fill("It works.");
  await second.keyboard.press("Control+Enter");

  await lead.getByRole("heading", { name: "1 record" }).waitFor();
  await press(lead, "Export");
  const [download] = await Promise.all([lead.waitForEvent("download"), press(lead, "Download")]);
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toMatchObject({
    prompt: "Our checkout returns HTTP 502 since the [IDENTIFIER_1] launch. Write to [EMAIL_1].",
    preferred_output: "Rebind the [IDENTIFIER_1] target and purge the edge cache.",
    engineer_remediation: ["Rebind the target", "Purge the cache"],
    labels: { area: "deploys" },
    redaction: { complete: true, spans_removed: 3 },
    review: { second_annotator: "required", agreement: "agreed", second_reviewer_id: annotator.id },
  });
});

test("what is wrong with a draft is said before it is stored", async () => {
  const { program, author, submit } = await newProgram(app);
  const page = await open(author, `/programs/${program}/submit`);
  await write(page, { ...TICKET, Objective: " ", "Rejected output": TICKET["Preferred output"] });
  await press(page, "Check the redaction");
  await page.getByText("it cannot be blank").waitFor();
  await expect.poll(() => page.locator(":focus").getAttribute("aria-invalid")).toBe("true");

  await fill(page, { Objective: TICKET.Objective });
  await check(page);
  await page.getByText("outputs are the same after redaction").waitFor();
  expect(await page.getByRole("button", { name: "Submit" }).count()).toBe(0);

  // The draft outlives a look at another page.
  await page.getByRole("link", { name: "Records" }).click();
  await page.getByRole("heading", { name: "0 records" }).waitFor();
  await page.getByRole("link", { name: "Submit" }).click();
  await fill(page, { "Rejected output": TICKET["Rejected output"] });
  await check(page);
  await fill(page, { "Remove more": "albatross" });
  await press(page, "Remove");
  await page.getByText("That changed nothing.").waitFor();

  await submit(draft({ source_ticket_id: TICKET["Ticket id"] }));
  await tickAll(page);
  await press(page, "Submit");
  await page.getByText("This ticket already has a record.").waitFor();
  await press(page, "Edit the text");
  await check(page);
  expect(await ticks(page)).toBe(0);

  await press(page, "Edit the text");
  await press(page, "Discard");
  await press(page, "Discard it");
  await expect.poll(() => field(page, "Prompt").inputValue()).toBe("");
});

test("an author hears of a rejection, and mends the draft without losing the rest of it", async () => {
  const { program, author, submit, annotate, read } = await newProgram(app);
  const untouched = {
    labels: { area: "deploys", tags: ["edge"] },
    engineer_remediation: ["Run this:\n  purge --all"],
    consent: { training_use: true, opt_out: false, form: "web" },
  };
  const { id } = await submit(unverified(untouched));
  const page = await open(author, `/programs/${program}/rework`);
  await page.getByText("Nothing to rework").waitFor();

  await annotate(id, verdict("reject", {}, `Say **which** target. ${MARKUP}`));
  await page.getByText("Rework is due in 3 days").waitFor();
  await page.getByRole("link", { name: "My rework 1" }).waitFor();
  await page.getByText(`Say which target. ${MARKUP}`).waitFor();
  app.clock.advance(4 * DAY);
  await page.reload();
  await page.getByText("Rework was due 24 h ago").waitFor();
  await expectAccessible(page, "rework");

  await page.getByRole("link", { name: /^Rework/ }).click();
  await fill(page, { "Preferred output": "Rebind the production target." });
  await expectAccessible(page, "revise");
  await check(page);
  expect(await ticks(page)).toBe(0);
  await tickAll(page);
  await press(page, "Submit");
  await page.getByRole("status").getByText("In review").waitFor();
  expect(await read(id)).toMatchObject({
    revision: 2,
    preferredOutput: "Rebind the production target.",
  });
  expect((await author.rlhfRecordDraft({ id }))!.draft).toMatchObject(untouched);
});

test("markup in any of a draft's fields stays text on every page that shows it", async () => {
  const labelsSchema = {
    type: "object",
    properties: { area: { type: "string", description: MARKUP } },
  };
  const { program, manager, annotate } = await newProgram(app, { labelsSchema });
  const page = await open(manager, `/programs/${program}/submit`);
  const stored = [
    "Prompt",
    "Objective",
    "What the platform answered",
    "Rejected output",
    "Preferred output",
    "Diagnosis",
    "Steps taken",
    "Area",
    "Lawful basis",
    "Redaction notes",
  ];
  const marked = (labels: string[]) =>
    Object.fromEntries(labels.map((label) => [label, `${MARKUP} in ${label.toLowerCase()}`]));
  const explanation = "Why the preferred output does not win";
  async function expectAllAsText() {
    for (const text of Object.values(marked([...stored, explanation])))
      await expect.poll(() => page.locator("main").textContent()).toContain(text);
    expect(await page.locator("main img, main script").count()).toBe(0);
  }

  await page.getByText("More fields").click();
  await write(
    page,
    marked([...stored, "Ticket id", "Customer reference", "Names to remove", "Author"]),
  );
  await score(page, "preferred", "2");
  await fill(page, { ...marked([explanation]), "Other labels": MARKUP });
  await press(page, "Check the redaction");
  await page.getByText("Write a JSON object").waitFor();
  await fill(page, { "Other labels": JSON.stringify({ [MARKUP]: MARKUP }) });
  await press(page, "Check the redaction");
  await page.getByText("no member of the program has this handle").waitFor();
  await fill(page, { Author: "" });
  await check(page);
  await fill(page, { "Remove more": `${MARKUP} again` });
  await press(page, "Remove");
  await page.getByRole("button", { name: `Put back ${MARKUP} again` }).waitFor();
  await expectAllAsText();

  await tickAll(page);
  await press(page, "Submit");
  await page.getByRole("link", { name: "Open your last record" }).click();
  await page.getByText(`${MARKUP} in ticket id`).waitFor();
  await expectAllAsText();

  await annotate(page.url().split("/").at(-1)!);
  await page.getByRole("link", { name: "Gold labels" }).click();
  await page.getByRole("button", { name: "Save and next" }).waitFor();
  await page.getByText(`${MARKUP} in diagnosis`).waitFor();
  await page.getByRole("link", { name: "Records" }).click();
  await page.getByRole("link", { name: `${MARKUP} in prompt` }).waitFor();
});

test("a failed pair check is explained in the form's words", async () => {
  const { program, author, submit } = await newProgram(app);
  await submit(draft({ preference: "rejected_wins" }));
  await submit(draft({ rubric_score_preferred: 1 }));
  await submit(draft({ rubric_score_preferred: 2, prompt: "A tie" }));
  const page = await open(author, `/programs/${program}/rework`);
  const mend = "Change them, or fill in “Why the preferred output does not win”.";
  await page
    .getByText("The draft said that the rejected output wins, but its scores are 2 for")
    .waitFor();
  await page.getByText(`The scores say that the rejected output wins. ${mend}`).waitFor();
  expect(await page.locator("main").textContent()).not.toContain("_");
  await expectAccessible(page, "rework-pair");

  await page
    .getByRole("row", { name: "A tie" })
    .getByRole("link", { name: /^Rework/ })
    .click();
  await field(page, "Why the preferred output does not win").waitFor();
  await page.getByText(`The scores say that the two outputs tie. ${mend}`).waitFor();
});

test("typed names are split at commas, and a selection is kept whole", async () => {
  const { program, author } = await newProgram(app);
  const page = await open(author, `/programs/${program}/submit`);
  const Prompt = "The zorblax and quux apps show red, green or teal, then wibble and wobble.";
  await write(page, { ...TICKET, Prompt, "Names to remove": "Zorblax, Quux" });
  await check(page);
  const struck = () => page.locator("del").allTextContents();
  expect(await struck()).toEqual(["zorblax", "quux"]);

  await select(page, "red, green");
  await expect.poll(() => field(page, "Remove more").inputValue()).toBe("red, green");
  await press(page, "Remove");
  await page.getByRole("button", { name: "Put back red, green" }).waitFor();
  await fill(page, { "Remove more": "wobble,wibble" });
  await press(page, "Remove");
  await page.getByRole("button", { name: "Put back wibble" }).waitFor();
  await press(page, "Put back Quux");
  await expect.poll(struck).toEqual(["zorblax", "red, green", "wibble", "wobble"]);
  await press(page, "Edit the text");
  expect(await field(page, "Names to remove").inputValue()).toBe("Zorblax");
});
