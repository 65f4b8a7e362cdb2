import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { hosted } from "../support/hosted.js";
import { HOUR } from "../support/clock.js";
import { newCampaign, newUser, review } from "../support/scenes.js";
import { expectAccessible, MARKUP, useBrowser } from "./browser.js";
import { answer, fill, follow, press } from "./operator.js";

const app = useDeployment();
const open = useBrowser(app);

/** Handles and emails have no spaces. */
const TIGHT_MARKUP = `<img/src="/injected"/onerror="alert(1)">`;

test("processes come live, the stalled ones first with their cause, and filters stay in the address", async () => {
  const staffed = await newCampaign(app);
  await staffed.start({ title: "Left too long" });
  app.clock.advance(60 * HOUR);
  const page = await open(app.operator, "/processes");
  const stalled = page.getByRole("table", { name: "Stalled" });
  const all = page.getByRole("table", { name: "Processes" });
  await stalled.getByText("Due soon").waitFor();

  const empty = await newCampaign(app, { reviewers: 0 });
  await empty.start({ title: MARKUP });
  const { id } = await (
    await newCampaign(app, { document: hosted() })
  ).start({ title: "For a model" });
  await review(staffed.reviewers[0], (await staffed.start({ title: "Settled" })).id);
  await all.getByRole("row", { name: "Settled" }).getByText("Accept").waitFor();
  await expect
    .poll(() => stalled.locator("tbody tr").allTextContents())
    .toEqual([
      expect.stringContaining("nobody may take one"),
      expect.stringContaining("ANTHROPIC_API_KEY is not set."),
      expect.stringContaining("Left too long"),
    ]);
  await expectAccessible(page, "processes");

  await press(stalled, "End review: For a model");
  await answer(page, {}, "End review");
  await all.getByText("Inconclusive").waitFor();
  expect(await app.operator.reviewProcess({ id })).toMatchObject({
    inconclusiveReason: "CANCELLED",
  });

  await page.getByLabel("Campaign").selectOption(staffed.campaign);
  await page.getByLabel("State").selectOption("accepted");
  await page.reload();
  await expect.poll(() => all.getByRole("link").allTextContents()).toEqual(["Settled"]);

  await page.getByLabel("Campaign").selectOption(empty.campaign);
  await follow(stalled, `Add reviewers to ${empty.campaign}`);
  await fill(page, { "Add a user": staffed.reviewers[0].handle });
  await press(page, `Add ${staffed.reviewers[0].handle}`);
  await page.getByRole("table", { name: "Reviewers" }).waitFor();
  await expectAccessible(page, "campaign");
  await follow(page, "Its processes");
  await page.getByText("None found.").waitFor();
});

test("a user gets a link, loses a token, and is disabled", async () => {
  const page = await open(app.operator, "/people");
  const secret = async () => {
    const token = await page.getByRole("textbox", { name: "Token, for scripts" }).inputValue();
    await press(page, "Done");
    return app.actor(token);
  };
  await press(page, "New user");
  await answer(
    page,
    { Handle: TIGHT_MARKUP, "Email (optional)": `${TIGHT_MARKUP}@example.com` },
    "Create",
  );
  const first = await secret();
  await page.getByRole("link", { name: TIGHT_MARKUP }).waitFor();
  await expectAccessible(page, "users");
  await fill(page, { "Find a user": "<img" });
  await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
  await follow(page, TIGHT_MARKUP);

  await press(page, "New sign-in link");
  await page.getByRole("checkbox", { name: "Contribute" }).uncheck();
  await answer(page, { "Label (optional)": MARKUP }, "Create");
  const second = await secret();
  expect(await second.me({})).toMatchObject({ handle: TIGHT_MARKUP, scopes: ["READ"] });
  await page.getByText(MARKUP).waitFor();
  await expectAccessible(page, "user");
  await press(page, `Revoke: ${MARKUP}`);
  await answer(page, {}, "Revoke");
  await page.getByText("The token was revoked.").waitFor();
  await expect(second.me({})).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect(await first.me({})).not.toBeNull();

  await press(page, "Disable");
  await answer(page, {}, "Disable");
  await page.getByRole("button", { name: "Enable" }).waitFor();
  await expect(first.me({})).rejects.toMatchObject({ code: "UNAUTHENTICATED" });

  await follow(page, "Tokens");
  await press(page, "Revoke: EMPANEL_OPERATOR_TOKEN");
  await answer(page, {}, "Revoke");
  await page.getByText("This is the last operator token.").waitFor();
  await press(page, "Cancel");
  await expectAccessible(page, "tokens");
});

test("campaigns, organizations and programs are made and staffed", async () => {
  const { id: userId, handle } = await newUser(app, "member");
  const page = await open(app.operator, "/people/organizations");
  const titled = () => page.getByRole("heading", { level: 1, name: MARKUP }).waitFor();
  await press(page, "New organization");
  await answer(page, { Slug: "lab", "Name (optional)": MARKUP }, "Create");
  await titled();
  await fill(page, { "Add a user": handle });
  await press(page, `Add ${handle}`);
  await page.getByRole("table", { name: "Members" }).waitFor();
  await expectAccessible(page, "organization");
  const organizationId = (await app.operator.organizations({})).nodes[0]!.id;
  const members = async () => (await app.operator.users({ organizationId })).nodes;
  expect(await members()).toMatchObject([{ id: userId }]);
  await press(page, `Remove: ${handle}`);
  await answer(page, {}, "Remove");
  await expect.poll(members).toEqual([]);
  await follow(page, "Organizations");
  await page.getByRole("cell", { name: MARKUP }).waitFor();
  await expectAccessible(page, "organizations");

  await follow(page, "Campaigns");
  await press(page, "New campaign");
  await answer(page, { Slug: "essays" }, "Create");
  await press(page, "Edit");
  await page.getByRole("checkbox", { name: "Retired" }).check();
  await answer(page, { "Title (optional)": MARKUP }, "Save");
  await titled();
  expect((await app.operator.campaigns({ search: "essays" })).nodes[0]).toMatchObject({
    retired: true,
    public: false,
  });
  await follow(page, "Campaigns");
  await page.getByRole("cell", { name: MARKUP }).waitFor();
  await expectAccessible(page, "campaigns");

  const tabs = page.getByRole("navigation", { name: "People" });
  await follow(tabs, "Programs");
  await press(page, "New program");
  await answer(page, { Slug: "support" }, "Create");
  await press(page, "Give a role");
  await page.getByRole("radio", { name: "Reader" }).check();
  await answer(page, { Handle: handle }, "Give it");
  await page.getByRole("table", { name: "Members" }).waitFor();
  await expectAccessible(page, "program-roles");
  const { nodes } = await app.operator.programMembers({ program: "support" });
  expect(nodes).toMatchObject([{ roles: ["READER"] }]);
  await follow(tabs, "Programs");
  await page.getByRole("link", { name: "support" }).waitFor();
  await expectAccessible(page, "people-programs");
});
