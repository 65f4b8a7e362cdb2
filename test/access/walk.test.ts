/** Every root field, route and tool, tried by every role with every scope, against its rule. */
import Router from "find-my-way";
import { getNamedType, type GraphQLField, isObjectType } from "graphql";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { schema } from "../../src/resolvers/index.js";
import { CONSOLE_PATHS } from "../../src/server/console.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { connectMcp } from "../support/mcp.js";
import { ALLOW_LOOPBACK } from "../support/receiver.js";
import { ok } from "../support/scenes.js";
import { connect } from "../support/stream.js";
import { documentFor } from "./documents.js";
import {
  material,
  MUTATIONS,
  QUERIES,
  read,
  type Role,
  ROUTES,
  type Rule,
  type Scope,
  SUBSCRIPTIONS,
  TOOLS,
} from "./rules.js";
import { newWorld, type World } from "./world.js";

const registering = vi.spyOn(Router.prototype, "on");
const app = useDeployment({ env: ALLOW_LOOPBACK });

interface Caller {
  name: string;
  role?: Role;
  scope?: Scope;
  actor: Actor;
  tokenId?: string;
}

let world: World;
let served: string[];
const callers: Caller[] = [{ name: "anonymous", actor: app.anonymous }];

beforeAll(async () => {
  served = registering.mock.calls.flatMap(([methods, path]: any) =>
    path === "/graphql"
      ? path
      : [methods]
          .flat()
          .filter((method) => method !== "HEAD")
          .map((method) => `${method} ${path}`),
  );
  world = await newWorld(app);
  for (const [role, { id: userId }] of Object.entries(world.people)) {
    for (const scope of ["READ", "CONTRIBUTE", "OPERATE"] as const) {
      const { secret, token } = await ok(
        app.operator.createToken({ input: { userId, scopes: [scope] } }),
      );
      const actor = app.actor(secret, userId);
      callers.push({
        name: `${role} with ${scope}`,
        role: role as Role,
        scope,
        actor,
        tokenId: token.id,
      });
    }
  }
});

const SERVED = "served";
const WITHHELD = "withheld";
const WITHHOLDING = [
  "FORBIDDEN",
  "NOT_FOUND",
  "NOT_ELIGIBLE",
  "CONFLICT_OF_INTEREST",
  "NO_SEAT_OPEN",
];

/** A missing token or scope has one exact code. A missing role may be answered with nothing. */
function expected({ scopes, roles }: Rule, { role, scope }: Caller): string {
  if (scopes.length > 0 && !scope) return "UNAUTHENTICATED";
  if (scopes.length > 0 && !scopes.includes("READ") && !scopes.includes(scope!)) return "FORBIDDEN";
  const isOperator = scope === "OPERATE" && roles.includes("operator");
  return roles.length === 0 || roles.includes(role!) || isOperator ? SERVED : WITHHELD;
}

type Try = (caller: Caller, args: any) => Promise<string>;

/** Those who must be refused go first, and on a real target, which the first to be let in then uses. */
async function breachesOf(
  rule: Rule,
  argsOf: ((world: World) => unknown) | undefined,
  attempt: Try,
) {
  const breaches: string[] = [];
  async function tryAs(caller: Caller, args: unknown) {
    const [want, got] = [expected(rule, caller), await attempt(caller, args ?? {})];
    const isKept = got === want || (want === WITHHELD && WITHHOLDING.includes(got));
    if (!isKept) breaches.push(`${caller.name}: ${got}, not ${want}`);
  }
  const admitted = callers.filter((caller) => expected(rule, caller) === SERVED);
  let args = await argsOf?.(world);
  await Promise.all(
    callers.filter((one) => !admitted.includes(one)).map((one) => tryAs(one, args)),
  );
  for (const caller of admitted) {
    await tryAs(caller, args ?? (await argsOf?.(world)));
    args = undefined;
  }
  return breaches;
}

const sorted = (names: Iterable<string>) => [...new Set(names)].toSorted();
const isEmpty = (list: unknown) => Array.isArray(list) && list.length === 0;

function selectionOf(field: GraphQLField<any, any>): string {
  const type = getNamedType(field.type);
  if (!isObjectType(type)) return "";
  const { nodes, userErrors } = type.getFields();
  return `{ ${nodes ? "nodes { __typename }" : userErrors ? "userErrors { code }" : "__typename"} }`;
}

async function overHttp(kind: string, field: GraphQLField<any, any>, actor: Actor, args: object) {
  const { data, errors } = await actor.graphql(documentFor(kind, field, selectionOf(field)), args);
  if (errors) return errors[0].extensions?.code ?? errors[0].message;
  // It is null for everyone when there is no single sign-on.
  if (field.name === "signInOptions") return SERVED;
  const [result] = [data.it].flat();
  if (data.it === null || isEmpty(result?.nodes)) return WITHHELD;
  return result?.userErrors?.[0]?.code ?? SERVED;
}

const queries = schema.getQueryType()!.getFields();
const mutations = schema.getMutationType()!.getFields();
const subscriptions = schema.getSubscriptionType()!.getFields();

describe("queries", () => {
  test("each has a rule", () =>
    expect(sorted(Object.keys(queries))).toEqual(sorted(Object.keys(QUERIES))));

  test.each(Object.entries(QUERIES))("%s", async (name, [rule, argsOf]) =>
    expect(
      await breachesOf(rule, argsOf, ({ actor }, args) =>
        overHttp("query", queries[name]!, actor, args),
      ),
    ).toEqual([]),
  );
});

describe("subscriptions", () => {
  test("each has a rule", () =>
    expect(sorted(Object.keys(subscriptions))).toEqual(sorted(Object.keys(SUBSCRIPTIONS))));

  describe.each(["ws", "sse"] as const)("over %s", (transport) => {
    test.each(Object.entries(SUBSCRIPTIONS))("%s", async (name, [rule, argsOf]) =>
      expect(
        await breachesOf(rule, argsOf, async ({ actor }, args) => {
          const connection = connect(app.url(), actor.token, transport);
          onTestFinished(() => Promise.resolve(connection.dispose()).catch(() => {}));
          const query = documentFor("subscription", subscriptions[name]!, "{ cursor }");
          const [{ message, extensions }] = await connection
            .iterate({ query, variables: { ...args, after: "none" } })
            .next()
            .then(
              ({ value }) => value.errors,
              (errors: unknown) => errors,
            );
          return message === "That is not an event cursor." ? SERVED : extensions.code;
        }),
      ).toEqual([]),
    );
  });
});

const outcomeOf = (result: any) =>
  isEmpty(result?.seats ?? result?.assignments) && "next_cursor" in result ? WITHHELD : SERVED;

describe("routes", () => {
  test("each has a rule", () => {
    // The console's files are public, and hold no data.
    const pages = CONSOLE_PATHS.map((path) => `GET ${path}`);
    expect(sorted(served)).toEqual(sorted(["/graphql", ...pages, ...Object.keys(ROUTES)]));
  });

  test.each(Object.entries(ROUTES))("%s", async (route, [rule, argsOf]) =>
    expect(
      await breachesOf(rule, argsOf, async ({ actor }, args) => {
        const [method, pattern] = route.split(" ");
        const fields = Object.entries<string>(args).filter(
          ([name]) => !pattern!.includes(`:${name}`),
        );
        const path = pattern!.replaceAll(/:(\w+)/g, (_, name) => args[name]);
        const headers = {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        };
        const response = await (method === "POST"
          ? actor.fetch(path, { method, headers, body: JSON.stringify(Object.fromEntries(fields)) })
          : actor.fetch(`${path}?${new URLSearchParams(fields).toString()}`, { method, headers }));
        const text = await response.text();
        const body =
          /^application\/(problem\+)?json$/.test(response.headers.get("content-type") ?? "") &&
          JSON.parse(text);
        // MCP has no sessions to read or end, and says so only to those whom it lets in.
        const isSessionless =
          path === "/mcp" &&
          method !== "POST" &&
          (response.status === 405 || body.code === "INVALID_INPUT");
        return response.ok || isSessionless ? outcomeOf(body) : body.code;
      }),
    ).toEqual([]),
  );
});

describe("MCP", () => {
  /** MCP serves nobody without a token. */
  const signedIn = (rule: Rule): Rule => (rule.scopes.length > 0 ? rule : read(...rule.roles));

  async function send(actor: Actor, method: string, params: object) {
    const response = await actor.fetch("/mcp", {
      method: "POST",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
    return JSON.parse(/\{.*\}/.exec(await response.text())![0]);
  }

  test("each tool has a rule", async () => {
    const { tools } = await connectMcp(app, app.operator.token, "2026-07-28");
    expect(sorted(tools.map(({ name }) => name))).toEqual(sorted(Object.keys(TOOLS)));
  });

  test.each(Object.entries(TOOLS))("%s", async (name, [rule, argsOf]) =>
    expect(
      await breachesOf(signedIn(rule), argsOf, async ({ actor }, args) => {
        const { code, result } = await send(actor, "tools/call", { name, arguments: args });
        if (code) return code;
        return result.isError
          ? JSON.parse(result.content[0].text).code
          : outcomeOf(result.structuredContent);
      }),
    ).toEqual([]),
  );

  test("a material as a resource", async () => {
    const uri = world.materialUri;
    expect(
      await breachesOf(material[0], undefined, async ({ actor }) => {
        const { code, result, error } = await send(actor, "resources/read", { uri });
        return code ?? (result ? SERVED : error.data?.uri ? WITHHELD : error.data?.code);
      }),
    ).toEqual([]);
  });
});

describe("mutations", () => {
  const REVIEWING = ["claimSeat", "claimNextSeat", "respondToAssignment", "declineAssignment"];

  test("each has a rule", () =>
    expect(sorted(Object.keys(mutations))).toEqual(sorted(Object.keys(MUTATIONS))));

  test.each(Object.entries(MUTATIONS))(
    "%s, which is logged for operators alone",
    async (name, [rule, argsOf]) => {
      const logged = async () => {
        const { nodes } = await app.operator.operatorActions({ action: name, first: 1000 });
        return nodes.filter(({ user }) => user.handle !== "operator");
      };
      const earlier = (await logged()).length;
      expect(
        await breachesOf(rule, argsOf, ({ actor }, args) =>
          overHttp("mutation", mutations[name]!, actor, args),
        ),
      ).toEqual([]);

      const operators = REVIEWING.includes(name)
        ? []
        : callers.filter(({ scope }) => scope === "OPERATE");
      const entries = (await logged()).reverse().slice(earlier);
      expect(entries).toMatchObject(
        operators.map(({ actor, tokenId }) => ({
          user: { id: actor.id },
          tokenId,
          result: "DONE",
          ids: expect.arrayContaining([expect.any(String)]),
        })),
      );
    },
  );
});
