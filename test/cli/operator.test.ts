import { createHash, randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, single } from "../engine/language/documents.js";
import { useDeployment } from "../support/deployment.js";
import { draft, newProgram } from "../support/rlhf.js";
import { ACCEPT, newCampaign, newUser, REJECT, review } from "../support/scenes.js";
import { cliOf, scratchFolder } from "./run.js";

const app = useDeployment({ env: { EMPANEL_MAX_ARTIFACT_BYTES: String(20 * 2 ** 20) } });
const cli = cliOf(app, app.operator);
const json = async (...args: string[]) => (await cli(...args, "--json")).json;

test("users and their tokens", async () => {
  const { token } = await json("user", "create", "analyst", "--email", "analyst@example.com");
  expect(await app.actor(token).me()).toMatchObject({
    handle: "analyst",
    email: "analyst@example.com",
  });
  expect(
    (await cli("user", "create", "analyst", "--email", "analyst@example.com")).stdout,
  ).toContain("already exists");
  expect((await cliOf(app, { token })("user", "list", "--json")).json.error.code).toBe("FORBIDDEN");

  const secret = (
    await cli("token", "create", "analyst", "--scope", "read", "operate")
  ).stdout.trim();
  expect((await app.actor(secret).me())?.scopes).toEqual(["READ", "OPERATE"]);
  const { tokens } = await json("token", "list", "analyst", "--limit", "1");
  expect(tokens).toHaveLength(1);
  await cli("token", "revoke", tokens[0].id);
  await expect(app.actor(secret).me()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });

  await cli("user", "disable", "analyst");
  await expect(app.actor(token).me()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await cli("user", "enable", "analyst");
  expect((await cli("user", "list", "--search", "analyst")).stdout).toMatch(
    /analyst@example.com +active/,
  );
});

test.each([
  ["org", "--organization", "organizations"],
  ["campaign", "--campaign", "campaigns"],
])("%s members come and go, and a misspelt one changes nothing", async (noun, filter, plural) => {
  const [one, two] = [(await newUser(app)).handle, (await newUser(app)).handle];
  const members = async () =>
    (await json("user", "list", filter, "lab")).users.map((user: any) => user.handle);
  await cli(noun, "create", "lab");
  expect((await json(noun, "list"))[plural]).toMatchObject([{ slug: "lab" }]);
  expect((await json(noun, "add", "lab", one, "nobody")).error.code).toBe("NOT_FOUND");
  expect(await members()).toEqual([]);
  await cli(noun, "add", "lab", one, two);
  await cli(noun, "remove", "lab", one);
  expect(await members()).toEqual([two]);
});

test("a list goes past its first page", async () => {
  const slugs = Array.from({ length: 201 }, (_, n) => `many-${n}`);
  await Promise.all(slugs.map((slug) => app.operator.createOrganization({ input: { slug } })));
  expect((await json("org", "list")).organizations.map(({ slug }: any) => slug)).toEqual(
    expect.arrayContaining(slugs),
  );
});

test("a protocol is published, yanked and restored, and its faults are cited by line", async () => {
  const faulty = await cli.piping(
    JSON.stringify({ ...single, output: "nowhere" }, null, 2),
    "protocol",
    "publish",
    "mine",
    "-",
  );
  expect(faulty).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^<stdin>:\d\d+:\d+: rule \d+: /),
  });
  await cli.piping(JSON.stringify(single), "protocol", "publish", "mine", "-");
  await cli("protocol", "yank", "mine");
  expect((await cli("protocol", "list")).stdout).toMatch(/ mine +yanked /);
  expect((await json("review", "start", "--protocol", "mine", "--title", "T")).error.code).toBe(
    "PROTOCOL_YANKED",
  );
  expect((await json("protocol", "restore", "mine")).protocol.yanked).toBe(false);
});

test("a review starts from files too large for a request, and its record passes the audit", async () => {
  const { campaign, protocol, reviewers, submitter } = await newCampaign(app);
  const folder = await scratchFolder();
  const files = {
    "data.bin": randomBytes(17 * 2 ** 20),
    "main.ts": "export {};\n",
    "empty.csv": "",
  };
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  const paths = Object.keys(files).map((name) => join(folder, name));
  const { process } = await json(
    "review",
    "start",
    ...paths,
    "--protocol",
    protocol,
    "--campaign",
    campaign,
    "--submitter",
    submitter.handle,
  );
  expect(process.subject).toMatchObject({ title: "data.bin", submitter: { id: submitter.id } });

  const { assignment, saved } = (
    await cliOf(app, reviewers[0])("claim", "--save", folder, "--json")
  ).json;
  const { materials } = assignment.bundle;
  expect(materials).toMatchObject([
    {
      mediaType: "application/octet-stream",
      contentHash: `sha256:${createHash("sha256").update(files["data.bin"]).digest("hex")}`,
    },
    { mediaType: "text/plain", text: files["main.ts"] },
    { mediaType: "text/csv", sizeBytes: 0 },
  ]);
  expect((await readFile(saved[materials[0].id])).equals(files["data.bin"])).toBe(true);

  await review(reviewers[0], process.id);
  expect(
    (await cli("review", "list", "--campaign", campaign, "--outcome", "accept")).stdout,
  ).toContain(process.id);
  const record = await cli("review", "show", process.id, "--wait", "--json");
  expect(await cli.piping(record.stdout, "audit", "-")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Confirmed/),
  });
});

test("a file that is missing, a folder or too large is named, and no subject is made", async () => {
  const { campaign, protocol } = await newCampaign(app);
  const folder = await scratchFolder();
  await writeFile(join(folder, "large.bin"), Buffer.alloc(21 * 2 ** 20));
  for (const [path, message] of [
    [join(folder, "gone"), /gone: .*no such file/],
    [folder, /not a regular file/],
    [join(folder, "large.bin"), /^large.bin: .*at most/],
  ] as const) {
    const result = await cli(
      "review",
      "start",
      path,
      "--protocol",
      protocol,
      "--campaign",
      campaign,
    );
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  }
  expect((await app.operator.subjects({ campaign })).nodes).toEqual([]);
});

test.each([
  ["accept", 0, ACCEPT],
  ["reject", 3, REJECT],
  ["unresolved", 4, { ...ACCEPT, response: { verdict: "unsure" } }],
  ["inconclusive", 5, null],
])("--wait exits on %s with %d", async (ending, code, answer) => {
  const document = edit(single, {
    "/nodes/0/rubric/response_schema/properties/verdict/enum/2": "unsure",
  });
  const { campaign, protocol, reviewers } = await newCampaign(app, { document });
  const waiting = cli.launch(
    "review",
    "start",
    "--title",
    "T",
    "--protocol",
    protocol,
    "--campaign",
    campaign,
    "--wait",
  );
  const [, id] = await waiting.printed(/Started (\w+)/, "stderr");
  await (answer ? review(reviewers[0], id!, answer) : cli("review", "cancel", id!));
  expect(await waiting.ended).toMatchObject({
    code,
    stdout: expect.stringContaining(`${id}: ${ending}`),
  });
});

test("a manager names members by handle", async () => {
  const [manager, user] = [await newUser(app), await newUser(app)];
  await cli("program", "create", "desk", "--second-annotator-rate", "0.5");
  await cli("program", "grant", "desk", "manager", manager.handle);
  const managing = cliOf(app, manager);
  expect((await managing("program", "list", "--json")).json.programs).toMatchObject([
    { slug: "desk", secondAnnotatorRate: 0.5 },
  ]);
  await managing("program", "grant", "desk", "author", user.handle, manager.handle);
  await managing("program", "revoke", "desk", "author", manager.handle);
  const { stdout } = await managing("program", "members", "desk");
  expect(stdout).toMatch(new RegExp(`${user.handle} +author\n`));
  expect(stdout).toMatch(new RegExp(`${manager.handle} +manager\n`));
});

test("the report counts a record, until its consent is withdrawn", async () => {
  const { program, accept, read } = await newProgram(app);
  const { id } = await accept(draft({ source_ticket_id: "HD-1" }));
  expect((await cli("report", "-p", program)).stdout).toContain("Records: 1 accepted, 0 in review");

  const withdraw = ["consent", "withdraw", "-p", program];
  expect((await cli(...withdraw)).code).toBe(2);
  expect((await json(...withdraw, "--ticket", "HD-1", "--dry-run")).recordIds).toEqual([id]);
  expect((await read(id)).status).toBe("ACCEPTED");
  expect((await cli(...withdraw, "--customer", "C-1")).stderr).toContain("1 other record");
  expect((await cli(...withdraw, "--ticket", "HD-1")).stdout).toContain("Withdrew 1 record.");
  expect((await json("report", "-p", program)).counts).toMatchObject({ accepted: 0, withdrawn: 1 });
});
