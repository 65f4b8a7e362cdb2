// Writes this version's backup fixture, with a little of everything. Run it once for each release.
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runnerImport } from "vite";
import { accepted } from "../dist/cli/answers.js";
import { createClient } from "../dist/client/client.js";
import { startServer } from "../dist/server/server.js";
import { readSettings } from "../dist/server/settings.js";

const { draft, verdict } = (await runnerImport("./test/support/rlhf.ts")).module;
const { version } = JSON.parse(await readFile("package.json", "utf8"));
const dataDir = await mkdtemp(join(tmpdir(), "empanel-fixture-"));
// Where the tests' clock starts, so that they find the hold still live.
const clock = { now: () => Date.parse("2030-01-07T09:00:00Z"), at: () => () => {} };
const env = {
  PORT: "0",
  EMPANEL_DATA_DIR: dataDir,
  EMPANEL_LOG_LEVEL: "warn",
  EMPANEL_WEBHOOK_NETWORKS: "127.0.0.1/32",
};

try {
  const server = await startServer(readSettings(env), { clock });
  await fill(server).finally(() => server.stop());
  const command = ["dist/cli/main.js", "backup", `test/fixtures/backups/${version}.gz`];
  execFileSync(process.execPath, command, { env, stdio: "inherit" });
} finally {
  await rm(dataDir, { recursive: true, force: true });
}

async function fill({ url, newOperatorToken }) {
  const operator = createClient({ url, token: newOperatorToken });
  async function newUser(handle) {
    const { user, token } = await accepted(operator.createUser({ input: { handle } }));
    return { ...createClient({ url, token }), id: user.id };
  }
  await addReviews(operator, await newUser("submitter"), await newUser("reviewer"));
  await addRecords(operator, await newUser("author"), await newUser("annotator"));
  // Last, so that nothing is ever delivered to it.
  const input = { url: "http://127.0.0.1/hook", label: "builds", events: ["RUN_FINISHED"] };
  await accepted(operator.createWebhookEndpoint({ input }));
}

async function addReviews(operator, submitter, reviewer) {
  const [campaign, protocol] = ["findings", "campaign-reviewer"];
  await accepted(operator.createCampaign({ input: { slug: campaign } }));
  await accepted(operator.nameCampaignReviewer({ campaign, userId: reviewer.id }));
  const artifacts = [
    { filename: "notes.txt", mediaType: "text/plain", text: "Mesuré\tdeux fois\r\n\u2028\\N 🙂" },
    { filename: "raw.bin", mediaType: "application/octet-stream", base64: "AP8KXA0i" },
  ];
  const submit = async (title) =>
    (await accepted(submitter.createSubject({ input: { campaign, title, artifacts } }))).subject.id;
  async function start(title) {
    const input = { protocol, subjectId: await submit(title), idempotencyKey: title };
    return (await accepted(operator.startReview({ input }))).process.id;
  }
  const claim = async (processId) =>
    (await accepted(reviewer.claimSeat({ processId, nodeId: "review" }))).assignment.id;

  const assignmentId = await claim(await start("Finished"));
  const answer = { response: { verdict: "accept" }, rationaleMd: "It holds." };
  await accepted(reviewer.respondToAssignment({ input: { assignmentId, ...answer } }));
  await claim(await start("Held"));
  await start("Open");

  const stages = ["build", "deploy"].map((key) => ({ key, kind: "EXTERNAL" }));
  const { contract } = await accepted(
    operator.publishVerifierContract({ input: { slug: "release", stages } }),
  );
  const { run } = await accepted(
    operator.startVerification({ contractId: contract.id, subjectId: await submit("Verified") }),
  );
  const evidence = { tests: 12, log: "all passed", a: 0.1 };
  await accepted(
    operator.reportStageResult({ runId: run.id, stageKey: "build", result: "VERIFIED", evidence }),
  );
}

async function addRecords(operator, author, annotator) {
  const program = "support";
  await accepted(operator.createRlhfProgram({ input: { slug: program, secondAnnotatorRate: 1 } }));
  await accepted(operator.grantProgramRole({ program, userId: author.id, role: "AUTHOR" }));
  await accepted(operator.grantProgramRole({ program, userId: annotator.id, role: "ANNOTATOR" }));

  async function submit(ticket) {
    const drafts = [draft({ source_ticket_id: ticket })];
    const [result] = await author.importRlhfRecords({ program, drafts });
    return (await accepted(Promise.resolve(result))).record.id;
  }

  async function accept(ticket) {
    const id = await submit(ticket);
    const { assignment } = await accepted(annotator.claimNextSeat({}));
    const input = { assignmentId: assignment.id, ...verdict("accept") };
    await accepted(annotator.respondToAssignment({ input }));
    return id;
  }

  await accept("T-ACCEPTED");
  const recordId = await accept("T-REJECTED");
  await accepted(operator.rejectRlhfRecord({ recordId, reason: "It is out of scope." }));
  await accept("T-WITHDRAWN");
  await submit("T-IN_REVIEW");
  await accepted(operator.withdrawConsent({ program, sourceTicketId: "T-WITHDRAWN" }));
}
