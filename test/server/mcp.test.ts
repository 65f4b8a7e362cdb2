import { createHash } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { MAX_BODY_BYTES, MAX_RESOURCE_BYTES } from "../../src/server/limits.js";
import { deploy, OPERATOR_TOKEN, useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { connectMcp, REVISIONS } from "../support/mcp.js";
import { claim, newCampaign, ok, unique } from "../support/scenes.js";

const app = useDeployment({
  env: { EMPANEL_ALLOWED_HOSTS: "Reviews.example", EMPANEL_CORS_ORIGINS: "https://app.example" },
});

describe.each(REVISIONS)("on revision %s", (revision) => {
  test("there are eight tools with output schemas, and three of them write", async () => {
    const { client, tools } = await connectMcp(app, OPERATOR_TOKEN, revision);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(tools.filter(({ outputSchema }) => outputSchema)).toHaveLength(8);
    expect(tools.filter((tool) => !tool.annotations?.readOnlyHint).map(({ name }) => name)).toEqual(
      ["claim_review", "submit_review_response", "decline_review_assignment"],
    );
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(4);
    await expect(client.callTool({ name: "constructor" })).rejects.toThrow(
      "The tools are pick_review",
    );
  });

  test("every material of a bundle is a resource with its hash and size, and REST says the same", async () => {
    const { skillVersion } = await ok(
      app.operator.publishSkillVersion({
        input: { slug: unique("skill"), version: "1", skillMd: "# Check" },
      }),
    );
    const document = panel(1, { "/skills": [{ skill_version_id: skillVersion.id }] });
    const { campaign, protocol, reviewers, start } = await newCampaign(app, {
      document,
      reviewers: 2,
    });
    const problem = unique("problem");
    await ok(app.operator.createProblem({ input: { campaign, slug: problem, title: "Sums" } }));
    const referenceInputs = [
      { key: "table", filename: "t.csv", mediaType: "text/csv", text: "a,b" },
    ];
    await ok(
      app.operator.reviseProblem({ input: { problem, statementMd: "Add.", referenceInputs } }),
    );
    const long = "é".repeat(20_000);
    const { id } = await start({
      problem,
      artifacts: [
        { filename: "long.txt", mediaType: "text/plain", text: long },
        { filename: "latin.txt", mediaType: "text/plain", base64: "6Q==" },
      ],
    });
    const viaRest = async (path: string) => (await reviewers[0].fetch(`/api/${path}`)).json();
    const { client, call } = await connectMcp(app, reviewers[0].token, revision);

    expect(await call("pick_review", { problem })).toEqual(
      await viaRest(`review-seats?problem=${problem}`),
    );
    const held = await call("claim_review", { review_process_id: id, node_id: "review" });
    expect(held.bundle.subject.problem).toEqual({
      slug: problem,
      title: "Sums",
      statement_md: "Add.",
    });
    expect(await call("get_review_assignment", { review_assignment_id: held.id })).toEqual(held);
    expect(await viaRest(`review-assignments/${held.id}`)).toEqual(held);
    expect(await call("list_my_review_assignments", { status: "accepted" })).toMatchObject({
      assignments: [{ id: held.id }],
    });
    expect(await call("get_review_protocol", { review_protocol_id: protocol })).toMatchObject({
      document,
    });

    const read = [];
    for (const { resource_uri: uri, content_hash, size_bytes } of held.bundle.materials) {
      const [entry]: any[] = (await client.readResource({ uri })).contents;
      const bytes = entry.blob ? Buffer.from(entry.blob, "base64") : Buffer.from(entry.text);
      expect(entry["_meta"]).toEqual({ content_hash, size_bytes });
      expect(`sha256:${createHash("sha256").update(bytes).digest("hex")}`).toBe(content_hash);
      read.push(entry.text ?? entry.blob);
    }
    expect(read).toEqual([long, "6Q==", "a,b", "# Check"]);

    const [record]: any[] = (await client.readResource({ uri: `tfp://review-processes/${id}` }))
      .contents;
    expect(JSON.parse(record.text)).toEqual(await viaRest(`review-processes/${id}`));

    await expect(client.readResource({ uri: held.bundle.materials[0].url })).rejects.toThrow(
      "Use a material's resource_uri",
    );
    const other = await connectMcp(app, reviewers[1].token, revision);
    await expect(
      other.client.readResource({ uri: held.bundle.materials[0].resource_uri }),
    ).rejects.toThrow("not yours to read");
    expect(
      await other.call("get_review_assignment", { review_assignment_id: held.id }),
    ).toMatchObject({ bundle: null });
  });

  test("bad arguments are refused in a result, with pointers", async () => {
    const { call } = await connectMcp(app, (await newCampaign(app)).reviewers[0].token, revision);
    const refusalOf = async (input: object) =>
      (
        await call("submit_review_response", {
          review_assignment_id: "ras_1",
          response: {},
          ...input,
        })
      ).refused;
    const deep = JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`);

    expect((await refusalOf({ rationale: "Why." })).message).toMatch(
      /no field "rationale".*rationale_md/,
    );
    expect((await refusalOf({ rationale_md: "\0" })).errors).toMatchObject([
      { path: "/rationale_md" },
    ]);
    expect((await refusalOf({ response: { deep } })).message).toContain("at most 64 levels");
  });

  test("a client with no token cannot connect", async () => {
    await expect(connectMcp(app, undefined, revision)).rejects.toThrow(/401|auth/i);
  });
});

test("a file too large to be a resource is refused with a URL that serves it", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const text = "x".repeat(MAX_RESOURCE_BYTES + 1);
  const { id } = await start({
    artifacts: [{ filename: "big.txt", mediaType: "text/plain", text }],
  });
  const { resourceUri: uri } = (await claim(reviewer, id)).bundle!.materials[0]!;
  const { client } = await connectMcp(app, reviewer.token, "2026-07-28");

  const { message } = await client.readResource({ uri }).catch((error) => error);
  const reply = await reviewer.fetch(/GET (\S+)$/.exec(message)![1]!);
  expect((await reply.text()).length).toBe(text.length);
});

test("a server that stops lets a reply under way finish", async () => {
  const stopping = await deploy();
  const { submitter, submit } = await newCampaign(stopping);
  const text = "x".repeat(MAX_RESOURCE_BYTES);
  const subject = await submit({
    artifacts: [{ filename: "a.txt", mediaType: "text/plain", text }],
  });
  const params = { uri: subject.artifacts![0]!.resourceUri };
  const reply = await submitter.fetch("/mcp", {
    method: "POST",
    headers: { accept: "application/json, text/event-stream", "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "resources/read", params }),
  });

  const [received] = await Promise.all([reply.text(), stopping.stop()]);
  expect(received.includes(text)).toBe(true);
});

test("a fault of the server's is masked in a tool and in a resource", async () => {
  const broken = await deploy();
  await broken.inspect(({ pool }) =>
    pool.query('ALTER TABLE "ReviewProcess" RENAME TO "Elsewhere"'),
  );
  const { client, call } = await connectMcp(broken, OPERATOR_TOKEN, "2026-07-28");
  const masked = /Unexpected error\. The server's log has it as [\w-]+\.$/;

  expect((await call("get_review_process", { review_process_id: "rpr_1" })).refused).toEqual({
    code: "INTERNAL_SERVER_ERROR",
    message: expect.stringMatching(masked),
  });
  await expect(client.readResource({ uri: "tfp://review-processes/rpr_1" })).rejects.toThrow(
    masked,
  );
});

const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';

/** `fetch` would not send another Host. */
async function post(headers: object, body = PING) {
  const sending = request(`${app.url()}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${OPERATOR_TOKEN}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...headers,
    },
  }).end(body);
  const [reply] = await once(sending, "response");
  if (reply.statusCode !== 200) return json(reply);
  await reply.toArray();
  return { status: 200 };
}

test.each([
  [{ host: "localhost:4000" }, 200],
  [{ host: "reviews.example", origin: "https://reviews.example" }, 200],
  [{ origin: "https://app.example" }, 200],
  [{ host: "other.example" }, 403],
  [{ host: "other.example", origin: "http://other.example" }, 403],
  [{ origin: "http://localhost:1" }, 403],
  [{ origin: "null" }, 403],
  [{ authorization: "Bearer unknown" }, 401],
])("the headers %j get %i", async (headers, status) => {
  expect(await post(headers)).toMatchObject({ status });
});

const DEEP = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

test.each([
  ["broken JSON", "{", 400],
  ["a batch", `[${PING}]`, 400],
  [
    "deep nesting",
    `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"a":${DEEP}}}}`,
    400,
  ],
  ["too many bytes", PING.padEnd(MAX_BODY_BYTES + 1), 413],
  ["as many bytes as GraphQL takes", PING.padEnd(MAX_BODY_BYTES), 200],
])("a body with %s gets its status", async (_, body, status) => {
  expect(await post({}, body)).toMatchObject({ status });
});
