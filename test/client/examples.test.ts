/** The examples import `empanel/client`, so they run on the build. The frontend's test needs a browser. */
import { execFile } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { SeatEventsDocument } from "../../src/client/index.js";
import { emptyFolder } from "../support/database.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { draft, newProgram } from "../support/rlhf.js";
import { ACCEPT, claim, newCampaign, ok } from "../support/scenes.js";

const app = useDeployment();

function run({ token }: Actor, example: string, ...args: string[]) {
  const env = { EMPANEL_URL: app.url(), EMPANEL_TOKEN: token };
  const running = promisify(execFile)(process.execPath, [`examples/${example}`, ...args], { env });
  onTestFinished(() => void running.child.kill());
  return running;
}

test("the watcher prints the open seats, then new ones, and stops on Ctrl-C", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const before = await start({ title: "Before" });
  const watcher = run(reviewer, "watch-seats.js");
  const lines = createInterface(watcher.child.stdout!)[Symbol.asyncIterator]();

  expect((await lines.next()).value).toBe(`${before.id} review "Before"`);
  const after = await start({ title: "After" });
  expect((await lines.next()).value).toBe(`${after.id} review "After"`);

  watcher.child.kill("SIGINT");
  expect((await watcher).stderr).toBe("connecting\nconnected\n");
});

test("the operator's script has a file reviewed, and prints the outcome", async () => {
  const {
    campaign,
    reviewers: [reviewer],
  } = await newCampaign(app);
  const file = join(await emptyFolder(), "results.csv");
  await writeFile(file, "a,b\n1,2\n");
  const seats = await reviewer.subscribe(SeatEventsDocument);
  const script = run(app.operator, "review-file.js", campaign, file);

  const { seat } = await seats.next();
  const { id, bundle } = await claim(reviewer, seat!.processId, seat!.nodeId);
  expect(await (await reviewer.download(bundle!.materials[0]!.url)).text()).toBe("a,b\n1,2\n");
  await ok(reviewer.respondToAssignment({ input: { assignmentId: id, ...ACCEPT } }));

  expect((await script).stdout).toBe("ACCEPT\n");
});

test("the nightly sync equals a fresh export, after additions and withdrawals", async () => {
  const { program, reader, manager, accept } = await newProgram(app);
  const folder = await emptyFolder();
  const records = join(folder, `${program}.records`);
  async function sync() {
    await run(reader, "nightly-sync.js", program, folder);
    const names = (await readdir(records)).toSorted();
    return Promise.all(
      names.map(async (name) => JSON.parse(await readFile(join(records, name), "utf8"))),
    );
  }
  async function exported() {
    const text = await (await reader.download(`/api/programs/${program}/export`)).text();
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }
  const withdrawn = draft();
  await accept(withdrawn);
  const kept = await accept(draft({ prompt: "Serve the\u2028latest build" }));
  expect(new Set(await sync())).toEqual(new Set(await exported()));

  await ok(manager.withdrawConsent({ program, sourceTicketId: withdrawn.source_ticket_id }));
  const added = await accept();

  const copy = await sync();
  expect(new Set(copy.map(({ record_id }) => record_id))).toEqual(new Set([kept.id, added.id]));
  expect(new Set(copy)).toEqual(new Set(await exported()));
});
