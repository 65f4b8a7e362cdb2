import { once } from "node:events";
import { expect, test } from "vitest";
import { type Actor, deploy, useDeployment } from "../support/deployment.js";
import { codesOf, newUser, ok } from "../support/scenes.js";
import { listenOverMcp, openEventStream, openSocket } from "../support/wire.js";

const app = useDeployment({ instances: 2 });

test.each(["revoking a token", "disabling its user"])(
  "%s ends its use on every instance and connection",
  async (how) => {
    const user = await newUser(app);
    const bystander = await newUser(app);
    const spared = await openSocket(app.url(1), bystander.token);
    const endings = [];
    for (const instance of [0, 1]) {
      const there = app.on(instance, user);
      const { socket } = await openSocket(app.url(instance), user.token);
      const events = await openEventStream(there);
      expect(events.status).toBe(200);
      endings.push(
        once(socket, "close").then(([code]) => code),
        events.text().then((text) => /UNAUTHENTICATED/.exec(text)?.[0]),
      );
    }

    if (how === "disabling its user")
      await ok(app.operator.updateUser({ input: { userId: user.id, disabled: true } }));
    else await ok(app.operator.revokeToken({ tokenId: (await user.tokens()).nodes[0]!.id }));

    for (const instance of [0, 1]) {
      for (const path of ["/graphql?query={me{id}}", "/api/review-seats", "/mcp"])
        expect((await app.on(instance, user).fetch(path)).status).toBe(401);
      expect((await openSocket(app.url(instance), user.token)).first).toMatchObject({
        closed: 4403,
      });
    }
    expect(await Promise.all(endings)).toEqual([0, 1].flatMap(() => [4403, "UNAUTHENTICATED"]));
    expect(await spared.ask({ query: "{ me { id } }" })).toMatchObject({
      payload: { data: { me: { id: bystander.id } } },
    });
  },
);

test("MCP keeps no stream open that could outlive a token", async () => {
  const listening = await listenOverMcp(await newUser(app));
  expect(await listening.text()).toContain('"resultType":"complete"');
});

test("the last operator's user cannot be disabled, even by two at once", async () => {
  const own = await deploy({ instances: 2 });
  async function newOperator(instance: number) {
    const { id } = await newUser(own);
    const { secret } = await ok(
      own.operator.createToken({ input: { userId: id, scopes: ["OPERATE"] } }),
    );
    return own.actor(secret, id, "", instance);
  }
  const operators = [await newOperator(0), await newOperator(1)];
  const firstParty = await own.operator.tokens({ userId: (await own.operator.me())!.id });
  await ok(own.operator.revokeToken({ tokenId: firstParty.nodes[0]!.id }));

  const leave = (one: Actor) =>
    codesOf(one.updateUser({ input: { userId: one.id, disabled: true } }));
  const refusals = await Promise.all(operators.map(leave));
  expect(refusals.flat()).toEqual(["INVALID_INPUT"]);
  const last = operators[refusals.findIndex((codes) => codes.length > 0)]!;
  expect(await last.updateUser({ input: { userId: last.id, disabled: true } })).toMatchObject({
    userErrors: [{ path: "/disabled", message: expect.stringContaining("last operator token") }],
  });
});
