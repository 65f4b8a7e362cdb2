import type { Socket } from "node:net";
import { CloseCode, type WebSocket as Adapter } from "graphql-ws";
import type { Logger } from "pino";
import type { WebSocket } from "ws";
import type { Credential } from "../../services/context.js";
import { isSignInFailure, RequestError } from "../../services/errors.js";
import { isLarge, LargeInput } from "../large-inputs.js";

const MESSAGE_TOO_BIG = 1009;
const TRY_AGAIN_LATER = 1013;
const TOO_MANY_REQUESTS = 4429;
const CLOSE_CODES: Partial<Record<RequestError["code"], number>> = {
  LIMIT_EXCEEDED: MESSAGE_TOO_BIG,
  UNAVAILABLE: TRY_AGAIN_LATER,
  TOO_MANY_REQUESTS,
};
const GREETING_MS = 15_000;

type Handle = (text: string) => Promise<void>;

function awaitGreeting(socket: WebSocket): () => void {
  const close = () =>
    socket.close(CloseCode.ConnectionInitialisationTimeout, "Connection initialisation timeout");
  const timer = setTimeout(close, GREETING_MS);
  return () => clearTimeout(timer);
}

/** One socket, as graphql-ws sees it. It is a class so that thousands of them share their methods. */
export class Peer implements Adapter {
  /** The size of the message being handled. It is right until the handler's first `await`. */
  messageBytes = 0;
  /** Set when it has signed in, before which it can run nothing. */
  credential?: Credential;
  /** Gives up what the socket holds: at first, its wait for a greeting. */
  release: () => void;

  constructor(
    readonly socket: WebSocket,
    readonly from: Socket,
    private readonly log: Logger,
  ) {
    this.release = awaitGreeting(socket);
  }

  get protocol(): string {
    return this.socket.protocol;
  }

  send(data: string): Promise<void> {
    return new Promise((sent) => this.socket.send(data, () => sent()));
  }

  close(code?: number, reason?: string): void {
    this.socket.close(code, reason);
  }

  onMessage(handle: Handle): void {
    // A message comes as one Buffer, since `binaryType` is left alone.
    this.socket.on("message", (data: Buffer) => {
      // The handler lasts as long as a subscription does, so nothing here waits for a small message.
      const serving = isLarge(data.length) ? this.inTurn(data, handle) : this.serve(data, handle);
      serving.catch(this.fail);
    });
  }

  readonly fail = (error: unknown): void => {
    if (isSignInFailure(error)) {
      return this.close(CloseCode.Forbidden, "Forbidden");
    }
    const code = error instanceof RequestError && CLOSE_CODES[error.code];
    // A reason has room for 123 bytes.
    if (code) return this.close(code, error.message.slice(0, 123));
    // Not 4500, after which a client never retries.
    this.log.error({ err: error }, "socket failed");
    this.close(TRY_AGAIN_LATER, "Try again later");
  };

  private serve(data: Buffer, handle: Handle): Promise<void> {
    this.messageBytes = data.length;
    return handle(data.toString());
  }

  private async inTurn(data: Buffer, handle: Handle): Promise<void> {
    const input = new LargeInput();
    try {
      input.hold(data.length);
      await input.takeTurn(data);
      await this.serve(data, handle);
    } finally {
      input.end();
    }
  }
}
