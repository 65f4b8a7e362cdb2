import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { escalation, panel } from "../support/documents.js";
import { newProgram, unverified, verdict } from "../support/rlhf.js";
import {
  ACCEPT,
  claim,
  newCampaign,
  newUser,
  ok,
  REJECT,
  review,
  unique,
} from "../support/scenes.js";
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
  await page.getByText("Of 2 votes, 1 for accepting and 1 for rejecting.").waitFor();
  await graph.getByText("vote: needs 2 to accept or 2 to reject").waitFor();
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

const csv = (filename: string, text: string) => ({ filename, mediaType: "text/csv", text });

test("a citation opens its file, for those who may read it and nobody else", async () => {
  const document = panel(1, { "/visibility": { hidden: ["submitter_identity", "attempt_notes"] } });
  const { campaign, start, reviewers } = await newCampaign(app, { document, isPublic: true });
  const problem = unique("problem");
  await ok(app.operator.createProblem({ input: { campaign, slug: problem, title: "Latency" } }));
  const referenceInputs = [{ key: "baseline", ...csv("baseline.csv", "before,200") }];
  await ok(app.operator.reviseProblem({ input: { problem, referenceInputs } }));
  const artifacts = [csv("latency.csv", "warm,120")];
  const { id } = await start({ problem, artifacts, notes: "Measured on my laptop." });

  for (const outsider of [reviewers[0], {}]) {
    const page = await open(outsider, `/review-processes/${id}`);
    await page.getByText("open only to the submitter").waitFor();
    await page.getByText("baseline.csv").click();
    await page.getByText("before,200").waitFor();
    expect(await page.locator("main").textContent()).not.toMatch(/latency\.csv|laptop|submitter-/);
  }

  const { resourceUri } = (await claim(reviewers[0], id)).bundle!.materials.find(
    ({ kind }) => kind === "artifact",
  )!;
  await review(reviewers[0], id, { ...ACCEPT, citations: [{ resourceUri, locator: "line 1" }] });
  const page = await open(app.operator, `/review-processes/${id}`);
  await page.getByText("Measured on my laptop.").waitFor();
  await page.getByRole("blockquote").getByRole("button", { name: "latency.csv" }).click();
  await page.getByText("warm,120").waitFor();
  expect(await page.locator(":focus").textContent()).toContain("latency.csv");
  await expectAccessible(page, "process-file");
});

test("a judgment is shown in the words that its rubric asked in", async () => {
  const properties = {
    verdict: { enum: ["accept", "reject"] },
    leaks: { title: "Free of leaks", type: "boolean" },
  };
  const schema = { type: "object", properties, required: ["verdict"] };
  const document = panel(1, { "/rubric/response_schema": schema });
  const { start, reviewers } = await newCampaign(app, { document });
  const { id } = await start();
  await review(reviewers[0], id, { ...ACCEPT, response: { verdict: "accept", leaks: true } });
  const page = await open(app.operator, `/review-processes/${id}`);
  const terms = page.getByRole("article").getByRole("term");
  await expect.poll(() => terms.allTextContents()).toEqual(["Verdict", "Free of leaks"]);
});

test("an RLHF review shows its checklist as ticks, and leads its readers to the record", async () => {
  const { annotator, submit, annotate } = await newProgram(app);
  const { id, reviewProcess } = await submit(unverified());
  const checklist = { ...verdict("reject").response.checklist, api_keys: false };
  await annotate(id, verdict("reject", { checklist }));
  const address = `/review-processes/${reviewProcess!.id}`;

  const page = await open(app.operator, address);
  const ticks = page.getByRole("article").getByRole("listitem");
  await expect.poll(() => ticks.count()).toBe(6);
  expect(await ticks.filter({ hasText: "Not confirmed" }).allTextContents()).toEqual([
    "No API keys Not confirmed",
  ]);
  await expectAccessible(page, "process-rlhf");
  await page.getByRole("link", { name: "Open the record" }).click();
  await page.getByText(id).waitFor();

  const own = await open(annotator, "/reviews");
  await own.getByRole("heading", { name: "Open seats" }).waitFor();
  const asked = own.waitForResponse((reply) =>
    /ReviewedRecord/.test(reply.request().postData() ?? ""),
  );
  await own.goto(address);
  await asked;
  await own.getByText("record.json").click();
  await own.getByText("Clear your browser cache").waitFor();
  expect(await own.getByRole("link", { name: "Open the record" }).count()).toBe(0);
});
