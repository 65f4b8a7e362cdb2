// Yoga with graphql-ws as Yoga's docs wire them, and its in-memory pub/sub. No database, and no sign-in.
import { setMaxListeners } from "node:events";
import { createServer } from "node:http";
import { useServer } from "graphql-ws/use/ws";
import { createPubSub, createSchema, createYoga } from "graphql-yoga";
import { WebSocketServer } from "ws";
import { seatEvent } from "./seat-event.js";

setMaxListeners(0);
const pubSub = createPubSub();

const schema = createSchema({
  typeDefs: `
    type Query { eventCursor: String! }
    type Seat { id: ID!, processId: ID!, nodeId: String!, openCount: Int!, deadline: String!, priority: Int!, subjectTitle: String! }
    type SeatEvent { cursor: String!, kind: String!, seat: Seat }
    type Mutation { open: Boolean }
    type Subscription { seatEvents: SeatEvent! }`,
  resolvers: {
    Query: { eventCursor: () => "0" },
    Mutation: { open: () => pubSub.publish("seats", seatEvent()) },
    Subscription: {
      seatEvents: { subscribe: () => pubSub.subscribe("seats"), resolve: (event) => event },
    },
  },
});

const yoga = createYoga({ schema });
const server = createServer((request, response) => void yoga(request, response));
useServer(
  {
    execute: (args) => args.rootValue.execute(args),
    subscribe: (args) => args.rootValue.subscribe(args),
    async onSubscribe(context, _id, params) {
      const enveloped = yoga.getEnveloped({
        ...context,
        req: context.extra.request,
        socket: context.extra.socket,
        params,
      });
      const document = enveloped.parse(params.query);
      const errors = enveloped.validate(enveloped.schema, document);
      if (errors.length > 0) return errors;
      return {
        schema: enveloped.schema,
        document,
        operationName: params.operationName,
        variableValues: params.variables,
        contextValue: await enveloped.contextFactory(),
        rootValue: { execute: enveloped.execute, subscribe: enveloped.subscribe },
      };
    },
  },
  new WebSocketServer({ server, path: yoga.graphqlEndpoint }),
);
server.listen(0, "127.0.0.1", () =>
  console.log(`ready at http://127.0.0.1:${server.address().port}`),
);
