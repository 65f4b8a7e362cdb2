import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { newProgram } from "../support/rlhf.js";
import { ok } from "../support/scenes.js";
import { expectAccessible, useBrowser } from "./browser.js";
import { fill, follow, press } from "./operator.js";

const app = useDeployment();
const open = useBrowser(app);

test("an operator changes a program's settings, and only those that they edit", async () => {
  const { program } = await newProgram(app, { labelsSchema: { type: "object" } });
  const page = await open(app.operator, `/programs/${program}`);
  await follow(page, "Settings");
  await fill(page, {
    "Least share with a second annotator (%)": "29",
    Holidays: "2027-12-24\nChristmas",
    "Terms to remove": "Pelican\nFernhill, Inc.",
    Schema: "{",
  });
  await page.getByLabel("Friday").uncheck();
  await press(page, "Save settings");
  await page.getByText("“Christmas”: give a date as YYYY-MM-DD").waitFor();
  await page.getByText("Give a JSON Schema object").waitFor();
  await expectAccessible(page, "settings");

  await ok(app.operator.updateRlhfProgram({ input: { program, reworkDays: 9 } }));
  await fill(page, { Holidays: "2027-12-24", Schema: "" });
  await press(page, "Save settings");
  await page.getByText("Settings saved.").waitFor();
  expect(await app.operator.rlhfProgram({ program })).toMatchObject({
    secondAnnotatorRate: 0.29,
    holidays: ["2027-12-24"],
    removeTerms: ["Pelican", "Fernhill, Inc."],
    workingDays: [1, 2, 3, 4],
    labelsSchema: null,
    reworkDays: 9,
  });
});

test("a manager reads the settings, and an author does not", async () => {
  const { program, manager, author } = await newProgram(app, { removeTerms: ["Pelican"] });
  const page = await open(manager, `/programs/${program}/settings`);
  await page.getByText("Only an operator can change these.").waitFor();
  const terms = page.getByLabel("Terms to remove");
  expect([await terms.inputValue(), await terms.isDisabled()]).toEqual(["Pelican", true]);
  await expectAccessible(page, "settings-manager");

  const other = await open(author, `/programs/${program}/settings`);
  await other.getByText("This page needs the manager role").waitFor();
});
