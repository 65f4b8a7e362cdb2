/** What an operator's hands do. */
import type { Locator, Page } from "playwright-core";

export const press = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true }).click();

export async function fill(within: Page | Locator, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields)) {
    await within.getByLabel(label, { exact: true }).fill(text);
  }
}

/** Fills in the open dialog, and presses its button. */
export async function answer(page: Page, fields: Record<string, string>, action: string) {
  await fill(page.getByRole("dialog"), fields);
  await press(page.getByRole("dialog"), action);
}

export const follow = (within: Page | Locator, name: string) =>
  within.getByRole("link", { name, exact: true }).click();
