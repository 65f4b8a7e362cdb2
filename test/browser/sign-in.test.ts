import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Deployment } from "../support/deployment.js";
import { newCampaign, newUser, ok, review } from "../support/scenes.js";
import { expectAccessible, useBrowser } from "./browser.js";
import { startSignOn } from "./sign-on.js";

const app = new Deployment();
const issuer = await startSignOn(app.clock);
app.env = issuer.env;
beforeAll(() => app.start());
afterAll(() => app.destroy().then(issuer.close));
const open = useBrowser(app);

const account = (page: Page) => page.getByRole("button", { name: /^Signed in as/ });
const whoIs = async (page: Page) =>
  (await account(page).textContent())?.replace("Signed in as ", "");
const signInPage = (page: Page) => page.getByRole("heading", { name: "Sign in to Empanel" });

test("a link signs in, leaves no token in the address, and lasts until signing out", async () => {
  const user = await newUser(app);
  const page = await open(user, "/reviews?campaign=any");
  expect(await whoIs(page)).toBe(user.handle);
  expect(page.url()).toBe(`${app.url()}/reviews?campaign=any`);
  expect(
    await page.getByRole("navigation", { name: "Main" }).getByRole("link").allTextContents(),
  ).toEqual(["Reviews"]);

  const tab = await page.context().newPage();
  await tab.goto("/");
  await account(tab).click();
  await expectAccessible(tab, "account");
  await tab.getByRole("button", { name: "Sign out" }).click();
  await signInPage(tab).waitFor();
  expect(await tab.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(
    user.token,
  );
  await signInPage(page).waitFor();
});

test("an operator who opens a reviewer's link keeps their own token", async () => {
  const user = await newUser(app);
  const page = await open(app.operator, "/reviews");
  expect(await whoIs(page)).toBe("operator");
  await page.goto(`/reviews#token=${user.token}`);
  await page.getByText(`Seats that ${user.handle} may claim`).waitFor();

  await account(page).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("button", { name: "Signed in as operator" }).waitFor();
});

test("a wrong token is refused, a pasted one works, and disabling its user ends the session", async () => {
  const user = await newUser(app);
  const page = await open({ token: "emp_wrong" }, "/reviews");
  expect(await page.getByRole("alert").textContent()).toMatch(/unknown or revoked/);
  await page.getByRole("button", { name: /^Continue with/ }).waitFor();
  await expectAccessible(page, "sign-in");

  await page.getByLabel("Token or sign-in link").fill(` ${user.token} `);
  await page.keyboard.press("Enter");
  expect(await whoIs(page)).toBe(user.handle);

  await ok(app.operator.updateUser({ input: { userId: user.id, disabled: true } }));
  await signInPage(page).waitFor();
});

test("the issuer signs a reviewer in with PKCE, back at the page that they asked for", async () => {
  const {
    start,
    campaign,
    reviewers: [reviewer],
  } = await newCampaign(app);
  const email = "reviewer@example.com";
  await ok(app.operator.updateUser({ input: { userId: reviewer.id, email } }));
  issuer.signedIn.email = email;

  const page = await open({}, `/reviews?campaign=${campaign}`, { origins: [issuer.url] });
  await page.getByRole("button", { name: /^Continue with/ }).click();
  expect(await whoIs(page)).toBe(reviewer.handle);
  expect(page.url()).toBe(`${app.url()}/reviews?campaign=${campaign}`);
  await start({ title: "Over the socket" });
  await page.getByRole("button", { name: "Claim Over the socket" }).waitFor();
  expect(issuer.grants).toEqual(["authorization_code", "refresh_token"]);
});

test("someone whom the issuer knows and the server does not is told so", async () => {
  issuer.signedIn.email = "stranger@example.com";
  const page = await open({}, "/", { origins: [issuer.url] });
  await page.getByRole("button", { name: /^Continue with/ }).click();
  expect(await page.getByRole("alert").textContent()).toMatch(/email/);
});

test("a public campaign's record needs no sign-in, and any other does", async () => {
  const { start, reviewers } = await newCampaign(app, { isPublic: true });
  const { id } = await start();
  const page = await open({}, `/review-processes/${id}`);
  await page.getByText("Nobody has claimed a seat yet.").waitFor();
  await review(reviewers[0], id);
  await page.getByText("It holds.").waitFor();

  await page.goto(`/review-processes/${(await (await newCampaign(app)).start()).id}`);
  expect(await page.getByRole("heading").textContent()).toBe("Sign in to Empanel");
});
