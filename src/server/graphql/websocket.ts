/** GraphQL over graphql-ws, through the same Yoga plugins as HTTP. */
import type { Server } from "node:http";
import { type ExecutionArgs, GraphQLError } from "graphql";
import { CloseCode, type Context as SocketContext, type SubscribePayload } from "graphql-ws";
import { useServer } from "graphql-ws/use/ws";
import { type WebSocket, WebSocketServer } from "ws";
import type { App, Caller } from "../../services/context.js";
import { RequestError } from "../../services/errors.js";
import { signIn, signInAgain, watchCaller } from "../../services/sign-in.js";
import { MAX_BODY_BYTES, MAX_OPERATIONS_A_SOCKET } from "../limits.js";
import { maskError, type Yoga } from "./yoga.js";

type Socket = SocketContext<Record<string, unknown> | undefined>;
type Enveloped = ReturnType<Yoga["getEnveloped"]>;

const TRY_AGAIN_LATER = 1013;

function authorizationOf({ connectionParams }: Socket): string | undefined {
  const sent = connectionParams?.authorization ?? connectionParams?.Authorization;
  return typeof sent === "string" ? sent : undefined;
}

/** Returns a function that closes every socket, telling its client to reconnect. */
export function serveWebSockets(server: Server, app: App, yoga: Yoga): () => Promise<void> {
  const sockets = new WebSocketServer({
    server,
    path: yoga.graphqlEndpoint,
    maxPayload: MAX_BODY_BYTES,
  });
  const enveloped = (args: ExecutionArgs) => args.rootValue as Enveloped;

  const { dispose } = useServer(
    {
      // Keeps the text of an internal error out of the reason for closing.
      isProd: true,
      async onConnect(context) {
        const { socket } = context.extra;
        try {
          closeOnLossOfAccess(app, socket, (await signIn(app, authorizationOf(context))).caller);
          return true;
        } catch (error) {
          close(app, socket, error);
          return false;
        }
      },
      onSubscribe: (context, _id, payload) =>
        prepare(yoga, context, payload).catch((error: unknown) => [
          withoutHttp(maskError(error, app.log)),
        ]),
      execute: (args) => enveloped(args).execute({ ...args, rootValue: undefined }),
      subscribe: (args) => enveloped(args).subscribe({ ...args, rootValue: undefined }),
      onNext: (_context, _id, _payload, _args, result) =>
        result.errors && {
          ...result,
          errors: result.errors.map((error) => withoutHttp(error).toJSON()),
        },
    },
    sockets,
  );
  return async () => {
    const closing = dispose();
    // A client that has stalled never answers the closing handshake.
    const impatient = setTimeout(
      () => sockets.clients.forEach((socket) => socket.terminate()),
      1000,
    );
    await closing;
    clearTimeout(impatient);
  };
}

async function prepare(
  yoga: Yoga,
  socket: Socket,
  params: SubscribePayload,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  if (Object.keys(socket.subscriptions).length > MAX_OPERATIONS_A_SOCKET) {
    throw new RequestError(
      "LIMIT_EXCEEDED",
      `A socket can run at most ${MAX_OPERATIONS_A_SOCKET} operations at once.`,
    );
  }
  const enveloped = yoga.getEnveloped({ authorization: authorizationOf(socket), params });
  const { schema } = enveloped;
  const document = enveloped.parse(params.query);
  const errors: GraphQLError[] = enveloped.validate(schema, document);
  if (errors.length > 0) return errors.map(withoutHttp);
  const { operationName, variables: variableValues } = params;
  return {
    schema,
    document,
    operationName,
    variableValues,
    contextValue: await enveloped.contextFactory(),
    rootValue: enveloped,
  };
}

/** Yoga's note of the HTTP status means nothing here. */
function withoutHttp(error: GraphQLError): GraphQLError {
  const { http: _http, ...extensions } = error.extensions ?? {};
  const { source, positions, path } = error;
  return new GraphQLError(error.message, { source, positions, path, extensions });
}

function closeOnLossOfAccess(app: App, socket: WebSocket, caller: Caller): void {
  if (socket.readyState !== socket.OPEN) return;
  const unwatch = watchCaller(app, caller, () => {
    signInAgain(app, caller).catch((error: unknown) => close(app, socket, error));
  });
  socket.once("close", unwatch);
}

function close(app: App, socket: WebSocket, error: unknown): void {
  if (error instanceof RequestError && error.code === "UNAUTHENTICATED")
    return socket.close(CloseCode.Forbidden, "Forbidden");
  // Not 4500, after which a client never retries.
  app.log.error({ err: error }, "sign-in failed");
  socket.close(TRY_AGAIN_LATER, "Try again later");
}
