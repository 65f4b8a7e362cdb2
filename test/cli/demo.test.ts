import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROGRAM } from "../../src/cli/demo/program.js";
import { seedDemo } from "../../src/cli/demo/seed.js";
import { createClient } from "../../src/client/client.js";
import { deploy, OPERATOR_TOKEN } from "../support/deployment.js";
import { standIn } from "./network.js";
import { launch, scratchFolder } from "./run.js";

test("the demo has every state, ignores the environment and leaves nothing behind", async () => {
  const folder = await scratchFolder();
  const env = {
    TMPDIR: folder,
    EMPANEL_DATA_DIR: join(folder, "real"),
    DATABASE_URL: "not an address",
  };
  const demo = launch(env, ["demo", "--json"]);
  const { url, tokens, links } = JSON.parse((await demo.printed(/.*\n/))[0]);
  expect(links.author).toBe(`${url}/programs/${PROGRAM}/submit#token=${tokens.author}`);
  expect(await readdir(folder)).toEqual([expect.stringMatching(/^empanel-demo-/)]);
  const as = (role: string) => createClient({ url, token: tokens[role] });

  const { nodes } = await as("operator").reviewProcesses({ campaign: "benchmarks" });
  expect(new Set(nodes.map((one) => one.outcome ?? one.inconclusiveReason ?? one.status))).toEqual(
    new Set(["ACCEPT", "REJECT", "UNRESOLVED", "REVIEWERS_UNAVAILABLE", "RUNNING"]),
  );
  const seatsOf = async (role: string) =>
    (await as(role).openSeats()).nodes.map(({ nodeId }) => nodeId);
  expect(await seatsOf("reviewer")).toContain("review");
  expect(await seatsOf("senior-reviewer")).toContain("tier_2");
  expect(await seatsOf("adjudicator")).toContain("adjudicate");

  const { counts, goldAgreement } = await as("lead").rlhfReport({ program: PROGRAM });
  expect(counts).toEqual({ accepted: 24, inReview: 4, rejected: 3, withdrawn: 1, stalled: 1 });
  expect(goldAgreement.kappa).toBeGreaterThan(0);
  const [newest] = nodes;
  expect(Date.now() - Date.parse(newest!.createdAt)).toBeGreaterThan(0);
  expect(Date.now() - Date.parse(newest!.createdAt)).toBeLessThan(3_600_000);

  demo.child.kill("SIGINT");
  expect((await demo.ended).code).toBe(0);
  expect(await readdir(folder)).toEqual([]);
});

test("a demo whose port is taken says so, and leaves nothing behind", async () => {
  const folder = await scratchFolder();
  const { port } = new URL(await standIn(() => {}));
  const { code, stderr } = await launch({ TMPDIR: folder }, ["demo", "--port", port]).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining("--port")]);
  expect(await readdir(folder)).toEqual([]);
});

test("the samples can be put in any empty server, with no hold on its clock", async () => {
  const app = await deploy();
  const tokens = await seedDemo(app.url(), OPERATOR_TOKEN);
  expect((await app.actor(tokens.reader).rlhfRecords({ program: PROGRAM })).totalCount).toBe(24);
});
