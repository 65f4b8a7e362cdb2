/** Sends a subscription's results down a socket. */
import type { ExecutionResult } from "graphql";
import type { WebSocket } from "ws";

const MAX_BUFFERED_BYTES = 64 * 1024;

/** Subscribers who share a result share its text too. */
const texts = new WeakMap<ExecutionResult, string>();

/**
 * graphql-ws would serialise each result again for every socket, so it is given a stream that
 * yields nothing. It still sees the subscription end, and can still end it.
 */
export function push(
  socket: WebSocket,
  id: string,
  results: AsyncIterableIterator<ExecutionResult>,
  format: (result: ExecutionResult) => unknown,
): AsyncIterableIterator<never> {
  const opening = `{"id":${JSON.stringify(id)},"type":"next","payload":`;
  let stopped = false;

  const silent: AsyncIterableIterator<never> = {
    [Symbol.asyncIterator]: () => silent,
    async next() {
      for (let next = await results.next(); !next.done && !stopped; next = await results.next()) {
        let text = texts.get(next.value);
        if (text === undefined) texts.set(next.value, (text = JSON.stringify(format(next.value))));
        const message = `${opening}${text}}`;
        // A client that stops reading stops its subscription, which keeps only its place in the log.
        if (socket.bufferedAmount < MAX_BUFFERED_BYTES) socket.send(message);
        else await new Promise((sent) => socket.send(message, sent));
      }
      return { done: true, value: undefined };
    },
    async return() {
      stopped = true;
      await results.return?.();
      return { done: true, value: undefined };
    },
  };
  return silent;
}
