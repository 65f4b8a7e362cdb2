// pg-boss behind GraphQL Yoga: a claim is `fetch`, and a response is `complete`.
import { createServer } from "node:http";
import { createSchema, createYoga } from "graphql-yoga";
import { PgBoss } from "pg-boss";

const QUEUE = "review";
const boss = new PgBoss(process.env.DATABASE_URL);
boss.on("error", console.error);
await boss.start();
await boss.createQueue(QUEUE);
for (let made = 0; made < Number(process.argv[2]); made += 1000) {
  await boss.insert(
    QUEUE,
    Array.from({ length: 1000 }, (_, n) => ({ data: { process: (made + n) >> 1 } })),
  );
}

const schema = createSchema({
  typeDefs: `
    type Query { ready: Boolean }
    type Job { id: ID! }
    type Mutation { claim: Job!, respond(id: ID!, verdict: String!, rationale: String!): Boolean! }`,
  resolvers: {
    Mutation: {
      claim: async () => (await boss.fetch(QUEUE))[0],
      respond: async (_, { id, ...output }) =>
        (await boss.complete(QUEUE, id, output)).affected === 1,
    },
  },
});
const yoga = createYoga({ schema });
const server = createServer((request, response) => void yoga(request, response)).listen(
  0,
  "127.0.0.1",
  () => {
    console.log(`ready at http://127.0.0.1:${server.address().port}`);
  },
);
