import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { FORMATS } from "../../src/rlhf/files/format-names.js";
import { DAY } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { draft, newProgram, unverified } from "../support/rlhf.js";
import { newUser, ok } from "../support/scenes.js";
import { expectAccessible, MARKUP, useBrowser } from "./browser.js";

const app = useDeployment();
const open = useBrowser(app);

const press = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true }).click();
const rowsOf = (page: Page, name: string) => page.getByRole("table", { name }).locator("tbody tr");
const cellsOf = (row: Locator) => row.getByRole("cell").allTextContents();
const listed = (page: Page) => rowsOf(page, "Records").getByRole("link").allTextContents();
const daysAgo = (days: number) => new Date(app.clock.now() - days * DAY).toISOString();

async function scoreGold(page: Page, rejected: string, preferred: string) {
  await page.getByRole("radiogroup").first().getByRole("radio", { name: rejected }).check();
  await page.getByRole("radiogroup").last().getByRole("radio", { name: preferred }).check();
}

test("the overview holds each figure to its target, over a period, as records change", async () => {
  const { program, author, reader, accept } = await newProgram(app, { secondAnnotatorRate: 1 });
  const page = await open(reader, `/programs/${program}`);
  await page.getByText("There are no records yet").waitFor();

  await accept(draft({ ticket_closed_at: daysAgo(10) }));
  app.clock.advance(2 * DAY);
  await accept(draft({ ticket_closed_at: daysAgo(0) }));
  await accept(draft({ ticket_closed_at: daysAgo(0), rubric_score_rejected: 1 }));
  const delivery = async () =>
    (await cellsOf(rowsOf(page, "Acceptance criteria").first())).slice(1);
  await expect.poll(delivery).toEqual(["66.6%", "100%", "3", "Missed"]);
  await page.getByText("κ is undefined. There are no pairs of scores yet.").waitFor();
  expect(await cellsOf(rowsOf(page, "Second annotator's score").first())).toEqual([
    "0",
    "1",
    "0",
    "0",
    "0",
  ]);
  expect((await cellsOf(rowsOf(page, "By author"))).slice(0, 2)).toEqual([author.handle, "3"]);

  await page.getByText("Show as a table").click();
  await rowsOf(page, "Over time").first().waitFor();
  const days = await Promise.all((await rowsOf(page, "Over time").all()).map(cellsOf));
  expect(days.map((cells) => [cells[1], cells[5]])).toEqual([
    ["1", "0%"],
    ["0", "0%"],
    ["2", "66.6%"],
  ]);

  await page.getByLabel("Period").selectOption("Other days");
  await page.getByLabel("From", { exact: true }).fill(daysAgo(1).slice(0, 10));
  await expect.poll(delivery).toEqual(["100%", "100%", "2", "Met"]);
  await page.reload();
  await expect.poll(delivery).toEqual(["100%", "100%", "2", "Met"]);
  expect(await page.getByRole("heading", { name: "Members" }).count()).toBe(0);

  for (const format of FORMATS) {
    await press(page, "Export");
    await page.getByLabel("Format").selectOption(format);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    const served = await reader.fetch(`/api/programs/${program}/export?format=${format}`);
    expect(served.headers.get("content-disposition")).toContain(download.suggestedFilename());
    expect(await readFile(await download.path())).toEqual(Buffer.from(await served.arrayBuffer()));
  }

  app.clock.advance(100 * DAY);
  await accept();
  await page.goto(`/programs/${program}`);
  await page.getByText("Records submitted every 7 days").waitFor();
  await page.getByText("4 records in all, and at most 3 in one bar.").waitFor();
});

test("a manager sees what is stalled or overdue, restarts it, and names members", async () => {
  const { program, manager, submit, accept, read } = await newProgram(app);
  await accept(unverified());
  await submit(unverified({ prompt: "A late one", ticket_closed_at: daysAgo(10) }));
  const { id, reviewProcess } = await submit(unverified({ prompt: "A stuck one" }));
  const page = await open(manager, `/programs/${program}`);
  await rowsOf(page, "Needs attention").getByText("Delivery was due").waitFor();
  await ok(app.operator.cancelReview({ processId: reviewProcess!.id }));
  await page.getByRole("link", { name: "1 stalled" }).waitFor();
  await expectAccessible(page, "overview");

  await press(page, "Restart review");
  await press(page.getByRole("dialog"), "Restart review");
  await page.getByText("A stuck one").waitFor({ state: "detached" });
  expect(await read(id)).toMatchObject({ status: "IN_REVIEW", stalled: false });

  const newcomer = await newUser(app);
  await press(page, "Give a role");
  await page.getByLabel("Handle").fill(MARKUP);
  await press(page, "Give it");
  await page.getByText("Mend the marked fields").waitFor();
  await page.getByLabel("Handle").fill(newcomer.handle);
  await page.getByRole("radio", { name: "Reader" }).check();
  await press(page, "Give it");
  await press(page, `Remove the reader role from ${newcomer.handle}`);
  expect((await newcomer.rlhfProgram({ program }))!.myRoles).toEqual(["READER"]);
  await press(page, "Remove it");
  await expect.poll(() => newcomer.rlhfProgram({ program })).toBeNull();

  await page.getByRole("link", { name: "1 overdue" }).click();
  await expect.poll(() => listed(page)).toEqual(["A late one"]);
});

test("the record browser keeps its filters in the address, but never a ticket's id", async () => {
  const { program, manager, submit, accept } = await newProgram(app);
  await accept(draft({ prompt: "About billing", labels: { area: "billing" } }));
  await accept(draft({ prompt: "About deploys", source_ticket_id: "HD-7001" }));
  const page = await open(manager, `/programs/${program}/records?status=nonsense&from=2030-99-99`);
  await page.getByRole("heading", { name: "2 records" }).waitFor();
  await submit(unverified({ prompt: "Still waiting", labels: { area: "billing" } }));
  await page.getByText("Still waiting").waitFor();
  await expectAccessible(page, "records");

  await page.getByLabel("Label").fill("area=billing");
  await page.getByLabel("Status").selectOption("Accepted");
  await page.reload();
  await expect.poll(() => listed(page)).toEqual(["About billing"]);

  await press(page, "Clear filters");
  await page.getByLabel("Ticket").fill("hd-7001");
  await expect.poll(() => listed(page)).toEqual(["About deploys"]);
  expect(new URL(page.url()).search).toBe("");

  for (const label of ["Ticket", "Author", "Label"]) await page.getByLabel(label).fill(MARKUP);
  await page.getByText("No record matches these filters").waitFor();
});

test("a reader labels a record blind, corrects the label, and rejects the record", async () => {
  const { program, author, reader, accept, read } = await newProgram(app);
  const { id } = await accept(unverified());
  const page = await open(reader, `/programs/${program}/gold`);
  await press(page, "Save and next");
  await page.getByText("Choose a score.").first().waitFor();
  await scoreGold(page, "1", "4");
  await expectAccessible(page, "gold");
  await press(page, "Save and next");
  await page.getByText("No accepted record is without a gold label").waitFor();

  await page.goto(`/programs/${program}/records/${id}`);
  await page.getByText("1 rejected, 4 preferred").waitFor();
  await press(page, "Change gold label");
  await scoreGold(page, "3", "4");
  await press(page, "Save");
  await page.getByText("3 rejected, 4 preferred").waitFor();
  expect(await page.getByRole("link", { name: "Revise" }).count()).toBe(0);

  await press(page, "Reject");
  await page.getByLabel("Reason").fill(MARKUP);
  await press(page, "Reject it");
  await page.getByRole("heading", { name: "0 records" }).waitFor();
  expect(await read(id)).toMatchObject({ status: "REJECTED", rejectedBy: "CLIENT" });

  const own = await open(author, `/programs/${program}/records/${id}`);
  await own.getByText(MARKUP).waitFor();
  await expectAccessible(own, "record");
});

test("a withdrawal shows what it will erase before it erases anything", async () => {
  const { program, manager, accept, read } = await newProgram(app);
  const theirs = await accept(draft({ customer_ref: "customer-17" }));
  const other = await accept(draft({ prompt: "From another customer" }));
  const page = await open(manager, `/programs/${program}/records`);
  const dialog = page.getByRole("dialog");
  async function goOn() {
    await dialog.getByLabel("I understand").check();
    await press(dialog, "Withdraw for good");
    await dialog.waitFor({ state: "detached" });
  }

  await press(page, "Withdraw consent");
  await dialog.getByLabel("Ticket id or token").fill(MARKUP);
  await press(dialog, "Show what it erases");
  await dialog.getByText("No record matches.").waitFor();
  await dialog.getByRole("radio", { name: "Customer" }).check();
  await dialog.getByLabel("Customer reference").fill(MARKUP);
  await press(dialog, "Show what it erases");
  await dialog.getByText("It cannot reach 1 record").waitFor();
  await dialog.getByLabel("Customer reference").fill("customer-17");
  await press(dialog, "Show what it erases");
  await dialog.getByText(theirs.id).waitFor();
  await dialog.getByText("It cannot reach 1 record").waitFor();
  await expectAccessible(page, "withdrawal");
  expect((await read(theirs.id)).status).toBe("ACCEPTED");
  await goOn();
  expect([(await read(theirs.id)).status, (await read(other.id)).status]).toEqual([
    "WITHDRAWN",
    "ACCEPTED",
  ]);

  await page.getByRole("link", { name: other.prompt! }).click();
  await page.getByText(other.preferredOutput!).waitFor();
  await press(page, "Withdraw consent");
  await press(dialog, "Show what it erases");
  await goOn();
  await page.getByText("Its text is erased").waitFor();
  expect(await page.locator("main").textContent()).not.toContain(other.prompt);
});

test("an operator makes a program, which only its members can see", async () => {
  const page = await open(app.operator, "/programs");
  await press(page, "New program");
  await page.getByLabel("Slug").fill(MARKUP);
  await press(page, "Create");
  await page.getByText("Mend the marked fields").waitFor();
  await page.getByLabel("Slug").fill("help-desk");
  await page.getByLabel("Time zone").selectOption("Europe/Berlin");
  await press(page, "Create");
  await page.getByText("It has no members yet").waitFor();
  await page.getByRole("link", { name: "Programs" }).click();
  await rowsOf(page, "Programs").getByText("Europe/Berlin").waitFor();
  await expectAccessible(page, "programs");

  const stranger = await open(await newUser(app), "/programs/help-desk/records");
  expect(await stranger.getByRole("heading").textContent()).toBe("Not found");
});
