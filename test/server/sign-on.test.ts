import { createClient as createSocket } from "graphql-ws";
import { generateKeyPair, UnsecuredJWT } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import WebSocket from "ws";
import { createClient, SeatEventsDocument } from "../../src/client/index.js";
import { readSettings } from "../../src/server/settings.js";
import { DAY, HOUR } from "../support/clock.js";
import { Deployment } from "../support/deployment.js";
import { AUDIENCE, startIssuer } from "../support/issuer.js";
import { newCampaign, ok, review, unique } from "../support/scenes.js";
import { connect } from "../support/stream.js";

const PAGE = "https://app.example";
const app = new Deployment();
const issuer = await startIssuer(app.clock);
app.env = { ...issuer.env, EMPANEL_OIDC_CLIENT_ID: "console", EMPANEL_CORS_ORIGINS: PAGE };
beforeAll(() => app.start());
afterAll(() => app.destroy().then(issuer.close));

const REFUSED = { code: "UNAUTHENTICATED" };
const seconds = (ms = 0) => (app.clock.now() + ms) / 1000;
const setEmail = (userId: string, email: string | null) =>
  ok(app.operator.updateUser({ input: { userId, email } }));

/** A reviewer whose token is a JWT. */
async function signedOn(claims = {}) {
  const {
    reviewers: [{ id }],
    start,
  } = await newCampaign(app);
  const email = `${unique("kiosk")}@example.com`;
  await setEmail(id, email);
  return { email, start, reviewer: app.actor(await issuer.sign({ email, ...claims }), id) };
}

test("anyone can ask how to sign in, and the issuer is asked once, when it is needed", async () => {
  expect(await app.anonymous.signInOptions()).toEqual({
    issuer: issuer.url,
    audience: AUDIENCE,
    clientId: "console",
  });
  const { reviewer, start } = await signedOn();
  expect(issuer.requests).toEqual([]);

  await Promise.all([reviewer.me(), reviewer.me(), reviewer.upload("over REST")]);
  expect(await review(reviewer, (await start()).id)).toMatchObject({
    status: "COMPLETED",
    reviewer: { id: reviewer.id },
  });

  expect(issuer.requests).toEqual(["/.well-known/openid-configuration", "/keys"]);
});

test("a JWT never operates, even the operator's own", async () => {
  await setEmail((await app.operator.me())!.id, "operator@example.com");
  const operator = app.actor(
    await issuer.sign({ email: "Operator@Example.com", scope: "operate" }),
  );

  expect(await operator.me()).toMatchObject({ handle: "operator" });
  await expect(operator.createUser({ input: { handle: "new" } })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
});

test("a JWT is refused, with the reason, unless everything about it holds", async () => {
  const { email } = await signedOn();
  const sign = (claims: object) => issuer.sign({ email, ...claims });
  const { privateKey: otherKey } = await generateKeyPair("ES256");
  const claims = {
    email,
    email_verified: true,
    iss: issuer.url,
    aud: AUDIENCE,
    exp: seconds(HOUR),
  };
  const cases = [
    [sign({ iss: "https://other.example" }), "iss claim"],
    [sign({ aud: "other" }), "aud claim"],
    [sign({ aud: undefined }), "aud claim"],
    [sign({ exp: undefined }), "exp claim"],
    [sign({ exp: seconds() }), "has expired"],
    [sign({ exp: seconds(-HOUR) }), "has expired"],
    [sign({ nbf: seconds(HOUR) }), "nbf claim"],
    [sign({ email_verified: false }), "email_verified"],
    [sign({ email_verified: "true" }), "email_verified"],
    [sign({ email: undefined }), "needs the claims email"],
    [sign({ email: `${email}\0` }), "needs the claims email"],
    [sign({ email: "nobody@example.com" }), "No enabled user"],
    [sign({ email: email.replace("k", "\u212a") }), "No enabled user"],
    [issuer.sign({ email }, otherKey), "not signed"],
    [issuer.sign({ email }, otherKey, { kid: "other" }), "not signed"],
    [issuer.sign({ email }, new Uint8Array(32), { alg: "HS256" }), "not signed"],
    [new UnsecuredJWT(claims).encode(), "not signed"],
    ["eyJ.broken.jwt", "not signed"],
  ] as const;

  for (const [jwt, reason] of cases) {
    await expect(app.actor(await jwt).me()).rejects.toMatchObject({
      ...REFUSED,
      message: expect.stringContaining(reason),
    });
  }
  expect(app.logs.join()).not.toContain(email);
});

type Ending = (user: { id: string; email: string }) => unknown;

test.each<[string, Ending]>([
  ["the JWT expires", () => app.clock.advance(HOUR)],
  [
    "the user is disabled",
    ({ id }) => ok(app.operator.updateUser({ input: { userId: id, disabled: true } })),
  ],
  ["the user loses the email", ({ id }) => setEmail(id, null)],
])("streams and idle sockets end when %s", async (_, end) => {
  const { reviewer, email, start } = await signedOn();
  const stream = await reviewer.subscribe(SeatEventsDocument, {}, "sse");
  await start();
  await stream.next();
  const socket = (await openSocket(reviewer.token!)).closed;
  await ok(reviewer.claimNextSeat());
  await stream.next();

  await end({ id: reviewer.id, email });

  await expect(stream.next()).rejects.toMatchObject(REFUSED);
  expect(await socket).toMatchObject({ code: 4403 });
  await expect(reviewer.claimNextSeat()).rejects.toMatchObject(REFUSED);
  await expect(reviewer.me()).rejects.toMatchObject(REFUSED);
});

function openSocket(token: string) {
  return new Promise<{ closed: Promise<unknown> }>((resolve) => {
    const closed: Promise<unknown> = new Promise((onClosed) =>
      createSocket({
        url: `${app.url().replace("http", "ws")}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: { authorization: `Bearer ${token}` },
        lazy: false,
        retryAttempts: 0,
        onNonLazyError: onClosed,
        on: { connected: () => resolve({ closed }) },
      }),
    );
  });
}

test("a JWT that lasts for months keeps its stream until then", async () => {
  const { reviewer, start } = await signedOn({ exp: seconds(60 * DAY) });
  const stream = await reviewer.subscribe(SeatEventsDocument, {}, "sse");
  await start();
  await stream.next();

  app.clock.advance(2 * DAY);
  const { id } = await start();
  await stream.until(({ seat }) => seat?.processId === id);
  app.clock.advance(58 * DAY);

  await expect(stream.until(() => false)).rejects.toMatchObject(REFUSED);
});

test("the client carries a subscription over to a renewed JWT", async () => {
  const { email, start } = await signedOn();
  const client = createClient({ url: app.url(), token: () => issuer.sign({ email }) });
  const events = client.seatEvents({ after: await client.eventCursor() });
  await start();
  await events.next();

  app.clock.advance(HOUR);
  const { id } = await start();

  expect((await events.next()).value).toMatchObject({ seat: { processId: id } });
  await events.return();
});

test.each(["/.well-known/openid-configuration", "/keys"])(
  "while %s is down, sign-on is unavailable and tokens work",
  async (path) => {
    await app.restart();
    const { reviewer } = await signedOn();
    issuer.failing = [path];

    await expect(reviewer.me()).rejects.toMatchObject({ code: "UNAVAILABLE" });
    expect((await reviewer.fetch("/api/materials/any")).status).toBe(503);
    const overSocket = connect(app.url(), reviewer.token).iterate({ query: "{ eventCursor }" });
    await expect(overSocket.next()).rejects.toMatchObject({ code: 1013 });
    expect(await app.operator.me()).toMatchObject({ handle: "operator" });

    issuer.failing = [];
    expect(await reviewer.me()).toMatchObject({ id: reviewer.id });
  },
);

test("a discovery document that names another issuer is not trusted", async () => {
  await app.restart();
  const { reviewer } = await signedOn();
  issuer.discovery.issuer = `${issuer.url}/other`;

  await expect(reviewer.me()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(app.logs.join()).toContain(`Discovery names the issuer ${issuer.url}/other`);
  issuer.discovery.issuer = issuer.url;
});

test.each([
  [{ EMPANEL_OIDC_ISSUER: "https://id.example" }, "needs both"],
  [{ EMPANEL_OIDC_CLIENT_ID: "console" }, "needs both"],
  [
    { EMPANEL_OIDC_ISSUER: "http://id.example", EMPANEL_OIDC_AUDIENCE: "a" },
    "must be an HTTPS URL",
  ],
  [{ EMPANEL_CORS_ORIGINS: "*" }, "must be origins"],
  [{ EMPANEL_CORS_ORIGINS: `${PAGE}/path` }, "must be origins"],
])("%o does not start", (env, message) => {
  expect(() => readSettings(env)).toThrow(message);
});

const ROUTES = ["/graphql", "/api/uploads", "/mcp", "/healthz", "/nowhere"];

/** The headers of a browser's preflight to each route, and of the request that follows. */
const crossOrigin = (origin: string) =>
  Promise.all(
    ROUTES.flatMap((route) =>
      ["OPTIONS", "POST"].map(async (method) => {
        const headers = {
          origin,
          "access-control-request-method": "POST",
          "access-control-request-headers": "authorization",
        };
        return Object.fromEntries((await app.anonymous.fetch(route, { method, headers })).headers);
      }),
    ),
  );

test("pages on a listed origin, and no other, can call every route", async () => {
  const allowed = await crossOrigin(PAGE);

  expect(allowed[0]).toMatchObject({ "access-control-allow-headers": "authorization" });
  for (const headers of allowed) {
    expect(headers).toMatchObject({
      "access-control-allow-origin": PAGE,
      "access-control-expose-headers": expect.stringContaining("Empanel-Cursor"),
      vary: expect.stringContaining("Origin"),
    });
  }
  for (const headers of await crossOrigin(`${PAGE}.other`))
    expect(headers).not.toHaveProperty("access-control-allow-origin");
});

test("by default there is no single sign-on and no CORS", async () => {
  const { reviewer } = await signedOn();
  app.env = {};
  await app.restart();

  expect(await app.anonymous.signInOptions()).toBeNull();
  await expect(reviewer.me()).rejects.toMatchObject(REFUSED);
  for (const headers of await crossOrigin(PAGE))
    expect(headers).not.toHaveProperty("access-control-allow-origin");
});
