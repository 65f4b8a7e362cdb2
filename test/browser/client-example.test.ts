/** The typed client in a browser, on another origin, as a bundler builds it. */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { build, preview } from "vite";
import { afterAll, expect, test } from "vitest";
import { emptyFolder } from "../support/database.js";
import { useDeployment } from "../support/deployment.js";
import { claim, newCampaign } from "../support/scenes.js";
import { MARKUP, useBrowser } from "./browser.js";

const outDir = await emptyFolder();
const config = {
  root: "examples/frontend",
  logLevel: "warn",
  build: { outDir, emptyOutDir: true },
} as const;
await build(config);
const site = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
afterAll(() => site.close());
const { origin } = new URL(site.resolvedUrls!.local[0]!);

const app = useDeployment({ env: { EMPANEL_CORS_ORIGINS: origin } });
const open = useBrowser(app);

test("the bundle is one script, with only the document that the page uses", async () => {
  const assets = join(outDir, "assets");
  const names = await readdir(assets);
  const script = await readFile(join(assets, names[0]!), "utf8");

  expect(names).toHaveLength(1);
  expect(script.match(/\b(query|mutation|subscription) [A-Z]\w+/g)).toEqual([
    "subscription SeatEvents",
  ]);
  expect(script.length).toBeLessThan(20_000);
});

test("the frontend example keeps a reviewer's seats current", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const { id } = await start({ title: "First" });
  const page = await open({}, origin, { origins: [origin] });
  const seats = () => page.getByRole("listitem").allTextContents();

  await page.getByLabel("Server").fill(app.url());
  await page.getByLabel("Token").fill(reviewer.token!);
  await page.getByRole("button").click();
  await expect.poll(() => page.getByRole("status").textContent()).toBe("connected");
  expect(await seats()).toEqual(["First"]);

  await start({ title: MARKUP });
  await claim(reviewer, id);
  await expect.poll(seats).toEqual([MARKUP]);
});
