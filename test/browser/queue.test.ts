import { expect, test } from "vitest";
import { relayTo } from "../client/relay.js";
import { useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { newProgram, unverified, verdict } from "../support/rlhf.js";
import { claim, newCampaign, ok, review } from "../support/scenes.js";
import { expectAccessible, useBrowser } from "./browser.js";

const app = useDeployment();
const open = useBrowser(app);

test("of two reviewers who race for a seat, one gets it and the other is told", async () => {
  const { start, reviewers } = await newCampaign(app, { reviewers: 2 });
  const pages = await Promise.all(reviewers.map((reviewer) => open(reviewer, "/reviews")));
  await Promise.all(pages.map((page) => page.getByText("No review needs you now").waitFor()));
  const { id } = await start({ title: "One seat" });

  // Both claims are held back until both are made, so neither page hears of the other's first.
  let held = 0;
  let release = () => {};
  const both = new Promise<void>((resolve) => (release = resolve));
  for (const page of pages) {
    await page.route("**/graphql", async (route) => {
      if (route.request().postData()?.includes("claimSeat")) {
        if (++held === 2) release();
        await both;
      }
      await route.continue();
    });
  }
  await Promise.all(
    pages.map((page) => page.getByRole("button", { name: "Claim One seat" }).click()),
  );

  const winner = await Promise.any(pages.map((page) => page.waitForURL(/ras_/).then(() => page)));
  const loser = pages.find((page) => page !== winner)!;
  await loser.getByText("Other reviewers hold every seat").waitFor();
  expect(await loser.getByRole("alert").textContent()).toMatch(/seat/i);
  expect((await app.operator.reviewProcess({ id }))?.nodeResults[0]?.assignments).toHaveLength(1);

  await winner.getByRole("button", { name: "Give back for now" }).click();
  await loser.getByRole("button", { name: "Claim One seat" }).waitFor();
});

test("the queue lists claims and seats, and Claim next keeps to the filter", async () => {
  const first = await newCampaign(app, { document: panel(3) });
  const second = await newCampaign(app);
  const [reviewer] = first.reviewers;
  await ok(app.operator.nameCampaignReviewer({ campaign: second.campaign, userId: reviewer.id }));
  await review(reviewer, (await first.start({ title: "A shorter proof of the bound" })).id);
  await claim(reviewer, (await first.start({ title: "A faster sieve" })).id);
  await first.start({ title: "Sorting networks for 13 inputs" });
  app.clock.advance(1000);
  await second.start({ title: "A counterexample in six dimensions" });

  const page = await open(reviewer, "/");
  await page
    .getByRole("table", { name: "Your claims" })
    .getByText(/1 h 5\d min left/)
    .waitFor();
  await page.getByRole("table", { name: "Earlier claims" }).getByText("Accept").waitFor();
  const seats = page.getByRole("table", { name: "Open seats" }).getByRole("button");
  await expect.poll(() => seats.count()).toBe(2);
  await expectAccessible(page, "queue");

  await page.getByLabel("Campaign").selectOption(second.campaign);
  await expect.poll(() => seats.count()).toBe(1);
  await page.getByRole("button", { name: "Claim next" }).click();
  await page.getByRole("heading", { name: "A counterexample in six dimensions" }).waitFor();
});

test("an annotator's queue has short names, and says once what its seats share", async () => {
  const { program, annotator, submit, annotate } = await newProgram(app);
  const done = await submit(unverified());
  await annotate(done.id, verdict("reject"));
  const waiting = [await submit(unverified()), await submit(unverified())];
  const nameOf = ({ id }: { id: string }) => `Record ${id.slice(-6)}`;

  const page = await open(annotator, "/reviews");
  const seats = page.getByRole("table", { name: "Open seats" });
  await expect.poll(() => seats.locator("strong").allTextContents()).toEqual(waiting.map(nameOf));
  await page.getByText(`${program} · Second annotator · second · 1 h hold`).waitFor();
  expect(await page.getByText("Score both outputs").count()).toBe(1);
  await page
    .getByRole("row", { name: nameOf(done) })
    .getByText("Reject")
    .waitFor();
  await expectAccessible(page, "queue-rlhf");

  const { campaign, start } = await newCampaign(app);
  await ok(app.operator.nameCampaignReviewer({ campaign, userId: annotator.id }));
  await start();
  await seats.getByText(campaign).waitFor();
  expect(await seats.getByText(program).count()).toBe(2);
  expect(await page.getByText("Score both outputs").count()).toBe(1);
});

test("a reviewer who asks is notified of a new seat while looking elsewhere", async () => {
  const { start, reviewers } = await newCampaign(app);
  const page = await open(reviewers[0], "/reviews");
  // Headless Chromium has no desktop, and its pages never lose the focus.
  await page.evaluate(`
    window.shown = [];
    document.hasFocus = () => false;
    window.Notification = class extends EventTarget {
      static requestPermission = async () => "granted";
      constructor(title, { body }) { super(); shown.push([title, body]); }
    }`);
  await start({ title: "Before asking" });
  await page.getByText("Before asking").waitFor();
  await page.getByRole("button", { name: "Notify me of new seats" }).click();
  await page.getByRole("button", { name: "Stop notifying me" }).waitFor();
  await start({ title: "After asking" });
  await expect.poll(() => page.evaluate("shown")).toEqual([["A seat is open", "After asking"]]);
});

test("the first page is under 200 KB of compressed script", async () => {
  const { reviewers } = await newCampaign(app);
  const page = await open(reviewers[0], "/reviews");
  await page.getByText("No review needs you now").waitFor();

  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .filter((name) => name.endsWith(".js")),
  );
  let bytes = 0;
  for (const script of scripts) {
    const { headers } = await fetch(script, {
      method: "HEAD",
      headers: { "accept-encoding": "gzip" },
    });
    bytes += Number(headers.get("content-length"));
  }
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(200_000);
  console.log(`The first page loads ${bytes} bytes of gzipped script.`);
});

test("after a lost connection the page says so, and catches up", async () => {
  const { start, reviewers } = await newCampaign(app);
  const network = await relayTo(app);
  const page = await open(reviewers[0], `${network.url}/reviews`, { origins: [network.url] });
  await page.getByText("No review needs you now").waitFor();
  // Until an event has arrived, there may be no connection to lose.
  await start({ title: "Live" });
  await page.getByRole("button", { name: "Claim Live" }).waitFor();

  network.cut();
  const banner = page.getByText("The connection is lost");
  await banner.waitFor();
  await start({ title: "Started meanwhile" });
  await app.restart();
  network.mend();

  await page.getByRole("button", { name: "Claim Started meanwhile" }).waitFor();
  await banner.waitFor({ state: "detached" });
  expect(await page.getByRole("alert").count()).toBe(0);
});
