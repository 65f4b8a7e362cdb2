import { randomBytes } from "node:crypto";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openHome } from "../../src/db/home.js";
import { HOUR } from "../support/clock.js";
import { blankDatabase, freshDatabase, type FreshDatabase } from "../support/database.js";
import { Deployment } from "../support/deployment.js";
import { draft } from "../support/rlhf.js";
import { ACCEPT, codesOf, newCampaign, ok } from "../support/scenes.js";
import { launch, scratchFolder } from "./run.js";

const FIXTURES = resolve("test/fixtures/backups");
const releases = await readdir(FIXTURES);
const program = "support";

const empanel = ({ url, dataDir }: Omit<FreshDatabase, "drop">, ...args: string[]) =>
  launch({ DATABASE_URL: url, EMPANEL_DATA_DIR: dataDir }, args).ended;

async function restored(file: string, kind?: string) {
  const database = await blankDatabase(kind);
  onTestFinished(() => database.drop());
  expect(await empanel(database, "restore", file)).toMatchObject({ code: 0 });
  return database;
}

async function serve(database: FreshDatabase) {
  const app = new Deployment();
  onTestFinished(() => app.stop());
  return app.startOn(database);
}

async function signInAs(app: Deployment, handle: string) {
  const user = await app.operator.getUser({ user: handle });
  return app.actor((await ok(app.operator.createToken({ input: { userId: user!.id } }))).secret);
}

const download = async (app: Deployment, id: string) =>
  Buffer.from(await (await app.operator.fetch(`/api/materials/${id}`)).arrayBuffer());

const recordsOf = async ({ operator }: Deployment) =>
  (await operator.rlhfRecords({ program, status: null })).nodes;

test.each(releases)("the fixture %s opens, and its work goes on", async (name) => {
  const app = await serve(await restored(join(FIXTURES, name)));
  const { operator } = app;
  const { nodes } = await operator.reviewProcesses({ campaign: "findings" });
  const read = async (title: string) =>
    (await operator.reviewProcess({
      id: nodes.find(({ subject }) => subject!.title === title)!.id,
    }))!;

  const finished = await read("Finished");
  expect(finished.outcome).toBe("ACCEPT");
  expect(finished.nodeResults[0]!.assignments).toMatchObject([{ judgment: ACCEPT }]);
  const { artifacts } = (await operator.getSubject({ id: finished.subject!.id }))!;
  expect(await Promise.all(artifacts.map(({ id }) => download(app, id)))).toEqual([
    Buffer.from("Mesuré\tdeux fois\r\n\u2028\\N 🙂"),
    Buffer.from("AP8KXA0i", "base64"),
  ]);

  const reviewer = await signInAs(app, "reviewer");
  const [hold] = (await reviewer.myAssignments({ status: "ACCEPTED" })).nodes;
  await ok(reviewer.respondToAssignment({ input: { assignmentId: hold!.id, ...ACCEPT } }));
  expect((await read("Held")).outcome).toBe("ACCEPT");
  await ok(reviewer.claimNextSeat({}));
  expect((await read("Open")).nodeResults[0]!.assignments).toHaveLength(1);

  const [run] = (await operator.verificationRuns({})).nodes;
  const stagesOf = async () => (await operator.verificationRun({ id: run!.id }))!.stages;
  expect(JSON.stringify((await stagesOf())[0]!.evidence)).toBe(
    '{"tests":12,"log":"all passed","a":0.1}',
  );

  const records = await recordsOf(app);
  expect(records.map(({ status }) => status).toSorted()).toEqual([
    "ACCEPTED",
    "IN_REVIEW",
    "REJECTED",
    "WITHDRAWN",
  ]);
  const exported = await operator.fetch(`/api/programs/${program}/export`);
  expect(await exported.json()).toMatchObject({ rubric_score_preferred: 5 });
  const author = await signInAs(app, "author");
  const drafts = [draft({ source_ticket_id: "T-WITHDRAWN" })];
  const again = author.importRlhfRecords({ program, drafts }).then(([result]) => result!);
  expect(await codesOf(again)).toEqual(["NO_CONSENT"]);

  const [endpoint] = (await operator.webhookEndpoints({})).nodes;
  expect(endpoint).toMatchObject({ label: "builds" });
  await ok(operator.deleteWebhookEndpoint({ endpointId: endpoint!.id }));
  app.clock.advance(73 * HOUR);
  expect((await stagesOf())[1]).toMatchObject({ result: "INCONCLUSIVE" });
});

/** Every row as text, read without the backup's code. */
async function contentsOf(database: FreshDatabase) {
  const { pool, close } = await openHome({ ...database, onError: console.error });
  try {
    const { rows: tables } = await pool.query(
      "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^_'",
    );
    const contents: Record<string, string[]> = {};
    const read = async (sql: string) => (await pool.query(sql)).rows.map(({ t }) => t as string);
    for (const { tablename } of tables) {
      contents[tablename] = (await read(`SELECT t::text FROM "${tablename}" t`)).toSorted();
    }
    return contents;
  } finally {
    await close();
  }
}

/** As text, so that the order of keys counts. */
async function answersOf(app: Deployment): Promise<string> {
  const { operator } = app;
  const { nodes } = await operator.reviewProcesses({});
  const answers = await Promise.all([
    ...nodes.map(({ id }) => operator.processRecord({ id })),
    operator.reviewProtocol({ protocol: "campaign-reviewer" }),
    operator.verificationRuns({}),
    operator.users({}),
    operator.tokens({}),
    operator.webhookEndpoints({}),
    operator.rlhfReport({ program }),
    operator.rlhfChanges({ program }),
    operator.eventCursor(),
    recordsOf(app),
  ]);
  return JSON.stringify(answers);
}

test("everything comes back equal, in the embedded database and from it", async () => {
  let database = await restored(join(FIXTURES, releases[0]!));
  let app = await serve(database);
  const bytes = randomBytes(5_000_000);
  const { submit } = await newCampaign(app);
  const upload = await app.operator.fetch("/api/uploads", { method: "POST", body: bytes });
  const { upload_id: uploadId } = (await upload.json()) as { upload_id: string };
  const artifacts = [{ filename: "large.bin", mediaType: "application/octet-stream", uploadId }];
  const { subject } = await ok(
    app.operator.createSubject({ input: { title: "Large", artifacts } }),
  );
  await submit({ summary: "", notes: 'NULL {a,"b"} \\u0000 \u2029' });
  const answers = await answersOf(app);
  await app.stop();
  const contents = await contentsOf(database);
  expect(contents.Chunk!.length).toBeGreaterThan(10);

  const folder = await scratchFolder();
  const file = join(folder, "empanel.gz");
  await writeFile(file, "Last night's, readable by all.", { mode: 0o644 });
  for (const kind of ["embedded", undefined]) {
    expect(await empanel(database, "backup", file)).toMatchObject({ code: 0 });
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect(await readdir(folder)).toEqual(["empanel.gz"]);
    database = await restored(file, kind);
    expect(await contentsOf(database)).toEqual(contents);

    app = await serve(database);
    expect(await answersOf(app)).toBe(answers);
    const [artifact] = (await app.operator.getSubject({ id: subject.id }))!.artifacts;
    expect((await download(app, artifact!.id)).equals(bytes)).toBe(true);
    await app.stop();
  }
}, 300_000);

test("a bad file or a wrong folder is refused in one line, and nothing is made", async () => {
  const folder = await scratchFolder();
  const file = join(folder, "notes.txt");
  await writeFile(file, "These are only notes.");
  const where = { dataDir: join(folder, "data") };
  expect(await empanel(where, "restore", file)).toMatchObject({
    code: 1,
    stderr: `Cannot restore ${file}: it is not an Empanel backup.\n`,
  });
  expect(await empanel(where, "backup", join(folder, "empanel.gz"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("holds no database"),
  });
  expect(await readdir(folder)).toEqual(["notes.txt"]);
});

test("a pipe is refused, since a restore reads its file twice", async () => {
  const folder = await scratchFolder();
  const bytes = await readFile(join(FIXTURES, releases[0]!));
  const env = { EMPANEL_DATA_DIR: join(folder, "data") };
  expect(await launch(env, ["restore", "/dev/stdin"], bytes).ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not an ordinary file"),
  });
  expect(await readdir(folder)).toEqual([]);
});

test("a backup that cannot be written says why, and ends", async () => {
  const database = await freshDatabase();
  onTestFinished(() => database.drop());
  await (await serve(database)).stop();
  const file = join(await scratchFolder(), "absent", "empanel.gz");
  expect(await empanel(database, "backup", file)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Cannot back up to .*no such file or directory/),
  });
});
