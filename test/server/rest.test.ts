/** Every reply here is held to the OpenAPI document that the server itself gives. */
import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { beforeAll, expect, test } from "vitest";
import { MAX_BODY_BYTES } from "../../src/server/limits.js";
import { edit, single } from "../engine/language/documents.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { newProgram } from "../support/rlhf.js";
import { newCampaign, newUser, unique } from "../support/scenes.js";

const app = useDeployment();
const ajv = new Ajv2020({ strict: false });
addFormats.default(ajv);
const succeeded = new Set<string>();
let api: any;

beforeAll(async () => {
  api = await (await app.anonymous.fetch("/api/openapi.json")).json();
  for (const name of ["review-protocol", "review-assignment", "review-process"]) {
    const file = new URL(`../../schemas/${name}.schema.json`, import.meta.url);
    ajv.addSchema(JSON.parse(readFileSync(file, "utf8")), `${name}.schema.json`);
  }
});

function expectToFit(schema: object | string, value: unknown) {
  const whole = typeof schema === "string" ? schema : { ...schema, components: api.components };
  expect(ajv.validate(whole, value) || ajv.errors).toBe(true);
}

/** A string is sent as it is. */
async function send(actor: Actor, method: "get" | "post", address: string, sent?: unknown) {
  const [, item] = Object.entries<any>(api.paths).find(([path]) =>
    new RegExp(`^${path.replaceAll(/{\w+}/g, "[^/?]+")}(\\?|$)`).test(address),
  )!;
  const { operationId, requestBody, responses } = item[method];
  const body = typeof sent === "string" ? sent : JSON.stringify(sent);
  const reply = await actor.fetch(address, { method, body });
  const { content } = reply.ok ? responses[reply.status] : api.components.responses.Refused;
  if (reply.ok) succeeded.add(operationId);
  if (content["*/*"]) return { status: reply.status, body: await reply.text() };
  const json: any = await reply.json();
  expectToFit(content[reply.headers.get("content-type")!].schema, json);
  if (reply.ok && typeof sent === "object")
    expectToFit(requestBody.content["application/json"].schema, sent);
  return { status: reply.status, body: json };
}

async function done(...request: Parameters<typeof send>) {
  const { status, body } = await send(...request);
  if (status >= 300) throw new Error(`Refused: ${JSON.stringify(body)}`);
  return body;
}

test("the document is valid OpenAPI", async () => {
  expect(await new Validator().validate(structuredClone(api))).toEqual({ valid: true });
});

test("every route in the document answers as it says", async () => {
  const { operator } = app;
  const { campaign, submitter, start } = await newCampaign(app, { reviewers: 0 });
  const reviewer = await newUser(app);
  await done(operator, "post", `/api/campaigns/${campaign}/reviewers`, { user_id: reviewer.id });

  const slug = unique("protocol");
  const published = await done(operator, "post", "/api/review-protocols", {
    slug,
    document: single,
  });
  expect(await done(reviewer, "get", `/api/review-protocols/${slug}`)).toEqual(published);
  const yanked = await done(operator, "post", `/api/review-protocols/${published.id}/yank`);
  expect(await done(reviewer, "get", "/api/review-protocols?yanked=true")).toEqual({
    protocols: [{ ...published, yanked: true }],
    next_cursor: null,
  });
  expect(yanked.yanked).toBe(true);

  const { upload_id: uploadId } = await done(submitter, "post", "/api/uploads", "hello");
  await start({ artifacts: [{ filename: "a.txt", mediaType: "text/plain", uploadId }] });
  await start();
  const seats = `/api/review-seats?campaign=${campaign}&limit=1`;
  const first = await done(reviewer, "get", seats);
  const second = await done(reviewer, "get", `${seats}&cursor=${first.next_cursor}`);
  expect(second.next_cursor).toBeNull();
  const claim = ({ seats: [{ review_process_id, node_id }] }: any) =>
    done(reviewer, "post", "/api/review-seats/claim", { review_process_id, node_id });
  const at = ({ id }: any) => `/api/review-assignments/${id}`;

  const held = await claim(first);
  expectToFit("review-assignment.schema.json", held);
  expect(await done(reviewer, "get", at(held))).toEqual(held);
  expect(await done(reviewer, "get", held.bundle.materials[0].url)).toBe("hello");
  const judgment = { response: { verdict: "accept" } };
  expect((await send(reviewer, "post", `${at(held)}/respond`, judgment)).status).toBe(422);
  await done(reviewer, "post", `${at(held)}/respond`, { ...judgment, rationale_md: "Yes." });
  await done(reviewer, "post", `${at(await claim(second))}/release`);
  await done(reviewer, "post", `${at(await claim(second))}/decline`);
  expect(await done(reviewer, "get", "/api/me/review-assignments")).toMatchObject({
    assignments: [{ status: "declined" }, { status: "expired" }, { status: "completed" }],
  });
  const record = await done(submitter, "get", `/api/review-processes/${held.review_process_id}`);
  expectToFit("review-process.schema.json", record);

  const { program } = await newProgram(app);
  await done(operator, "get", `/api/programs/${program}/export?format=record`);

  const described = Object.values<any>(api.paths).flatMap((item) => Object.values<any>(item));
  expect(succeeded).toEqual(new Set(described.map(({ operationId }) => operationId)));
});

test("a protocol's faults point into the document, in its own names", async () => {
  const document = edit(single, { "/output": "nowhere" });
  expect(
    await send(app.operator, "post", "/api/review-protocols", { slug: "faulty", document }),
  ).toMatchObject({
    status: 422,
    body: { code: "INVALID_PROTOCOL", errors: [{ path: "/output", rule: expect.any(Number) }] },
  });
});

test("an operator's routes need a token with that scope, whatever the body", async () => {
  const publish = (actor: Actor) => send(actor, "post", "/api/review-protocols", "{");
  expect((await publish(app.anonymous)).status).toBe(401);
  expect((await publish(await newUser(app))).status).toBe(403);
});

test("a public campaign's record is open to all, and any other is not found", async () => {
  const statusOf = async (isPublic: boolean) => {
    const { id } = await (await newCampaign(app, { isPublic })).start();
    return (await send(app.anonymous, "get", `/api/review-processes/${id}`)).status;
  };
  expect([await statusOf(true), await statusOf(false)]).toEqual([200, 404]);
});

test.each([
  ["/api/review-seats?limit=0", 400, "/limit"],
  ["/api/review-seats?cursor=nonsense", 400, "/cursor"],
  ["/api/review-seats?campaign=a&campaign=b", 400, "/campaign"],
  ["/api/review-seats?campain=a", 400, ""],
  ["/api/review-protocols/none", 404, "/review_protocol_id"],
  ["/api/review-assignments/%00", 400, "/review_assignment_id"],
])("GET %s is a %i", async (address, status, path) => {
  expect(await send(app.operator, "get", address)).toMatchObject({
    status,
    body: { errors: [{ path }] },
  });
});

test.each([
  ["broken JSON", "{", 400, "not valid JSON"],
  ["an array", "[]", 400, "a JSON object"],
  ["deep nesting", `{"user_id":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, 400, "64 levels"],
  ["another campaign than the path's", { campaign: "other", user_id: "usr_1" }, 400, "differs"],
  ["too many bytes", "{}".padEnd(MAX_BODY_BYTES + 1), 413, "at most"],
])("a body with %s is refused", async (_, sent, status, words) => {
  expect(await send(app.operator, "post", "/api/campaigns/one/reviewers", sent)).toMatchObject({
    status,
    body: { detail: expect.stringContaining(words) },
  });
});
