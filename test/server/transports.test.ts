/** What holds on HTTP holds on a WebSocket. */
import { once } from "node:events";
import { Server } from "node:http";
import { getIntrospectionQuery } from "graphql";
import { auditServer } from "graphql-http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import WebSocket from "ws";
import { MAX_BODY_BYTES, MAX_OPERATIONS_A_SOCKET } from "../../src/server/limits.js";
import { deploy, type Deployment, OPERATOR_TOKEN, useDeployment } from "../support/deployment.js";
import { ACCEPT, claim, newCampaign, newUser, ok } from "../support/scenes.js";
import { connect } from "../support/stream.js";

const app = useDeployment();

function socketOf(token: string | undefined, deployment = app) {
  const client = connect(deployment.url(), token);
  onTestFinished(() => Promise.resolve(client.dispose()).catch(() => {}));
  return (query: string, variables?: Record<string, unknown>): Promise<any> =>
    client
      .iterate({ query, variables })
      .next()
      .then(
        ({ value }) => value,
        (errors: unknown) => (Array.isArray(errors) ? { errors } : Promise.reject(errors)),
      );
}

const repeat = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index)).join(" ");
const gist = ({ data, errors }: any) => ({
  data,
  errors: errors.map(({ message, extensions }: any) => [message, extensions?.code]),
});

const PAGES = "{ problems(first: $n) { nodes { revisions(first: $n) { nodes { id } } } } }";

test.each<[string, string, RegExp, Record<string, unknown>?]>([
  ["bad syntax", "{ me {", /Syntax Error/],
  ["an unknown field", "{ me { password } }", /Cannot query field/],
  ["a fragment cycle", "{ me { ...A } } fragment A on User { ...A }", /within itself|depth/],
  [
    "two subscriptions in one",
    "subscription { holdExpired { cursor } seatEvents { cursor } }",
    /only one top level/,
  ],
  [
    "a wrong variable",
    "query ($n: Int) { openSeats(first: $n) { emptyReason } }",
    /invalid value/,
    { n: "x" },
  ],
  ["too many tokens", `{ me { ${repeat(5000, () => "id")} } }`, /Token limit/],
  ["too many aliases", `{ ${repeat(101, (n) => `a${n}: eventCursor`)} }`, /Aliases limit/],
  [
    "too many aliases through a fragment",
    `{ ${repeat(11, (n) => `a${n}: me { ...F }`)} } fragment F on User { ${repeat(11, (n) => `a${n}: id`)} }`,
    /Aliases limit/,
  ],
  [
    "too much depth",
    `{ __type(name: "User") { ${repeat(16, () => "ofType {")} name ${"}".repeat(17)} }`,
    /depth limit/,
  ],
  [
    "circular introspection",
    `{ __schema { types { ${repeat(4, () => "fields { type {")} name ${"}".repeat(10)} }`,
    /introspection depth/,
  ],
  [
    "a deep literal",
    `{ checkProtocol(document: ${"[".repeat(2400)}${"]".repeat(2400)}) { valid } }`,
    /nested/,
  ],
  [
    "fragments that double",
    `{ me { ...F0 } } ${repeat(30, (n) => `fragment F${n} on User { ...F${n + 1} ...F${n + 1} }`)} fragment F30 on User { id }`,
    /fragment reuse/,
  ],
  ["too much cost", `query ($n: Int) ${PAGES}`, /could return/, { n: 1000 }],
  ["too much cost by default", `query ($n: Int = 1000) ${PAGES}`, /could return/],
  ["too large a page", "{ openSeats(first: 1001) { emptyReason } }", /0 to 1000/],
  ["a missing scope", "{ users { nodes { id } } }", /operate scope/],
])("%s is refused alike", async (_, query, message, variables) => {
  const user = await newUser(app);
  const overHttp = await user.graphql(query, variables);
  expect(overHttp.errors[0].message).toMatch(message);
  expect(overHttp.errors[0].extensions.code).toMatch(/^[A-Z_]+$/);
  // A document that has been run before takes a shorter way.
  expect(await user.graphql(query, variables)).toEqual(overHttp);
  expect(gist(await socketOf(user.token)(query, variables))).toEqual(gist(overHttp));
});

test("a mutation that has been run before still needs a POST and a good token", async () => {
  const user = await newUser(app);
  const query = "mutation { claimNextSeat { userErrors { code } } }";
  const post = (actor = user) =>
    actor.fetch("/graphql", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query }),
    });
  expect([(await post()).status, (await post()).status]).toEqual([200, 200]);
  expect((await user.fetch(`/graphql?${new URLSearchParams({ query })}`)).status).toBe(405);
  expect((await post(app.actor("emp_unknown"))).status).toBe(401);
});

test("a stop cuts a subscription, whatever it accepts, and does not wait it out", async () => {
  const own = await deploy();
  const reply = await own.operator.fetch("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", accept: "*/*" },
    body: JSON.stringify({ query: "subscription { holdExpired { cursor } }" }),
  });
  const reading = reply.text().catch(() => "cut");
  const gaveUp = vi.spyOn(Server.prototype, "closeAllConnections");
  onTestFinished(() => gaveUp.mockRestore());
  await own.stop();
  expect(await reading).toBe("cut");
  expect(gaveUp).not.toHaveBeenCalled();
});

test("the introspection query is within the limits, signed in or not", async () => {
  const query = getIntrospectionQuery();
  const overHttp = await app.anonymous.graphql(query);
  expect(overHttp.data.__schema.queryType.name).toBe("Query");
  expect(await socketOf(undefined)(query)).toEqual(overHttp);
});

test("an internal error is masked alike, with a reference that the log has", async () => {
  const own: Deployment = await deploy();
  await own.inspect(({ pool }) => pool.query(`ALTER TABLE "Organization" RENAME TO "Elsewhere"`));
  const query = "{ organizations { nodes { id } } }";
  for (const reply of [
    await own.operator.graphql(query),
    await own.operator.graphql(query),
    await socketOf(OPERATOR_TOKEN, own)(query),
  ]) {
    const [{ message, extensions }] = reply.errors;
    expect(extensions).toEqual({ code: "INTERNAL_SERVER_ERROR" });
    const [, reference] = /^Unexpected error\. The server's log has it as (\S+)\.$/.exec(message)!;
    expect(own.logs.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ level: "error", reference }),
    );
  }
});

test("a bad token is refused, never taken as anonymous", async () => {
  const response = await app.actor("unknown").fetch("/graphql?query={me{id}}");
  expect(response.status).toBe(401);
  await expect(socketOf("unknown")("{ me { id } }")).rejects.toMatchObject({ code: 4403 });
});

async function rawSocket(token: string | undefined) {
  const socket = new WebSocket(
    `${app.url().replace("http", "ws")}/graphql`,
    "graphql-transport-ws",
  );
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  socket.send(
    JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${token}` } }),
  );
  await once(socket, "message");
  return socket;
}

test.each(["revoking its token", "disabling its user"])("%s closes an idle socket", async (how) => {
  const user = await newUser(app);
  const closed = once(await rawSocket(user.token), "close");
  if (how === "disabling its user")
    await ok(app.operator.updateUser({ input: { userId: user.id, disabled: true } }));
  else await ok(user.revokeToken({ tokenId: (await user.tokens()).nodes[0]!.id }));
  expect((await closed)[0]).toBe(4403);
});

test("a socket runs a limited number of operations", async () => {
  const socket = await rawSocket(OPERATOR_TOKEN);
  const payload = { query: "subscription { holdExpired { cursor } }" };
  for (let id = 0; id <= MAX_OPERATIONS_A_SOCKET; id++)
    socket.send(JSON.stringify({ type: "subscribe", id: String(id), payload }));
  expect(JSON.parse(String((await once(socket, "message"))[0]))).toMatchObject({
    id: String(MAX_OPERATIONS_A_SOCKET),
    payload: [{ extensions: { code: "LIMIT_EXCEEDED" } }],
  });
});

describe("a body over the limit", () => {
  const body = JSON.stringify({
    query: "{ eventCursor }",
    variables: { a: "x".repeat(MAX_BODY_BYTES) },
  });

  test.each(["declared", "chunked"])("gets 413 when it is %s", async (how) => {
    const sent = { body: how === "declared" ? body : new Blob([body]).stream(), duplex: "half" };
    const response = await app.operator.fetch("/graphql", {
      method: "POST",
      headers: { "content-type": "application/json" },
      ...sent,
    });
    expect([response.status, await response.json()]).toMatchObject([
      413,
      { errors: [{ extensions: { code: "LIMIT_EXCEEDED" } }] },
    ]);
  });

  test("closes a socket", async () => {
    const socket = await rawSocket(OPERATOR_TOKEN);
    socket.send(body);
    expect((await once(socket, "close"))[0]).toBe(1009);
  });
});

test("the server passes the GraphQL over HTTP audit", async () => {
  const results = await auditServer({ url: `${app.url()}/graphql` });
  expect(results.length).toBeGreaterThan(50);
  expect(results.filter(({ status }) => status !== "ok").map(({ name }) => name)).toEqual([]);
});

test("GraphiQL's page loads nothing from elsewhere", async () => {
  const page = await (
    await app.anonymous.fetch("/graphql", { headers: { accept: "text/html" } })
  ).text();
  const markup = page.replaceAll(/(<script[^>]*>).*?<\/script>/gs, "$1");
  expect(page.length - markup.length).toBeGreaterThan(1_000_000);
  expect(markup.match(/(\b(src|href)=|url\(|@import )["']?(https?:)?\/\/[^\s"')]*/g)).toBeNull();
  expect(page.match(/https:\/\/(unpkg\.com|esm\.sh|cdn\.jsdelivr\.net)[^\s"'`]*/g)).toBeNull();
});

test("health routes answer, and an unknown route is a problem", async () => {
  const statuses = ["/healthz", "/readyz", "/api/nothing"].map(
    async (path) => (await app.anonymous.fetch(path)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 404]);
});

test("logs are JSON, without secrets or users' text", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const { id } = await start({ title: "PRIVATE", notes: "PRIVATE" });
  const { id: assignmentId } = await claim(reviewer, id);
  await reviewer.respondToAssignment({ input: { assignmentId, response: { verdict: "PRIVATE" } } });
  await reviewer.respondToAssignment({
    input: { assignmentId, ...ACCEPT, rationaleMd: "PRIVATE" },
  });
  for (const path of ["/graphql?query={PRIVATE}", "/api/materials/PRIVATE", "/PRIVATE"])
    await (await reviewer.fetch(path)).text();
  await app.restart();

  expect(app.logs.map((line) => JSON.parse(line).msg)).toEqual(
    expect.arrayContaining(["started", "request", "stopped"]),
  );
  expect(app.logs.join("")).toContain('"route":"/api/materials/:id"');
  const secrets = ["PRIVATE", OPERATOR_TOKEN, reviewer.token!, reviewer.handle];
  expect(app.logs.filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
});
