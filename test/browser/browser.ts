/** Chromium, pointed at a real deployment. */
import { existsSync } from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { Deployment } from "../support/deployment.js";

const PHONE = { width: 375, height: 740 };
const DESKTOP = { width: 1280, height: 800 };

/** Would run or fetch something, if a page took it for HTML. */
export const MARKUP = `<img src="/injected" onerror="alert(1)"><script>alert(2)</script>`;

function findChromium(): string {
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find((file) => existsSync(file));
  if (!found) throw new Error("The browser tests need `chromium` on the PATH.");
  return found;
}

interface Options extends BrowserContextOptions {
  /** Other origins that the page may call. */
  origins?: string[];
}

/**
 * `const open = useBrowser(app)`, then `await open(reviewer, "/reviews")` in a test. The test fails on
 * any page error, alert, policy violation or request to another origin.
 */
export function useBrowser(app: Deployment) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  });
  afterAll(() => browser.close());

  return async function open(
    { token }: { token?: string },
    address: string,
    { origins = [], ...options }: Options = {},
  ): Promise<Page> {
    const context = await browser.newContext({ baseURL: app.url(), viewport: DESKTOP, ...options });
    context.setDefaultTimeout(60_000);
    const allowed = [app.url(), ...origins];
    const faults: string[] = [];
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    context.on("weberror", (error) => faults.push(`Page error: ${error.error().stack}`));
    context.on("dialog", (dialog) => {
      faults.push(`Alert: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on("request", (request) => {
      const { origin, pathname } = new URL(request.url());
      if (!allowed.includes(origin) || pathname === "/injected")
        faults.push(`Request: ${request.url()}`);
    });
    await context.exposeFunction("reportViolation", (what: string) =>
      faults.push(`Policy: ${what}`),
    );
    await context.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        (window as any).reportViolation(
          `${event.violatedDirective} ${event.blockedURI} ${event.sourceFile}`,
        ),
      ),
    );
    const page = await context.newPage();
    await page.goto(token ? `${address}#token=${token}` : address);
    return page;
  };
}

/**
 * In both themes and at phone width: axe finds nothing serious, and nothing scrolls sideways.
 * With `SCREENSHOTS` set to a folder, it also saves each view there under `name`.
 */
export async function expectAccessible(page: Page, name: string): Promise<void> {
  await page.evaluate(axe.source);
  const views = [
    ["dark", "dark", DESKTOP],
    ["phone", "light", PHONE],
    ["light", "light", DESKTOP],
  ] as const;
  for (const [view, colorScheme, size] of views) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(size);
    const folder = process.env.SCREENSHOTS;
    if (folder)
      await page.screenshot({ path: path.join(folder, `${name}-${view}.png`), fullPage: true });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
    expect(serious, `${name}, ${view}`).toEqual([]);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect(width, `the width of ${name}, ${view}`).toBeLessThanOrEqual(size.width);
  }
}
