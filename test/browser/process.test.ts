import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { escalation } from "../support/documents.js";
import { ACCEPT, newCampaign, newUser, REJECT, review } from "../support/scenes.js";
import { expectAccessible, useBrowser } from "./browser.js";

const app = useDeployment();
const open = useBrowser(app);

test("the graph follows a review to its outcome, and the page explains it", async () => {
  const { start, reviewers } = await newCampaign(app, { document: escalation(), reviewers: 3 });
  const { id } = await start({
    title: "A faster sieve",
    summary: "It halves the **memory** used.",
  });
  const page = await open(app.operator, `/review-processes/${id}`);
  const graph = page.getByRole("figure", { name: "Protocol graph" });
  await graph.getByText("review: 2 human seats; running").waitFor();

  await review(reviewers[0], id, ACCEPT);
  await review(reviewers[1], id, REJECT);
  await graph.getByText("expert: 1 human seat; after vote, when unresolved; running").waitFor();
  await page.getByText("Of 2, 1 for accepting and 1 for rejecting.").waitFor();
  await expectAccessible(page, "process");

  await review(reviewers[2], id, ACCEPT, "expert");
  await page.getByText("It follows call.").waitFor();
  expect(await graph.locator("svg").textContent()).toContain("Outcome: Accept");
});

test("an operator ends a review after being asked", async () => {
  const { id } = await (await newCampaign(app)).start();
  const page = await open(app.operator, `/review-processes/${id}`);
  await page.getByRole("button", { name: "End review" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "End review" }).click();
  await page.getByText("An operator ended this review.").waitFor();
  expect(await app.operator.reviewProcess({ id })).toMatchObject({
    inconclusiveReason: "CANCELLED",
  });
});

test("a stranger is told nothing about a review", async () => {
  const { id } = await (await newCampaign(app)).start();
  const page = await open(await newUser(app), `/review-processes/${id}`);
  expect(await page.getByRole("heading").textContent()).toBe("Not found");
});
