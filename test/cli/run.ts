/** The built command, run as one of a deployment's users. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Deployment } from "../support/deployment.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export function launch(env: NodeJS.ProcessEnv, args: string[], input = "") {
  const child = spawn(process.execPath, [MAIN, ...args], { env });
  const output = { stdout: "", stderr: "" };
  child.stdin.on("error", () => {}).end(input);
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  const ended = once(child, "close").then(([code]) => ({
    code: code as number | null,
    ...output,
    get json(): any {
      return JSON.parse(output.stdout);
    },
  }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });

  /** Waits until the command has printed this. */
  async function printed(pattern: RegExp, name: keyof typeof output = "stdout") {
    while (!pattern.test(output[name])) {
      const more = await Promise.race([once(child[name], "data"), ended.then(() => null)]);
      if (!more) throw new Error(`Ended without ${pattern}: ${output.stdout}${output.stderr}`);
    }
    return pattern.exec(output[name])!;
  }
  return { child, ended, printed };
}

export function cliOf(app: Deployment, { token }: { token?: string }) {
  const env = () => ({ EMPANEL_URL: app.url(), EMPANEL_TOKEN: token });
  return Object.assign((...args: string[]) => launch(env(), args).ended, {
    launch: (...args: string[]) => launch(env(), args),
    piping: (input: string, ...args: string[]) => launch(env(), args, input).ended,
  });
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "empanel-cli-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
