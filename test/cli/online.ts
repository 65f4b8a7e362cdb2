import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Runs the built command against a server. `json` is what it printed, parsed. */
export function empanelAt(url: string, token: string | undefined, args: string[]) {
  const env = { PATH: process.env.PATH, EMPANEL_URL: url, EMPANEL_TOKEN: token };
  return new Promise<{
    code: number | null;
    bytes: Buffer;
    stdout: string;
    stderr: string;
    json: any;
  }>((resolve) => {
    const options = { env, encoding: "buffer", maxBuffer: Infinity } as const;
    const child = execFile(process.execPath, [MAIN, ...args], options, (_, bytes, stderr) => {
      const stdout = String(bytes);
      const json = args.includes("--json") && stdout ? JSON.parse(stdout) : undefined;
      resolve({ code: child.exitCode, bytes, stdout, stderr: String(stderr), json });
    });
  });
}

/** A server for this test alone, to stand where a network or a proxy would. */
export async function standIn(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes requests on to `url`. `between` runs once the answer is in, and drops it by giving false. */
export const relay = (url: string, between: (request: string) => boolean | Promise<boolean>) =>
  standIn((request, response) => {
    void (async () => {
      const body = Buffer.concat(await request.toArray());
      const answer = await fetch(new URL(request.url!, url), {
        method: request.method,
        headers: {
          authorization: request.headers.authorization!,
          "content-type": "application/json",
        },
        body: body.length > 0 ? body : undefined,
      });
      const bytes = Buffer.from(await answer.arrayBuffer());
      if (!(await between(`${request.url} ${String(body)}`))) response.destroy();
      else response.writeHead(answer.status, [...answer.headers].flat()).end(bytes);
    })();
  });
