import { expect, test } from "vitest";
import { edit, single } from "../engine/language/documents.js";
import { useDeployment } from "../support/deployment.js";
import { newUser, ok } from "../support/scenes.js";
import { expectAccessible, MARKUP, useBrowser } from "./browser.js";
import { answer, fill, follow, press } from "./operator.js";

const app = useDeployment();
const open = useBrowser(app);

test("a protocol goes from a template, through faults and a simulation, to published and yanked", async () => {
  const senior = await newUser(app, "senior");
  const page = await open(app.operator, "/protocols");
  await follow(page, "New protocol");
  await page.getByRole("radio", { name: "Sequential escalation" }).check();
  await fill(page, { Instructions: MARKUP, "Senior reviewers (optional)": "senior" });
  await press(page, `Add ${senior.handle}`);
  await fill(page, { Tiers: "2", "Timeout in hours": "" });
  await page.getByLabel("Timeout in hours").pressSequentially("48");
  await page.locator("[aria-invalid]").waitFor();
  await fill(page, { Tiers: "2, 1" });
  await page.reload();
  await page.getByRole("button", { name: `Remove ${senior.handle}` }).waitFor();
  const graph = page.getByRole("figure");
  await graph.getByText("tier_2: 1 human seat").waitFor();
  await expectAccessible(page, "protocol-template");
  await press(page, "Continue");

  const box = page.getByRole("textbox", { name: "Document" });
  const good = await box.inputValue();
  expect(good).toContain(senior.id);
  expect(JSON.parse(good).policy.assignment_timeout_hours).toBe(48);
  const atCaret = () =>
    box.evaluate((one: HTMLTextAreaElement) => one.value.slice(one.selectionStart));
  const faults = page.getByRole("list", { name: "Faults" });
  await page.getByText("No faults").waitFor();
  await box.fill(good.replace('"output":', '"output"'));
  await press(faults, /A colon is expected/);
  expect(await atCaret()).toMatch(/^"decision"/);

  await box.fill(
    good
      .replace('"count": 2', '"count": 26')
      .replace('"output": "decision"', '"output": "decisoin"'),
  );
  await press(faults, /rule 2:/);
  expect(await atCaret()).toMatch(/^"output": "decisoin"/);
  await expectAccessible(page, "protocol-faults");
  await page.reload();
  await press(faults, /rule 4:/);
  expect(await atCaret()).toMatch(/^"count": 26/);

  await box.fill(good);
  await press(page, "Simulate");
  const vote = (seat: string, name: string) =>
    page.getByRole("group", { name: seat }).getByRole("radio", { name }).check();
  await vote("tier_1, seat 1", "Accept");
  await vote("tier_1, seat 2", "Reject");
  await page.getByText("tier_2 waits for 1 response.").waitFor();
  await vote("tier_2, seat 1", "Reject");
  await page.getByText("It ends in Reject").waitFor();
  await expectAccessible(page, "protocol-simulation");

  await press(page, "Publish");
  await answer(page, { Slug: "tiers", "Title (optional)": MARKUP }, "Publish");
  await page.getByText("Current").first().waitFor();
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(MARKUP);
  const stored = () => app.operator.reviewProtocol({ protocol: "tiers" });
  expect((await stored())!.document).toEqual(JSON.parse(good));

  await press(page, "Yank");
  await answer(page, {}, "Yank");
  await page.getByText("No new review can start on this version.").waitFor();
  expect(await stored()).toMatchObject({ yanked: true });
  await expectAccessible(page, "protocol");
  await press(page, "Restore");
  await answer(page, {}, "Restore");
  await expect.poll(stored).toMatchObject({ yanked: false });

  await follow(page, "Protocols");
  await page.getByRole("link", { name: MARKUP }).waitFor();
  expect(await page.getByRole("table", { name: "Drafts" }).count()).toBe(0);
});

test("an edit becomes a new version, the old one can come back, and each draft is kept apart", async () => {
  const { protocol } = await ok(
    app.operator.publishProtocol({ input: { slug: "plain", document: single } }),
  );
  const current = async () => (await app.operator.reviewProtocol({ protocol: "plain" }))!.id;
  const page = await open(app.operator, `/protocols/${protocol.id}`);
  const box = page.getByRole("textbox", { name: "Document" });
  async function draft(text: string) {
    await page.goto(`/protocols/${protocol.id}`);
    await press(page, "Edit as a draft");
    await page.getByText("No faults").waitFor();
    await box.fill(text);
  }

  await draft(JSON.stringify({ [MARKUP]: MARKUP }));
  await page.getByRole("list", { name: "Faults" }).getByText("<img src").waitFor();
  await draft(JSON.stringify(edit(single, { "/policy/assignment_timeout_hours": 48 })));
  await press(page, "Publish");
  await page.getByText("This becomes the current version of plain.").waitFor();
  await answer(page, {}, "Publish");
  await page.getByText("shown here").waitFor();
  expect(await current()).not.toBe(protocol.id);

  await follow(page, protocol.contentHash.slice(7, 17));
  await press(page, "Make current");
  await answer(page, {}, "Make current");
  await expect.poll(current).toBe(protocol.id);

  await follow(page, "Protocols");
  await page.getByRole("table", { name: "Protocols" }).waitFor();
  await expectAccessible(page, "protocols");
  await follow(page.getByRole("table", { name: "Drafts" }), "plain");
  expect(await box.inputValue()).toContain("<img src");
  await press(page, "Discard");
  await answer(page, {}, "Discard");
  await page.getByRole("table", { name: "Protocols" }).waitFor();
  expect(await page.getByRole("table", { name: "Drafts" }).count()).toBe(0);
});
