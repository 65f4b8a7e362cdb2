/** Each page of the console, from a cold browser cache until it has its heading and nothing is loading. */
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { createClient } from "../../dist/client/client.js";
import { atEnd } from "../support/processes.js";

export async function openBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
    encoding: "utf8",
  }).trim();
  const browser = await chromium.launch({ executablePath });
  atEnd(() => browser.close());
  return browser;
}

export async function tourConsole(
  { browser, server, seat, program, operator, operatorToken, reviewerToken },
  time,
) {
  async function visit(token, path) {
    const page = await browser.newPage();
    await time(`Console ${path.replace(/\w{3}_\w{31}/, "ID")}`, async () => {
      await page.goto(`${server.url}${path}#token=${token}`, { waitUntil: "commit" });
      await page.locator("main h1").waitFor();
      await page.locator(".loading").first().waitFor({ state: "detached" });
    });
    await page.close();
  }

  const { assignment } = await createClient({ url: server.url, token: reviewerToken }).claimSeat(
    seat,
  );
  for (const path of ["/reviews", `/reviews/${assignment.id}`]) await visit(reviewerToken, path);
  await operator.releaseAssignment({ assignmentId: assignment.id });
  const programs = ["", "/records", "/submit", "/rework"].map(
    (page) => `/programs/${program}${page}`,
  );
  for (const path of [
    `/review-processes/${seat.processId}`,
    "/processes",
    "/protocols",
    "/people",
    "/start",
    "/programs",
    ...programs,
  ]) {
    await visit(operatorToken, path);
  }
}
