import { createHash, randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { newCampaign } from "../support/scenes.js";
import { expectAccessible, MARKUP, useBrowser } from "./browser.js";
import { answer, fill, press } from "./operator.js";

const LIMIT = 4 * 1024 * 1024;
const app = useDeployment({ env: { EMPANEL_MAX_ARTIFACT_BYTES: String(LIMIT) } });
const open = useBrowser(app);

const file = (name: string, buffer: Buffer) => ({ name, mimeType: "", buffer });

test("an empty console leads to a first review, with a file and a reviewer who can take it", async () => {
  const page = await open(app.operator, "/", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const step = page.locator("[aria-current=step] h3");
  expect(await step.textContent()).toBe("Create a campaign");
  await expectAccessible(page, "start-empty");

  await press(page, "New campaign");
  await answer(page, { Slug: "not a slug" }, "Create");
  await page.getByText("use 1 to 100 letters").waitFor();
  await answer(page, { Slug: "papers", "Title (optional)": MARKUP }, "Create");
  await press(page, "New reviewer");
  await answer(page, { Handle: "first-reviewer" }, "Create");
  await press(page, "Copy: Link");
  await page.getByText("Copied.").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await expectAccessible(page, "sign-in-link");
  await press(page, "Done");
  await expect.poll(() => step.textContent()).toBe("Start the review");
  expect(await page.content()).not.toContain(link.split("#token=")[1]);

  const bytes = randomBytes(3 * 1024 * 1024);
  await page.getByText("Notes, submitter and organization").click();
  await fill(page, { Title: MARKUP, "Summary (optional)": MARKUP, "Notes (optional)": MARKUP });
  await page
    .getByLabel("Files (optional)")
    .setInputFiles([file("<img src=x onerror=alert(3)>.bin", bytes)]);
  await page.getByText("3.0 MiB, uploaded").waitFor();
  await page.reload();
  await page.getByText("3.0 MiB, uploaded").waitFor();
  await page.getByRole("figure").waitFor();
  await expectAccessible(page, "start");
  await press(page, "Start review");
  await page.getByRole("heading", { level: 1, name: MARKUP }).waitFor();

  const { nodes } = await app.operator.reviewProcesses({});
  expect(nodes).toMatchObject([{ status: "RUNNING", subject: { summary: MARKUP, notes: MARKUP } }]);
  const contentHash = `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
  const subject = await app.operator.getSubject({ id: nodes[0]!.subject.id });
  expect(subject!.artifacts).toMatchObject([{ contentHash }]);

  const reviewer = await open({}, link);
  await reviewer.getByRole("button", { name: "Signed in as first-reviewer" }).waitFor();
  await press(reviewer, /^Claim next/);
  await reviewer.getByText("<img src=x onerror=alert(3)>.bin").first().waitFor();
});

test("a file shows its progress, and one that is too large says so and holds the form", async () => {
  await newCampaign(app);
  const { campaign, protocol, start } = await newCampaign(app);
  await start();
  const page = await open(app.operator, `/start?protocol=${protocol}`);
  await fill(page, { Title: "Too much" });
  await press(page, "Start review");
  await page.getByText("Choose a campaign.").waitFor();
  await page.getByLabel("Campaign").selectOption(campaign);

  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  const throttle = (uploadThroughput: number) =>
    network.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
  await throttle(50_000);
  await page
    .getByLabel("Files (optional)")
    .setInputFiles([
      file("fits.bin", Buffer.alloc(LIMIT)),
      file("big.bin", Buffer.alloc(LIMIT + 1)),
    ]);
  const bar = page.getByRole("progressbar", { name: "Uploading fits.bin" });
  await expect.poll(async () => Number(await bar.getAttribute("value"))).toBeGreaterThan(0);
  await press(page, "Start review");
  await page.getByText("Wait until the files are uploaded.").waitFor();

  await throttle(-1);
  await page.getByText("4.0 MiB, uploaded").waitFor();
  await page.getByText(`A file can be at most ${LIMIT} bytes`).waitFor();
  await press(page, "Start review");
  await page.getByText("A file was not uploaded.").waitFor();
  expect((await app.operator.subjects({ search: "Too much" })).nodes).toEqual([]);
});

test("a start whose reply is lost can be sent again, even after a reload, and starts one review", async () => {
  const { campaign, protocol } = await newCampaign(app, { document: panel(2) });
  const page = await open(app.operator, `/start?protocol=${protocol}`);
  await page.getByLabel("Campaign").selectOption(campaign);
  await page.getByText('Node "review" has 2 seats and 1 eligible reviewer').waitFor();
  await fill(page, { Title: "Only once" });
  await page.route("**/graphql", async (route) => {
    if (!route.request().postData()?.includes("startReview")) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await press(page, "Start review");
  await page.getByText("The subject was saved").waitFor();
  await page.unroute("**/graphql");

  await page.reload();
  await page.getByRole("radio", { name: "Only once", checked: true }).waitFor();
  await page.getByRole("figure").waitFor();
  await expectAccessible(page, "start-submitted");
  await press(page, "Start review");
  await page.getByRole("heading", { level: 1, name: "Only once" }).waitFor();
  expect((await app.operator.reviewProcesses({ campaign })).nodes).toHaveLength(1);
  expect((await app.operator.subjects({ campaign })).nodes).toHaveLength(1);
});
