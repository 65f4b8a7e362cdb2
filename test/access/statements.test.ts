/** No query costs a statement for each item: every one is counted, with all its relations, at two sizes. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { getNamedType, type GraphQLField, isObjectType } from "graphql";
import pg from "pg";
import { beforeAll, expect, test, vi } from "vitest";
import { schema } from "../../src/resolvers/index.js";
import { useDeployment } from "../support/deployment.js";
import { ALLOW_LOOPBACK } from "../support/receiver.js";
import { documentFor } from "./documents.js";
import { QUERIES } from "./rules.js";
import { newWorld, type World } from "./world.js";

const ADDED = 10;

const app = useDeployment({ env: ALLOW_LOOPBACK });
const queries = Object.values(schema.getQueryType()!.getFields());

/** Every field. A relation is followed once, where it is first met, which keeps cycles out. */
function everything(field: GraphQLField<any, any>, followed = new Set<unknown>()): string {
  const type = getNamedType(field.type);
  if (!isObjectType(type)) return "";
  const fields = Object.values(type.getFields()).filter(
    (one) => one.name !== "edges" && !followed.has(one),
  );
  for (const one of fields) if (isObjectType(getNamedType(one.type))) followed.add(one);
  return `{ __typename ${fields.map((one) => `${one.name} ${everything(one, followed)}`).join(" ")} }`;
}

/**
 * Runs the server's statements one at a time, each once all that followed from the last is done.
 * Which loads share a batch would otherwise depend on which of two answers came first.
 */
function inLockstep() {
  const { query } = pg.Pool.prototype as any;
  let last: Promise<unknown> = Promise.resolve();
  return vi.spyOn(pg.Pool.prototype, "query").mockImplementation(function (this: any, ...args) {
    const result = last.then(() => query.apply(this, args));
    last = Promise.allSettled([result]).then(nextTurn).then(nextTurn);
    return result;
  } as any);
}

/** The fewer of two tries, since background work can add to one, as can a cold cache. */
async function counted(read: () => Promise<number | undefined>) {
  const lockstep = inLockstep();
  const spy = vi.spyOn(pg.Client.prototype, "query");
  const items = await read();
  const first = spy.mock.calls.length;
  await read();
  const statements = Math.min(first, spy.mock.calls.length - first);
  spy.mockRestore();
  lockstep.mockRestore();
  return { items, statements };
}

// An operator's token sees the most, and one that can take seats is also checked for blinding.
const READS: [name: string, read: (world: World) => Promise<number | undefined>][] = [
  ...queries.map((field): (typeof READS)[number] => [
    field.name,
    async (world) => {
      const args = await QUERIES[field.name]![1]?.(world);
      const variables = { ...args, first: 100, userId: undefined };
      const { data, errors } = await viewer.graphql(
        documentFor("query", field, everything(field)),
        variables,
      );
      if (errors) throw new Error(`${field.name}: ${errors[0].message}`);
      return data.it?.nodes?.length;
    },
  ]),
  ...["review-seats", "me/review-assignments", "review-protocols"].map(
    (path): (typeof READS)[number] => [
      `/api/${path}`,
      async ({ people }) => {
        const body: any = await (await people.reviewer.fetch(`/api/${path}?limit=100`)).json();
        return Object.values(body).find(Array.isArray)!.length;
      },
    ],
  ),
];

let viewer = app.operator;
const small = new Map<string, Awaited<ReturnType<typeof counted>>>();
const large: typeof small = new Map();

beforeAll(async () => {
  const world = await newWorld(app);
  const userId = world.people.reviewer.id;
  const { secret } = await app.operator.createToken({ input: { userId, scopes: ["OPERATE"] } });
  viewer = app.actor(secret!);
  for (const [name, read] of READS) small.set(name, await counted(() => read(world)));
  for (let added = 0; added < ADDED; added++) await world.furnish();
  world.sampleId = await world.audit({ rate: 1 });
  for (const [name, read] of READS) large.set(name, await counted(() => read(world)));
}, 300_000);

test.each(READS.map(([name]) => name))("%s", (name) => {
  const [before, after] = [small.get(name)!, large.get(name)!];
  expect(after.items ?? ADDED).toBeGreaterThanOrEqual(ADDED);
  expect(before.statements).toBeGreaterThan(0);
  // Background work can add a few. A statement for each item would add at least ADDED.
  expect(after.statements - before.statements).toBeLessThan(ADDED - 1);
});
