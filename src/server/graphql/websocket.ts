/** GraphQL over graphql-ws: parsed and validated by the same Yoga plugins as on HTTP, and run by the same code. */
import type { Server } from "node:http";
import {
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  OperationTypeNode,
} from "graphql";
import {
  type Context as SocketContext,
  handleProtocols,
  makeServer,
  type SubscribePayload,
} from "graphql-ws";
import { type WebSocket, WebSocketServer } from "ws";
import type { App } from "../../services/context.js";
import { RequestError } from "../../services/errors.js";
import { holdConnection, signIn, signInWith } from "../../services/sign-in.js";
import { checkOpeningSize } from "../body.js";
import { MAX_BODY_BYTES, MAX_OPERATIONS_A_SOCKET } from "../limits.js";
import { execute, subscribe } from "./execution.js";
import { maskError } from "./masking.js";
import { Peer } from "./peer.js";
import { Push } from "./push.js";
import { Results } from "./results.js";
import type { Yoga } from "./yoga.js";

type Connection = SocketContext<Record<string, unknown> | undefined, Peer>;

const GOING_AWAY = 1001;
const PING_MS = 15_000;

function authorizationOf({ connectionParams }: Connection): string | undefined {
  const sent = connectionParams?.authorization ?? connectionParams?.Authorization;
  return typeof sent === "string" ? sent : undefined;
}

/** Returns a function that closes every socket, telling its client to reconnect. */
export function serveWebSockets(server: Server, app: App, yoga: Yoga): () => Promise<void> {
  const protocol = createProtocol(app, yoga);
  const sockets = new WebSocketServer({
    server,
    path: yoga.graphqlEndpoint,
    maxPayload: MAX_BODY_BYTES,
    handleProtocols,
  });
  const stopPinging = dropSilent(sockets);

  // Not the library's `useServer`, which prints errors unmasked and keeps each request and two timers a socket.
  sockets.on("connection", (socket, request) => {
    const peer = new Peer(socket, request.socket, app.log);
    const closed = protocol.opened(peer, peer);
    // `ws` has already closed it, with the code that names the fault.
    socket.on("error", ignore).on("close", (code, reason) => {
      peer.release();
      void closed(code, String(reason));
    });
  });

  return async () => {
    stopPinging();
    for (const socket of sockets.clients) socket.close(GOING_AWAY, "Going away");
    // A client that has stalled never answers the closing handshake.
    const impatient = setTimeout(
      () => sockets.clients.forEach((socket) => socket.terminate()),
      1000,
    );
    await new Promise((resolve) => sockets.close(resolve));
    clearTimeout(impatient);
  };
}

function ignore(): void {}

/** Ends each socket that has not answered a ping by the time of the next. */
function dropSilent(sockets: WebSocketServer): () => void {
  const asked = new WeakSet<WebSocket>();
  function answered(this: WebSocket): void {
    asked.delete(this);
  }
  sockets.on("connection", (socket) => socket.on("pong", answered));
  const timer = setInterval(() => {
    for (const socket of sockets.clients) {
      if (asked.has(socket)) socket.terminate();
      else socket.ping();
      asked.add(socket);
    }
  }, PING_MS);
  return () => clearInterval(timer);
}

function createProtocol(app: App, yoga: Yoga) {
  const mask = (error: unknown) => withoutHttp(maskError(error, app.log));
  const masked = (result: ExecutionResult) =>
    result.errors ? { ...result, errors: result.errors.map(mask) } : result;

  return makeServer<Record<string, unknown> | undefined, Peer>({
    // `Peer` sees to it, and then lets go of the timer.
    connectionInitWaitTimeout: 0,
    async onConnect(connection) {
      const peer = connection.extra;
      const { socket, from } = peer;
      peer.release();
      try {
        checkOpeningSize(peer.messageBytes);
        const { caller } = await signIn(app, authorizationOf(connection), { from });
        if (socket.readyState !== socket.OPEN) return false;
        peer.credential = caller.credential;
        peer.release = holdConnection(app, caller, peer.fail);
        return true;
      } catch (error) {
        peer.fail(error);
        return false;
      }
    },
    onSubscribe: (connection, _id, payload) =>
      prepare(app, yoga, connection, payload).catch((error: unknown) => [mask(error)]),
    execute,
    subscribe,
    onOperation: (connection, id, _payload, _args, result) =>
      result instanceof Results
        ? new Push(connection.extra.socket, id, result, masked)
        : masked(result as ExecutionResult),
  });
}

async function prepare(
  app: App,
  yoga: Yoga,
  connection: Connection,
  params: SubscribePayload,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  if (Object.keys(connection.subscriptions).length > MAX_OPERATIONS_A_SOCKET) {
    throw new RequestError(
      "LIMIT_EXCEEDED",
      `A socket can run at most ${MAX_OPERATIONS_A_SOCKET} operations at once.`,
    );
  }
  const { schema, parse, validate } = yoga.getEnveloped({ params });
  const document = parse(params.query);
  const errors: GraphQLError[] = validate(schema, document);
  if (errors.length > 0) return errors.map(withoutHttp);
  const { operationName, variables: variableValues } = params;
  const kind = getOperationAST(document, operationName)?.operation;
  if (kind === OperationTypeNode.SUBSCRIPTION) checkOpeningSize(connection.extra.messageBytes);
  const recall = kind === OperationTypeNode.MUTATION;
  return {
    schema,
    document,
    operationName,
    variableValues,
    contextValue: await signInWith(app, connection.extra.credential!, recall),
  };
}

/** Yoga's note of the HTTP status means nothing here. */
function withoutHttp(error: GraphQLError): GraphQLError {
  const { http: _http, ...extensions } = error.extensions ?? {};
  const { source, positions, path } = error;
  return new GraphQLError(error.message, { source, positions, path, extensions });
}
