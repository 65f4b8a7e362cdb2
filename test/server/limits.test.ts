/** Each limit, on each surface that it applies to: served at the limit, and refused past it. */
import { describe, expect, test } from "vitest";
import {
  MAX_BODY_BYTES,
  MAX_JSON_VALUES,
  MAX_OPENING_BYTES,
  MAX_QUERY_CHARACTERS,
} from "../../src/server/limits.js";
import { MAX_PENDING_UPLOADS } from "../../src/services/files.js";
import { MAX_FAILED_SIGN_INS } from "../../src/services/quotas.js";
import { MINUTE } from "../support/clock.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { newCampaign, newUser, ok, unique } from "../support/scenes.js";
import { openEventStream, openSocket } from "../support/wire.js";

const app = useDeployment({
  env: { EMPANEL_MAX_USER_STREAMS: "3", EMPANEL_MAX_ANONYMOUS_STREAMS: "2" },
});

const SURFACES = ["HTTP", "WebSocket", "REST", "MCP"] as const;
type Surface = (typeof SURFACES)[number];

const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

async function post(actor: Actor, path: string, body: string, accept = HEADERS.accept) {
  const response = await actor.fetch(path, {
    method: "POST",
    headers: { ...HEADERS, accept },
    body,
  });
  return `${response.status} ${await response.text()}`;
}

/** All that the caller is told, as text. */
async function graphql(surface: Surface, actor: Actor, body: string): Promise<string> {
  if (surface === "HTTP") return post(actor, "/graphql", body, "application/json");
  const { socket, first, ask } = await openSocket(app.url(), actor.token);
  const answer = first.closed ? first : await ask(body);
  socket.terminate();
  return JSON.stringify(answer);
}

const callTool = (actor: Actor, name: string, args: string) =>
  post(
    actor,
    "/mcp",
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`,
  );

/** Responds to an assignment that does not exist, so an input within the limits is NOT_FOUND. */
function respond(surface: Surface, actor: Actor, response: string): Promise<string> {
  if (surface === "REST")
    return post(actor, "/api/review-assignments/none/respond", `{"response":${response}}`);
  if (surface === "MCP")
    return callTool(
      actor,
      "submit_review_response",
      `{"review_assignment_id":"none","response":${response}}`,
    );
  const query =
    "mutation ($input: RespondInput!) { respondToAssignment(input: $input) { userErrors { code message } } }";
  return graphql(
    surface,
    actor,
    `{"query":"${query}","variables":{"input":{"assignmentId":"none","response":${response}}}}`,
  );
}

async function listSeats(surface: Surface, actor: Actor, limit: number): Promise<string> {
  if (surface === "REST") return (await actor.fetch(`/api/review-seats?limit=${limit}`)).text();
  if (surface === "MCP") return callTool(actor, "pick_review", `{"limit":${limit}}`);
  return graphql(
    surface,
    actor,
    JSON.stringify({ query: `{ openSeats(first: ${limit}) { emptyReason } }` }),
  );
}

const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
const zeros = (count: number) => `[${"0,".repeat(count - 1)}0]`;
const SERVED = /NOT_FOUND/;

describe.each(SURFACES)("%s", (surface) => {
  test.each<[string, () => string, RegExp]>([
    ["a body just within its size", () => "{}".padEnd(MAX_BODY_BYTES - 1000), SERVED],
    [
      "a body past its size",
      () => "{}".padEnd(MAX_BODY_BYTES),
      /^413 .*16777216 bytes|"closed":1009/,
    ],
    ["just too few values to refuse", () => zeros(MAX_JSON_VALUES - 100), /at most 256 KiB/],
    ["too many values", () => zeros(MAX_JSON_VALUES), /(^413 |"closed":1009).*500000 JSON values/],
    [
      "commas and quotes in a text",
      () => JSON.stringify('\\",'.repeat(MAX_JSON_VALUES)),
      /at most 256 KiB/,
    ],
    ["nesting within the limit", () => nested(63), SERVED],
    ["nesting past the limit", () => nested(64), /at most 64 levels/],
    ["nesting that would exhaust a stack", () => nested(400_000), /at most 64 levels/],
  ])("%s", async (_, response, answer) => {
    expect((await respond(surface, await newUser(app), response())).slice(0, 2000)).toMatch(answer);
  });

  test("the size of a page", async () => {
    expect(await listSeats(surface, await newUser(app), 1000)).toMatch(/none/i);
    expect(await listSeats(surface, await newUser(app), 1001)).toMatch(
      /^(?=.*INVALID_INPUT).*1000/s,
    );
  });
});

describe.each(["HTTP", "WebSocket"] as const)("GraphQL over %s", (surface) => {
  test("the length of a document", async () => {
    const send = async (length: number) =>
      graphql(surface, await newUser(app), JSON.stringify({ query: "{ now } #".padEnd(length) }));
    expect(await send(MAX_QUERY_CHARACTERS)).toMatch(/"now":/);
    expect(await send(MAX_QUERY_CHARACTERS + 1)).toMatch(
      /at most 262144 characters.*LIMIT_EXCEEDED/,
    );
  });

  test("a large variable that is used again, or has many faults", async () => {
    const user = await newUser(app);
    const send = (query: string, value: unknown) =>
      graphql(surface, user, JSON.stringify({ query, variables: { value } }));
    const check = "checkProtocol(document: $value) { valid }";
    const twice = `query ($value: JSON!) { one: ${check} other: ${check} }`;
    expect(await send(twice, "x".repeat(1_000_000))).toMatch(/"other":/);
    expect(await send(twice, "x".repeat(1_100_000))).toMatch(/used again can add at most/);

    const label =
      'mutation ($value: [GoldLabelInput!]!) { addGoldLabels(program: "p", labels: $value) { __typename } }';
    const answer = await send(
      label,
      Array.from({ length: 100_000 }, () => ({})),
    );
    expect(answer.match(/was not provided/g)).toHaveLength(1);
  });

  test("the size of a reply", async () => {
    const user = await newUser(app);
    const long = "x".repeat(256 * 1024);
    for (const title of ["One", "Two"])
      await ok(user.createSubject({ input: { title, notes: long } }));
    const aliases = Array.from({ length: 70 }, (_, index) => `a${index}: notes`).join(" ");
    const query = `{ subjects { nodes { ${aliases} } } }`;
    const pages = Array.from({ length: 70 }, (_, index) => `a${index}: subjects { nodes { id } }`);
    expect(
      await graphql(surface, user, JSON.stringify({ query: `{ ${pages.join(" ")} }` })),
    ).toMatch(/The pages of one request/);
    expect((await graphql(surface, user, JSON.stringify({ query }))).slice(0, 500)).toMatch(
      /a reply can have at most/,
    );
  });
});

test("large requests that arrive together all get their turn", async () => {
  const body = "{}".padEnd(MAX_BODY_BYTES - 1000);
  const sending = SURFACES.map(async (surface) => respond(surface, await newUser(app), body));
  expect(await Promise.all(sending)).toEqual(SURFACES.map(() => expect.stringMatching(SERVED)));
});

test("a page of large items ends early, and the next goes on from it", async () => {
  const user = await newUser(app);
  const long = "x".repeat(256 * 1024);
  const titles = Array.from({ length: 20 }, () => unique("subject"));
  for (const title of titles)
    await ok(user.createSubject({ input: { title, summary: long, notes: long } }));
  const first = await user.subjects({ first: 1000 });
  const second = await user.subjects({ first: 1000, after: first.pageInfo.endCursor });
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  expect([...first.nodes, ...second.nodes].map(({ title }) => title)).toEqual(titles.toReversed());
});

test("a flood of bad tokens is told to slow down on every surface, and locks out no good one", async () => {
  app.clock.advance(MINUTE);
  const [good, bad] = [await newUser(app), app.actor("unknown")];
  const answers = (actor: Actor) =>
    Promise.all(SURFACES.map((surface) => respond(surface, actor, "{}")));
  const all = (answer: RegExp) => SURFACES.map(() => expect.stringMatching(answer));
  for (let failed = SURFACES.length; failed < MAX_FAILED_SIGN_INS; failed++)
    await respond("REST", bad, "{}");

  expect(await answers(bad)).toEqual(all(/^401 |"closed":4403/));
  expect(await answers(bad)).toEqual(all(/(^429 |"closed":4429).*over 600 sign-ins/));
  expect(await answers(good)).toEqual(all(SERVED));
  expect((await app.anonymous.graphql("{ now }")).errors).toBeUndefined();
  app.clock.advance(MINUTE);
  expect(await answers(bad)).toEqual(all(/^401 |"closed":4403/));
});

describe("what stays open", () => {
  const told = async (opening: Promise<Response>) => (await opening).text();
  const EXPIRIES = { query: "subscription { holdExpired { cursor } }" };

  test("a user's sockets and streams count together, and closing one makes room", async () => {
    const user = await newUser(app);
    const { socket } = await openSocket(app.url(), user.token);
    const events = await openEventStream(user);
    await openEventStream(user);
    const refusal = /at most 3 sockets and event streams/;
    expect((await openSocket(app.url(), user.token)).first).toEqual({
      closed: 4429,
      reason: expect.stringMatching(refusal),
    });
    expect(await told(openEventStream(user))).toMatch(refusal);
    expect((await openSocket(app.url(), (await newUser(app)).token)).first.type).toBe(
      "connection_ack",
    );

    for (const close of [async () => socket.close(), () => events.body!.cancel()]) {
      await close();
      // The server hears of a closing on its own connection, which nothing orders with the next.
      while ((await openSocket(app.url(), user.token)).first.closed);
    }
    expect((await openSocket(app.url(), user.token)).first.closed).toBe(4429);
  });

  test("anonymous callers share one allowance", async () => {
    const open = async () => (await openSocket(app.url(), undefined)).first;
    expect([await open(), await open(), await open()]).toMatchObject([
      { type: "connection_ack" },
      { type: "connection_ack" },
      { closed: 4429, reason: expect.stringContaining("EMPANEL_MAX_ANONYMOUS_STREAMS") },
    ]);
  });

  test("a user's subscriptions count across sockets, and ending one makes room", async () => {
    const { reviewers, start } = await newCampaign(app);
    const { token } = reviewers[0];
    const after = await app.operator.eventCursor();
    await start();
    const replay = { query: `subscription { seatEvents(after: "${after}") { kind } }` };
    const opened = { payload: { data: { seatEvents: { kind: "OPENED" } } } };
    const [one, other] = [await openSocket(app.url(), token), await openSocket(app.url(), token)];
    for (const { ask } of [one, one, other]) expect(await ask(replay)).toMatchObject(opened);
    expect(await other.ask(replay)).toMatchObject({
      payload: { errors: [{ extensions: { code: "TOO_MANY_REQUESTS" } }] },
    });
    one.socket.send('{"type":"complete","id":"1"}');
    expect(await one.ask(replay)).toMatchObject(opened);
  });

  test("the request that opens it is small", async () => {
    const user = await newUser(app);
    const padding = { padding: "x".repeat(MAX_OPENING_BYTES) };
    const { ask } = await openSocket(app.url(), user.token);
    const answers = [
      JSON.stringify((await openSocket(app.url(), user.token, padding)).first),
      JSON.stringify(await ask({ ...EXPIRIES, variables: padding })),
      await told(openEventStream(user, EXPIRIES.query, padding)),
    ];
    expect(answers).toEqual(answers.map(() => expect.stringContaining("at most 32768 bytes")));
  });
});

test("a user's unused uploads are limited, even when they race, and using one makes room", async () => {
  const user = await newUser(app);
  await app.inspect(({ prisma }) =>
    prisma.upload.createMany({
      data: Array.from({ length: MAX_PENDING_UPLOADS - 1 }, (_, index) => ({
        contentId: `upl_${index}`,
        uploaderId: user.id,
        createdAt: new Date(app.clock.now()),
      })),
    }),
  );
  const upload = (actor = user) => actor.fetch("/api/uploads", { method: "POST", body: "Notes" });
  const racing = await Promise.all([upload(), upload(), upload()]);
  expect(racing.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([201, 429, 429]);
  expect((await upload(await newUser(app))).status).toBe(201);

  const { upload_id: uploadId }: any = await racing.find(({ ok }) => ok)!.json();
  const artifacts = [{ filename: "notes.txt", mediaType: "text/plain", uploadId }];
  await ok(user.createSubject({ input: { title: "A subject", artifacts } }));
  expect((await upload()).status).toBe(201);
});
