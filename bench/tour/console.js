/** Each page of the console, from a cold browser cache until it has all that it asked for. */
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { createClient } from "../../dist/client/client.js";
import { ok } from "../support/empanel.js";
import { atEnd } from "../support/processes.js";

export async function openBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
    encoding: "utf8",
  }).trim();
  const browser = await chromium.launch({ executablePath });
  atEnd(() => browser.close());
  return browser;
}

/**
 * Runs in the page, before its scripts. `shownAt` is the time from the start of navigation to the
 * first frame that has a heading, with nothing loading and no request unanswered.
 */
function watch(stored) {
  for (const [key, value] of Object.entries(stored)) localStorage.setItem(key, value);
  const { promise, resolve } = Promise.withResolvers();
  globalThis.shownAt = promise;
  let unanswered = 0;
  const isShown = () =>
    unanswered === 0 && document.querySelector("main h1") && !document.querySelector(".loading");
  const check = () =>
    isShown() && requestAnimationFrame(() => isShown() && resolve(performance.now()));
  const { fetch } = globalThis;
  globalThis.fetch = (...request) => {
    unanswered++;
    return fetch(...request).finally(() => (unanswered--, check()));
  };
  new MutationObserver(check).observe(document, { childList: true, subtree: true });
  setTimeout(() => resolve(undefined), 30_000);
}

const FAILED = /This could not be shown|Not found|Not for your role|There is no such/;

export async function tourConsole(world, { note }, slug) {
  const { browser, server, seat, campaign, program, operator, operatorToken, reviewerToken } =
    world;
  const draft = { text: JSON.stringify(world.document, null, 2), slug, title: "", origin: "tour" };
  const stored = {
    [`empanel.${(await operator.me()).id}.protocol.${slug}`]: JSON.stringify(draft),
  };

  async function visit(token, route, parameters = {}) {
    const page = await browser.newPage();
    await page.addInitScript(watch, stored);
    const path = route.replace(/:(\w+)/g, (_, name) => parameters[name]);
    await page.goto(`${server.url}${path}#token=${token}`);
    const ms = await page.evaluate("shownAt");
    const text = await page.evaluate("document.body.innerText");
    if (!ms || FAILED.test(text)) throw new Error(`${path} was not shown: ${text}`);
    note(`Console ${route}`, ms);
    await page.close();
  }

  const reviewer = createClient({ url: server.url, token: reviewerToken });
  const { id } = (await ok(reviewer.claimSeat(seat))).assignment;
  await visit(reviewerToken, "/reviews");
  await visit(reviewerToken, "/reviews/:id", { id });
  await ok(operator.releaseAssignment({ assignmentId: id }));

  const [record] = (await operator.rlhfRecords({ program, status: "ACCEPTED" })).nodes;
  for (const page of [
    "",
    "/records",
    "/records/:id",
    "/records/:id/revise",
    "/gold",
    "/settings",
    "/submit",
    "/rework",
  ])
    await visit(operatorToken, `/programs/:slug${page}`, { slug: program, id: record.id });

  const pages = {
    "/review-processes/:id": { id: seat.processId },
    "/programs": {},
    "/processes": {},
    "/start": {},
    "/protocols": {},
    "/protocols/new": {},
    "/protocols/drafts/:id": { id: slug },
    "/protocols/:id": await operator.reviewProtocol({ protocol: "chain" }),
    "/people": {},
    "/people/users/:id": await reviewer.me(),
    "/people/tokens": {},
    "/people/campaigns": {},
    "/people/campaigns/:slug": { slug: campaign },
    "/people/organizations": {},
    "/people/organizations/:slug": { slug },
    "/people/programs": {},
    "/people/programs/:slug": { slug: program },
  };
  for (const [route, parameters] of Object.entries(pages))
    await visit(operatorToken, route, parameters);
}
