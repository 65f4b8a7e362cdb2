/** The built command, in a process that ends with its test. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Deployment } from "../support/deployment.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

class Ending {
  readonly #bytes: Buffer;
  readonly stdout: string;

  constructor(
    readonly code: number | null,
    bytes: Buffer,
    readonly stderr: string,
  ) {
    this.#bytes = bytes;
    this.stdout = String(bytes);
  }

  get bytes(): Buffer {
    return this.#bytes;
  }

  get json(): any {
    return JSON.parse(this.stdout);
  }
}

type Input = string | Buffer;

export function launch(env: NodeJS.ProcessEnv, args: string[], input: Input = "", cwd?: string) {
  const child = spawn(process.execPath, [MAIN, ...args], { env, cwd });
  const pieces = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const output = (name: keyof typeof pieces) => Buffer.concat(pieces[name]);
  child.stdin.on("error", () => {}).end(input);
  child.stdout.on("data", (piece) => pieces.stdout.push(piece));
  child.stderr.on("data", (piece) => pieces.stderr.push(piece));
  const ended = once(child, "close").then(
    ([code]) => new Ending(code, output("stdout"), String(output("stderr"))),
  );
  onTestFinished(async () => {
    child.kill();
    await ended;
  });

  /** Waits until the command has printed this. */
  async function printed(pattern: RegExp, name: keyof typeof pieces = "stdout") {
    for (;;) {
      const match = pattern.exec(String(output(name)));
      if (match) return match;
      if (await Promise.race([once(child[name], "data"), ended.then(() => null)])) continue;
      const { stdout, stderr } = await ended;
      throw new Error(`Ended without ${pattern}: ${stdout}${stderr}`);
    }
  }
  return { child, ended, printed };
}

/** With an empty environment, so that no server can be involved. */
export const empanel = (args: string[], input?: Input, cwd?: string) =>
  launch({}, args, input, cwd).ended;

/** `deliver` finds git on the `PATH`. */
const envOf = (url: string, token?: string) => ({
  PATH: process.env.PATH,
  EMPANEL_URL: url,
  EMPANEL_TOKEN: token,
});

export const empanelAt = (url: string, token: string | undefined, args: string[]) =>
  launch(envOf(url, token), args).ended;

/** As one of a deployment's users. */
export function cliOf(app: Deployment, { token }: { token?: string }) {
  const start = (args: string[], input?: Input) => launch(envOf(app.url(), token), args, input);
  return Object.assign((...args: string[]) => start(args).ended, {
    launch: (...args: string[]) => start(args),
    piping: (input: string, ...args: string[]) => start(args, input).ended,
  });
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "empanel-cli-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
