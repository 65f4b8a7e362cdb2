import { createHash, randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { DAY } from "../support/clock.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import {
  ACCEPT,
  claim,
  codesOf,
  newCampaign,
  newUser,
  ok,
  publish,
  review,
  unique,
} from "../support/scenes.js";

const LIMIT = 2_000_000;
const app = useDeployment({ instances: 2, env: { EMPANEL_MAX_ARTIFACT_BYTES: String(LIMIT) } });

const FILE = { filename: "a.txt", mediaType: "text/plain" };
const hashOf = (bytes: Uint8Array) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
const hashAt = async (actor: Actor, url: string) =>
  hashOf(new Uint8Array(await (await actor.fetch(url)).arrayBuffer()));
const statusesAt = (url: string, ...actors: Actor[]) =>
  Promise.all(actors.map(async (actor) => (await actor.fetch(url)).status));
const attach = (actor: Actor, file: object) =>
  actor.createSubject({ input: { title: "Files", artifacts: [{ ...FILE, ...file }] } });
const stored = async (actor: Actor, file: object) =>
  (await ok(attach(actor, file))).subject.artifacts![0]!;
const upload = (actor: Actor, body: BodyInit) =>
  actor.fetch("/api/uploads", { method: "POST", body, duplex: "half" } as RequestInit);

const whole = (text: string) => ({ text, preview: null, truncated: false, omittedReason: null });
const previewed = (preview: string) => ({
  text: null,
  preview,
  truncated: true,
  omittedReason: expect.stringContaining("Read the whole file at tfp://artifacts/art_"),
});
const omitted = (why: string) => ({
  text: null,
  preview: null,
  truncated: false,
  omittedReason: expect.stringContaining(why),
});

test.each<[string, string | Buffer, object, string?]>([
  ["an empty file", "", whole("")],
  ["16 KiB", "x".repeat(16_384), whole("x".repeat(16_384))],
  ["a byte more", "x".repeat(16_385), previewed("x".repeat(400))],
  ["few characters in many bytes", "😀".repeat(4097), previewed("😀".repeat(400))],
  ["a character across two chunks", `x${"é".repeat(300_000)}`, previewed(`x${"é".repeat(399)}`)],
  ["JSON", "{}", whole("{}"), "application/ld+json; charset=utf-8"],
  ["an image", "text", omitted("not textual"), "image/png"],
  ["invalid UTF-8", Buffer.from([0x61, 0xff]), omitted("not valid UTF-8")],
  [
    "a character cut short at the end",
    Buffer.from(`${"x".repeat(600_000)}é`).subarray(0, -1),
    omitted("not valid UTF-8"),
  ],
  ["a NUL", "a\0b", omitted("not valid UTF-8")],
])("%s is listed and served", async (_, content, shown, mediaType = "text/plain") => {
  const bytes = Buffer.from(content);
  const material = await stored(app.operator, { mediaType, base64: bytes.toString("base64") });
  expect(material).toMatchObject({ ...shown, sizeBytes: bytes.length, contentHash: hashOf(bytes) });
  expect(await hashAt(app.operator, material.url)).toBe(hashOf(bytes));
});

test.each([
  ["no content", {}],
  ["two contents", { text: "a", base64: "YQ==" }],
  ["bad base64", { base64: "a!b" }],
  ["too many bytes", { text: "é".repeat(LIMIT / 2 + 1) }],
  ["a line break in its media type", { text: "a", mediaType: "text/plain;\r\nset-cookie: a" }],
  ["a line break in its name", { text: "a", filename: "a\nb" }],
])("a file with %s is refused, and no subject is left", async (_, file) => {
  const user = await newUser(app);
  expect(await codesOf(attach(user, file))).toEqual(["INVALID_INPUT"]);
  expect((await user.subjects()).nodes).toEqual([]);
});

test("a download cannot run in a browser", async () => {
  const material = await stored(app.operator, {
    filename: 'ré"sumé 世界.html',
    mediaType: "text/html",
    text: "<script></script>",
  });
  expect(Object.fromEntries((await app.operator.fetch(material.url)).headers)).toMatchObject({
    "content-type": "text/html",
    "content-disposition": expect.stringMatching(/^attachment; .*filename\*=UTF-8''r%C3%A9%22sum/),
    "content-security-policy": expect.stringContaining("sandbox"),
    "x-content-type-options": "nosniff",
    "cache-control": "private, no-store",
    etag: `"${material.contentHash}"`,
  });
});

test("an upload serves its uploader once, on any instance", async () => {
  const user = await newUser(app);
  const bytes = randomBytes(LIMIT);
  const { upload_id: uploadId, ...receipt } = await (
    await upload(user, new Blob([bytes]).stream())
  ).json();
  expect(receipt).toEqual({ size_bytes: LIMIT, content_hash: hashOf(bytes) });

  expect(await codesOf(attach(app.operator, { uploadId }))).toEqual(["NOT_FOUND"]);
  const { url } = await stored(app.on(1, user), { uploadId });
  expect(await codesOf(attach(user, { uploadId }))).toEqual(["NOT_FOUND"]);
  expect(await hashAt(user, url)).toBe(hashOf(bytes));
});

test("an upload needs a token, and must be within the limit", async () => {
  const bytes = Buffer.alloc(LIMIT + 1);
  expect((await upload(app.anonymous, "a")).status).toBe(401);
  for (const body of [bytes, new Blob([bytes]).stream()]) {
    expect(await (await upload(app.operator, body)).json()).toMatchObject({
      status: 413,
      code: "LIMIT_EXCEEDED",
    });
  }
});

test("an unused upload is swept after a day, and a used one stays", async () => {
  const newUpload = async () => ({
    uploadId: (await (await upload(app.operator, "kept")).json()).upload_id,
  });
  const [unused, { url }] = [await newUpload(), await stored(app.operator, await newUpload())];
  await app.housekeepAfter(DAY + 1);
  expect(await codesOf(attach(app.operator, unused))).toEqual(["NOT_FOUND"]);
  expect(await (await app.operator.fetch(url)).text()).toBe("kept");
});

test.each([false, true])(
  "artifacts go with a live or completed claim (public: %s)",
  async (isPublic) => {
    const {
      reviewers: [reviewer],
      submitter,
      start,
    } = await newCampaign(app, { isPublic });
    const { id, subject } = await start({ artifacts: [{ ...FILE, text: "a" }] });
    const { url } = (await submitter.getSubject({ id: subject.id }))!.artifacts![0]!;
    expect(await statusesAt(url, app.operator, submitter, reviewer, app.anonymous)).toEqual([
      200, 200, 404, 401,
    ]);
    const { data } = await reviewer.graphql(
      `{ reviewProcess(id: "${id}") { subject { artifacts { text } } } }`,
    );
    expect(data.reviewProcess.subject.artifacts).toBeNull();

    const held = await claim(reviewer, id);
    expect(await statusesAt(url, reviewer)).toEqual([200]);
    app.clock.setSilently(held.holdUntil!);
    expect(await statusesAt(url, reviewer)).toEqual([404]);
    await review(reviewer, id);
    expect(await statusesAt(url, reviewer)).toEqual([200]);
  },
);

test.each([false, true])(
  "a bundle lists artifacts, its revision's inputs and Skills (public: %s)",
  async (isPublic) => {
    const {
      campaign,
      reviewers: [reviewer],
      submit,
    } = await newCampaign(app, { isPublic });
    const problem = unique("problem");
    await ok(
      app.operator.createProblem({ input: { campaign, slug: problem, title: "A problem" } }),
    );
    const revise = (text: string) =>
      ok(
        app.operator.reviseProblem({
          input: { problem, referenceInputs: [{ key: "data", ...FILE, text }] },
        }),
      );
    const { revision } = await revise("first");
    const subject = await submit({ problem, artifacts: [{ ...FILE, text: "work" }] });
    expect((await revise("second")).revision.number).toBe(2);
    const { skillVersion } = await ok(
      app.operator.publishSkillVersion({
        input: { slug: unique("skill"), version: "1", skillMd: "# How" },
      }),
    );
    const protocol = await publish(
      app,
      panel(1, { "/skills": [{ skill_version_id: skillVersion.id }] }),
    );
    const starting = { input: { protocol, subjectId: subject.id } };
    const { process } = await ok(app.operator.startReview(starting));

    // Yanking a Skill stops new processes only.
    await ok(app.operator.yankSkillVersion({ skillVersionId: skillVersion.id }));
    expect((await app.operator.startReview(starting)).userErrors).toMatchObject([{ rule: 13 }]);

    const { materials } = (await claim(reviewer, process.id)).bundle!;
    expect(materials).toMatchObject([
      {
        kind: "artifact",
        text: "work",
        resourceUri: `tfp://artifacts/${subject.artifacts![0]!.id}`,
      },
      {
        kind: "reference_input",
        text: "first",
        resourceUri: `tfp://problem-revisions/${revision.id}/reference/data`,
      },
      {
        kind: "skill",
        text: "# How",
        resourceUri: `tfp://skill-versions/${skillVersion.id}/SKILL.md`,
      },
    ]);
    for (const { url } of materials.slice(1)) {
      expect(await statusesAt(url, await newUser(app), app.anonymous)).toEqual([
        200,
        isPublic ? 200 : 401,
      ]);
    }
  },
);

test("a withdrawn material stays listed, with the reason, and is not served", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const held = await claim(reviewer, (await start({ artifacts: [{ ...FILE, text: "a" }] })).id);
  const { id: materialId, url } = held.bundle!.materials[0]!;
  await ok(app.operator.withdrawMaterial({ materialId }));
  expect((await reviewer.reviewAssignment({ id: held.id }))!.bundle!.materials).toMatchObject([
    omitted("withdrawn"),
  ]);
  expect(await statusesAt(url, reviewer, app.operator)).toEqual([404, 404]);
  await ok(reviewer.respondToAssignment({ input: { assignmentId: held.id, ...ACCEPT } }));
});
