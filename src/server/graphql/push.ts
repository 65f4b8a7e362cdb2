/** Sends a subscription's results down a socket. */
import type { ExecutionResult } from "graphql";
import type { WebSocket } from "ws";
import type { Results } from "./results.js";

const MAX_BUFFERED_BYTES = 64 * 1024;

const DONE = { done: true, value: undefined } as const;

/** Subscribers who share a result share its text too. */
const texts = new WeakMap<ExecutionResult, string>();

/**
 * graphql-ws would serialise each result again for every socket, so it is given this, which yields
 * nothing. It still sees the subscription end, and can still end it.
 */
export class Push implements AsyncIterableIterator<never> {
  private end?: (ending: typeof DONE | Promise<never>) => void;

  constructor(
    private readonly socket: WebSocket,
    private readonly id: string,
    private readonly results: Results,
    private readonly format: (result: ExecutionResult) => unknown,
  ) {}

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<typeof DONE> {
    return new Promise((resolve) => {
      this.end = resolve;
      this.wake();
    });
  }

  async return(): Promise<typeof DONE> {
    this.results.close();
    return DONE;
  }

  wake(): void {
    const { socket, results } = this;
    try {
      for (let result; (result = results.take(this)) !== undefined;) {
        if (result === null) return this.end?.(DONE);
        const message = `{"id":${JSON.stringify(this.id)},"type":"next","payload":${this.textOf(result)}}`;
        // A client that stops reading stops its subscription, which keeps only its place in the log.
        if (socket.bufferedAmount >= MAX_BUFFERED_BYTES)
          return socket.send(message, () => this.wake());
        socket.send(message);
      }
    } catch (error) {
      this.end?.(Promise.reject(error));
      results.close();
    }
  }

  private textOf(result: ExecutionResult): string {
    let text = texts.get(result);
    if (text === undefined) texts.set(result, (text = JSON.stringify(this.format(result))));
    return text;
  }
}
