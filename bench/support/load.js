/** The one load generator: closed-loop clients, each on a kept-alive connection of its own. */
import { Client } from "undici";
import { cpuSince } from "./postgres.js";
import { atEnd, cpuOf } from "./processes.js";

/** Returns a function that sends an operation and resolves with its one root field. */
export function connect(url, token) {
  const client = new Client(url);
  atEnd(() => client.destroy());
  const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };

  return (query, variables) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      client.dispatch(
        { method: "POST", path: "/graphql", headers, body: JSON.stringify({ query, variables }) },
        {
          onRequestStart() {},
          onResponseStart() {},
          onResponseData: (_controller, chunk) => chunks.push(chunk),
          onResponseError: (_controller, error) => reject(error),
          onResponseEnd() {
            const { data, errors } = JSON.parse(Buffer.concat(chunks));
            const [result] = Object.values(data ?? {});
            const [problem] = errors ?? result?.userErrors ?? [];
            if (problem) reject(new Error(problem.message));
            else resolve(result);
          },
        },
      );
    });
}

/** Shares `count` cycles among the clients, and says what they cost the server and its database. */
export async function drive({ server, database }, cycles, count) {
  const [cpuBefore, backendsBefore, began] = [
    cpuOf(server.pid),
    await database.cpu(),
    performance.now(),
  ];
  let left = count;
  await Promise.all(
    cycles.map(async (cycle) => {
      while (left-- > 0) await cycle();
    }),
  );
  return {
    rate: count / ((performance.now() - began) / 1000),
    serverMs: (cpuOf(server.pid) - cpuBefore) / count,
    databaseMs: cpuSince(backendsBefore, await database.cpu()) / count,
  };
}
