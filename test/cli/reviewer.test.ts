import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { claim, newCampaign } from "../support/scenes.js";
import { cliOf, scratchFolder } from "./run.js";

const app = useDeployment();

async function scene() {
  const { reviewers, ...rest } = await newCampaign(app);
  return { ...rest, reviewer: reviewers[0], cli: cliOf(app, reviewers[0]) };
}

const textFile = (filename: string, text: string) => ({ filename, text, mediaType: "text/plain" });

test("a reviewer finds a seat, claims it, responds and reads it again", async () => {
  const { cli, start } = await scene();
  const { id } = await start({
    title: "A bound",
    artifacts: [textFile("proof.txt", "By induction")],
  });
  expect((await cli("seats")).stdout).toMatch(new RegExp(`${id} +review +1 .* A bound\n`));

  const { assignment } = (await cli("claim", "--json")).json;
  const uri = assignment.bundle.materials[0].resourceUri;
  expect((await cli("assignment", assignment.id)).stdout).toContain("    By induction");

  const refused = await cli(
    "respond",
    assignment.id,
    "-r",
    '{"verdict":"maybe"}',
    "-m",
    "Hm.",
    "--json",
  );
  expect(refused).toMatchObject({ code: 1, json: { error: { code: "INVALID_RESPONSE" } } });
  expect(refused.stderr).toContain("/response/verdict");

  const answer = [
    "-r",
    '{"verdict":"accept"}',
    "-m",
    "It holds.",
    "--cite",
    `${uri} line 1`,
    "--confidence",
    "0",
  ];
  expect((await cli("respond", assignment.id, ...answer)).code).toBe(0);
  expect((await app.operator.reviewProcess({ id }))?.outcome).toBe("ACCEPT");
  expect(
    (await cli("assignments", "--status", "completed", "--json")).json.assignments,
  ).toMatchObject([
    {
      judgment: {
        rationaleMd: "It holds.",
        confidence: 0,
        citations: [{ resourceUri: uri, locator: "line 1" }],
      },
    },
  ]);
  expect(await cli("claim", "--json")).toMatchObject({
    code: 1,
    json: { error: { code: "NO_SEAT_OPEN" } },
  });
});

test("a watcher prints the open seats, then each change, and ends with its token", async () => {
  const { cli, start, reviewer } = await scene();
  const first = await start();
  const watcher = cli.launch("seats", "--watch", "--json");
  await watcher.printed(/\n/);
  const second = await start();
  await claim(reviewer, first.id);
  await watcher.printed(/TAKEN/);
  await app.operator.updateUser({ input: { userId: reviewer.id, disabled: true } });

  const { code, stdout } = await watcher.ended;
  expect(code).toBe(1);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { seats: [{ processId: first.id }] },
    { kind: "OPENED", seat: { processId: second.id } },
    { kind: "TAKEN", seat: { processId: first.id } },
    { error: { code: "UNAUTHENTICATED" } },
  ]);
});

test("a judgment comes from a file, whose misspelt key is named", async () => {
  const { cli, start, reviewer } = await scene();
  const { id } = await claim(reviewer, (await start()).id);
  const response = { verdict: "reject" };
  const misspelt = await cli.piping(
    JSON.stringify({ response, rationale: "No." }),
    "respond",
    id,
    "-",
  );
  expect(misspelt).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^<stdin>:1:\d+: .*rationale/),
  });
  const sent = await cli.piping(
    JSON.stringify({ response, rationale_md: "No." }),
    "respond",
    id,
    "-",
    "--json",
  );
  expect(sent.json.assignment.judgment).toMatchObject({ response, rationaleMd: "No." });
});

test("a released seat can be claimed again, and a declined one cannot", async () => {
  const { cli, start, reviewer } = await scene();
  const { id } = await start();
  expect((await cli("release", (await claim(reviewer, id)).id)).code).toBe(0);
  const { assignment } = (await cli("claim", id, "review", "--json")).json;
  const declined = await cli("decline", assignment.id, "--reason", "Not my field", "--json");
  expect(declined.json.assignment).toMatchObject({
    status: "DECLINED",
    declineReason: "Not my field",
  });
  expect((await cli("claim", id, "review", "--json")).json.error.code).toBe("ALREADY_REVIEWED");
});

test("materials are saved inside the folder, whatever they are called", async () => {
  const { cli, start } = await scene();
  const names = [
    "../../up.txt",
    "/rooted",
    ".envrc",
    "same.txt",
    "SAME.txt",
    "..",
    `a.${"語".repeat(250)}`,
  ];
  await start({ artifacts: names.map((name) => textFile(name, `This is ${name}`)) });
  const dir = await scratchFolder();
  const { assignment, saved } = (await cli("claim", "--save", dir, "--json")).json;

  expect(await readdir(dir)).toEqual([assignment.id]);
  const files = await readdir(join(dir, assignment.id));
  expect(files.filter((name) => /^\d-/.test(name))).toHaveLength(names.length);
  for (const { id, filename } of assignment.bundle.materials) {
    expect(await readFile(saved[id], "utf8")).toBe(`This is ${filename}`);
  }
});

test("a claim whose materials cannot be saved says what is held", async () => {
  const { cli, start, reviewer } = await scene();
  await start();
  const notAFolder = join(await scratchFolder(), "file");
  await writeFile(notAFolder, "");
  const { code, stderr } = await cli("claim", "--save", notAFolder);
  expect(code).toBe(1);
  expect(stderr).toContain(`You hold ${(await reviewer.myAssignments()).nodes[0]!.id}`);
});

test("a submitter's text cannot steer the terminal", async () => {
  const { cli, start } = await scene();
  const summary = "a\u001B[2Jb\u009B2Jc\rd\u202Ee";
  await start({ summary, artifacts: [textFile("log.txt", summary)] });
  const { stdout, json } = await cli("claim", "--json");
  expect(json.assignment.bundle.subject.summary).toBe(summary);
  const text = (await cli("assignment", json.assignment.id)).stdout;
  expect(text).toContain("a\uFFFD[2Jb\uFFFD2Jc\uFFFD");
  expect(text).not.toContain("\u202E");
  expect(text + stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each([
  ["claim", "a-process"],
  ["respond", "an-assignment"],
  ["respond", "an-assignment", "-r", "{verdict: accept}"],
  ["assignments", "--status", "open"],
])("%s %s is wrong usage", async (...args) => {
  expect((await cliOf(app, app.operator)(...args)).code).toBe(2);
});
