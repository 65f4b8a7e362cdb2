/** The harness fails a test on any alert, policy violation or request that the markup makes. */
import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { documentOf, reviewNode, vote } from "../support/documents.js";
import { draft, newProgram } from "../support/rlhf.js";
import { claim, newCampaign, ok, review, unique } from "../support/scenes.js";
import { MARKUP, useBrowser } from "./browser.js";

const app = useDeployment();
const open = useBrowser(app);

const marked = (name: string) => `${name}: ${MARKUP}`;
const markdown = (name: string) =>
  `${marked(name)}\n\n![picture](/injected) [link](javascript:alert(3))`;

async function expectAsText(page: Page, ...names: string[]) {
  for (const name of names)
    await expect.poll(() => page.locator("main").textContent()).toContain(marked(name));
  expect(await page.locator("main :is(img, script, iframe, [href^=javascript])").count()).toBe(0);
}

test("markup in every text of a review stays text, on all three pages", async () => {
  const rubric = {
    "/rubric/instructions_md": markdown("instructions"),
    "/rubric/response_schema/properties/note": {
      type: "string",
      title: marked("label"),
      description: marked("hint"),
    },
    "/rubric/response_schema/properties/pick": { enum: [marked("option")] },
  };
  const document = documentOf(
    reviewNode("review", 1, rubric),
    reviewNode("expert", 1, { ...rubric, "/visibility": { prior_nodes: ["review"] } }),
    vote("decision", "expert"),
  );
  const {
    campaign,
    submit,
    reviewers: [first, second, third],
  } = await newCampaign(app, { reviewers: 3 });
  const [protocol, problem] = [unique("marked"), unique("problem")];
  await ok(
    app.operator.publishProtocol({
      input: { slug: protocol, title: marked("protocol"), document },
    }),
  );
  await ok(
    app.operator.createProblem({ input: { campaign, slug: problem, title: marked("problem") } }),
  );
  await ok(app.operator.reviseProblem({ input: { problem, statementMd: markdown("statement") } }));
  const filename = "<img src=injected onerror=alert(1)>.md";
  const subject = await submit({
    problem,
    title: marked("title"),
    summary: markdown("summary"),
    notes: markdown("notes"),
    artifacts: [{ filename, mediaType: "text/markdown", text: markdown("file") }],
  });
  const { id } = (
    await ok(app.operator.startReview({ input: { protocol, subjectId: subject.id } }))
  ).process;
  await ok(
    third.declineAssignment({
      assignmentId: (await claim(third, id)).id,
      reason: marked("reason"),
    }),
  );
  await review(first, id, {
    response: { verdict: "accept", note: marked("answer") },
    rationaleMd: markdown("rationale"),
    citations: [
      {
        resourceUri: `tfp://artifacts/${subject.artifacts![0]!.id}`,
        locator: marked("locator"),
        quote: marked("quote"),
      },
    ],
    assistance: { provider: "local", model: marked("model") },
  });

  const page = await open(second, "/reviews");
  await expectAsText(page, "title", "protocol");
  await page.getByRole("button", { name: "Claim next" }).click();
  await expectAsText(
    page,
    "instructions",
    "label",
    "hint",
    "option",
    "problem",
    "statement",
    "summary",
    "notes",
    "file",
    "answer",
    "rationale",
    "locator",
    "quote",
  );
  await page.locator("summary").getByText(filename, { exact: true }).waitFor();
  await page.getByRole("button", { name: "type a citation" }).click();
  await page.getByLabel("Where").fill(marked("typed"));
  await page.getByRole("button", { name: "Cite", exact: true }).click();
  await expectAsText(page, "typed");

  const record = await open(app.operator, `/review-processes/${id}`);
  await expectAsText(
    record,
    "title",
    "protocol",
    "summary",
    "notes",
    "problem",
    "statement",
    "reason",
    "answer",
    "rationale",
    "locator",
    "quote",
    "model",
  );
  expect(await record.title()).toContain(marked("title"));
});

test("markup in an RLHF record stays text for its annotator", async () => {
  const { annotator, submit } = await newProgram(app);
  const names = [
    "prompt",
    "stated_objective",
    "platform_output_or_diagnosis",
    "rejected_output",
    "preferred_output",
    "engineer_diagnosis",
  ];
  await submit(
    draft({
      ...Object.fromEntries(names.map((name) => [name, marked(name)])),
      engineer_remediation: [marked("step")],
      labels: { area: marked("label") },
      preferred_verified: false,
    }),
  );
  const page = await open(annotator, "/reviews");
  await page.getByRole("button", { name: "Claim next" }).click();
  await expectAsText(page, ...names, "step", "label");
  expect(await page.locator("mark").allTextContents()).toEqual([
    "rejected_output",
    "preferred_output",
  ]);
});

test("Markdown is formatted, unless it is built to be slow", async () => {
  const stars = "*".repeat(10_000);
  const knots = [
    `${stars}a${stars}`,
    `${">".repeat(20_000)}a`,
    `${"|a".repeat(2500)}\n${"|-".repeat(2500)}${"\nx".repeat(5000)}`,
  ];
  const { start, reviewers } = await newCampaign(app);
  const { id } = await start({
    summary:
      "# Plan\n\n3. **one** `<b>`\n4. [two](mailto:lead@example.com) &amp; more\n\n| a |\n| - |\n| b |",
    artifacts: knots.map((text, index) => ({
      filename: `${index}.md`,
      mediaType: "text/markdown",
      text,
    })),
  });
  const page = await open(reviewers[0], `/reviews/${(await claim(reviewers[0], id)).id}`);

  expect(await page.getByRole("region", { name: "Subject" }).locator(".markdown").innerHTML()).toBe(
    `<h3>Plan</h3><ol start="3"><li><strong>one</strong> <code>&lt;b&gt;</code></li>` +
      `<li><a href="mailto:lead@example.com" target="_blank" rel="noreferrer">two</a> &amp; more</li></ol>` +
      `<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>`,
  );
  await expect.poll(() => page.locator("[data-cite] > .text").count()).toBe(knots.length);
});

test("an uploaded page or SVG is shown as text and downloads as bytes, and a bitmap is drawn", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(2)</script></svg>`;
  const pixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const {
    start,
    reviewers: [reviewer],
  } = await newCampaign(app, { isPublic: true });
  const { id: processId, subject } = await start({
    artifacts: [
      { filename: "page.html", mediaType: "text/html", text: MARKUP },
      { filename: "drawing.svg", mediaType: "image/svg+xml", text: svg },
      { filename: "plot.png", mediaType: "image/png", base64: pixel },
    ],
  });
  const { id, bundle } = await claim(reviewer, processId);
  const page = await open(reviewer, `/reviews/${id}`, {
    extraHTTPHeaders: { authorization: `Bearer ${reviewer.token}` },
  });
  await page.getByRole("heading", { name: subject.title }).waitFor();
  await expect
    .poll(async () => (await page.locator("pre").allTextContents()).toSorted())
    .toEqual([MARKUP, svg]);
  await expect
    .poll(() =>
      page.getByAltText("plot.png").evaluate((image: HTMLImageElement) => image.naturalWidth),
    )
    .toBe(1);

  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download drawing.svg" }).click(),
  ]);
  expect(await readFile(await saved.path(), "utf8")).toBe(svg);

  // Even a browser that sends the token to a file's own address only saves the file.
  for (const { url } of bundle!.materials)
    await expect(page.goto(url)).rejects.toThrow(/Download is starting/);
});
