import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SECOND_ANNOTATOR } from "../../src/rlhf/protocol.js";
import { OPERATOR_TOKEN, useDeployment } from "../support/deployment.js";
import { newUser } from "../support/scenes.js";
import { relay } from "./network.js";
import { cliOf, launch, scratchFolder } from "./run.js";

const app = useDeployment();
const cli = cliOf(app, app.operator);
const EXAMPLE = "examples/setup.yaml";

const apply = (setUp: object) =>
  cli.piping(JSON.stringify(setUp, null, "\t"), "apply", "-", "--json");
const changesOf = ({ json }: { json: any }) =>
  json.changes.map(({ action, what }: any) => `${action} ${what}`);

test("the example sets a server up, changes nothing a second time, and follows edits", async () => {
  const planned = await cli("apply", EXAMPLE, "--dry-run", "--json");
  expect(await app.operator.getUser({ user: "first-reviewer" })).toBeNull();
  const first = await cli("apply", EXAMPLE, "--json");
  expect(changesOf(first)).toEqual(changesOf(planned));

  const { tokens } = first.json;
  const senior = app.actor(tokens["senior-reviewer"]);
  expect(await senior.rlhfProgram({ program: "support-tickets" })).toMatchObject({
    myRoles: ["ANNOTATOR"],
    timeZone: "Europe/Berlin",
    holidays: ["2030-12-25"],
  });
  const protocol = await app.operator.reviewProtocol({ protocol: "escalation" });
  expect(JSON.stringify(protocol?.document)).toContain(`"user_ids":["${(await senior.me())?.id}"]`);
  await cli(
    "review",
    "start",
    "--title",
    "T",
    "--protocol",
    "escalation",
    "--problem",
    "reproducible-speedups",
  );
  expect((await app.actor(tokens["first-reviewer"]).openSeats()).nodes).toHaveLength(1);
  expect(await cli("apply", EXAMPLE)).toMatchObject({
    code: 0,
    stdout: "No changes.\n",
    stderr: "",
  });

  const edited = parse(await readFile(EXAMPLE, "utf8"));
  edited.campaigns[0] = {
    slug: "benchmarks",
    title: "Speed",
    reviewers: ["first-reviewer", "data-team"],
  };
  edited.protocols[0].parameters.tiers = [3, 1];
  edited.programs[0].reworkDays = 5;
  const second = await apply(edited);
  expect(changesOf(second)).toEqual([
    "update campaign benchmarks: title",
    "add data-team as reviewer of benchmarks",
    "publish protocol escalation",
    "update program support-tickets: reworkDays",
    "publish contract tested-then-reviewed",
  ]);
  expect(second.json).toMatchObject({ unlisted: ["second-reviewer as reviewer of benchmarks"] });
  expect(changesOf(await apply(edited))).toEqual([]);
});

test("files beside it are read, and a changed one makes a new version", async () => {
  const folder = await scratchFolder();
  const write = (name: string, content: unknown) =>
    writeFile(join(folder, name), JSON.stringify(content));
  const problem = { slug: "p", campaign: "c", title: "P", statementMd: "First" };
  await write("setup.json", {
    campaigns: [{ slug: "c" }],
    problems: [{ ...problem, referenceInputs: [{ key: "baseline", file: "baseline.json" }] }],
    protocols: [{ slug: "own", file: "own.json" }],
    programs: [{ slug: "own-program", protocol: "own" }],
  });
  const run = async () => changesOf(await cli("apply", join(folder, "setup.json"), "--json"));
  await write("baseline.json", [1]);
  await write("own.json", SECOND_ANNOTATOR);
  expect(await run()).toHaveLength(5);
  expect(await run()).toEqual([]);

  await write("baseline.json", [2]);
  await write("own.json", { ...SECOND_ANNOTATOR, policy: { assignment_timeout_hours: 24 } });
  expect(await run()).toEqual([
    "publish a revision of problem p",
    "publish protocol own",
    "update program own-program: protocol",
  ]);
  const [latest] = (await app.operator.getProblem({ problem: "p" }))!.revisions.nodes;
  expect(latest).toMatchObject({ statementMd: "First", referenceInputs: [{ text: "[2]" }] });
  expect((await apply({ problems: [{ ...problem, statementMd: "Second" }] })).stderr).toContain(
    "referenceInputs",
  );
});

const FAULTS: Record<string, [line: string, message?: RegExp][]> = {
  shape: [
    ["campaigns:"],
    ["- {slug: a, reviewer: []}", /Did you mean "reviewers"/],
    ["- {slug: b, public: no}", /public must be/],
    ["- {slug: not a slug}", /slug: use 1 to 100 letters/],
    ["programs: [{slug: c, timeZone: Mars}]", /timeZone: give an IANA name/],
    ["protocols: [{slug: d}]", /exactly one of/],
    ["contracts: [{slug: e, stages: [{key: a, kind: review}]}]", /needs a protocol/],
  ],
  meaning: [
    ["campaigns:"],
    ["- {slug: a, reviewers: [nobody]}", /no user "nobody"/],
    ["- {slug: a}", /slug "a" is given twice/],
    ["programs: [{slug: a}]", /A campaign is already called "a"/],
    ["protocols:"],
    ["- {slug: b, file: gone.json}", /gone.json: Cannot read it/],
    ["- {slug: c, template: parallel_k_of_n, parameters: {k: 9}}", /k /],
    [
      "- {slug: d, template: sequential_escalation, parameters: {senior_user_ids: [x]}}",
      /no user "x"/,
    ],
    ["contracts: [{slug: e, stages: [{key: a, kind: review, protocol: y}]}]", /no protocol "y"/],
  ],
  syntax: [["users: []", /unique/]],
  nesting: [["campaigns: &loop [*loop]", /nested/]],
};

test.each(Object.entries(FAULTS))(
  "faults of %s are named by line, before anything changes",
  async (_, lines) => {
    const text = ["users: [{handle: never-made}]", ...lines.map(([line]) => line)].join("\n");
    const { code, stderr } = await cli.piping(text, "apply", "-");
    expect(code).toBe(1);
    for (const [index, [, message]] of lines.entries()) {
      if (!message) continue;
      expect(stderr).toMatch(new RegExp(`^<stdin>:${index + 2}:\\d+: .*${message.source}`, "m"));
    }
    expect(await app.operator.getUser({ user: "never-made" })).toBeNull();
  },
);

test("only an operator can apply", async () => {
  const { json } = await cliOf(app, await newUser(app)).piping(
    "campaigns: [{slug: x}]",
    "apply",
    "-",
    "--json",
  );
  expect(json.error.code).toBe("FORBIDDEN");
});

test("a run that breaks off still prints the tokens that it made", async () => {
  const url = await relay(app.url(), (request) => !request.includes("createCampaign"));
  const setUp = "users: [{handle: early}]\ncampaigns: [{slug: late, reviewers: [early]}]";
  const { code, json } = await launch(
    { EMPANEL_URL: url, EMPANEL_TOKEN: OPERATOR_TOKEN },
    ["apply", "-", "--json"],
    setUp,
  ).ended;
  expect([code, json.error.code]).toEqual([1, "UNREACHABLE"]);
  expect((await app.actor(json.tokens.early).me())?.handle).toBe("early");
  expect((await cli.piping(setUp, "apply", "-")).stdout).toBe("Added early as reviewer of late\n");
});
