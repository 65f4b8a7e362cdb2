/** A throwaway server with samples in it. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "../../server/server.js";
import { readSettings, StartError } from "../../server/settings.js";
import { Failure } from "../errors.js";
import { table } from "../lists.js";
import { note, type OutputOptions, printResult } from "../output.js";
import { MovableClock } from "./clock.js";
import { HISTORY_MS, seedDemo, signInLinks } from "./seed.js";

export async function demo(options: OutputOptions & { port: string }): Promise<void> {
  const signalled = new Promise<undefined>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
      process.on(signal, () => resolve(undefined));
  });
  const dataDir = mkdtempSync(join(tmpdir(), "empanel-demo-"));
  // Unlike `finally`, this also runs after a crash or a closed pipe.
  process.once("exit", () => rmSync(dataDir, { recursive: true, force: true }));
  try {
    note("Starting a server and filling it with samples...");
    await serveSamples(dataDir, options, signalled);
  } catch (error) {
    throw error instanceof StartError
      ? new Failure(error.message.replaceAll("PORT", "--port"))
      : error;
  }
}

async function serveSamples(
  dataDir: string,
  options: OutputOptions & { port: string },
  until: Promise<undefined>,
): Promise<void> {
  // Nothing comes from the environment, so no real database or model key can be reached.
  const settings = readSettings({
    PORT: options.port,
    EMPANEL_DATA_DIR: dataDir,
    EMPANEL_LOG_LEVEL: "error",
  });
  const clock = new MovableClock();
  clock.set(Date.now() - HISTORY_MS);
  const server = await startServer(settings, { clock });
  try {
    const { url, newOperatorToken = "" } = server;
    const tokens = await Promise.race([seedDemo(url, newOperatorToken, clock), until]);
    if (!tokens) return;
    clock.set(Date.now());
    const links = signInLinks(url, tokens);
    const rows = table(Object.entries(links), {
      role: ([role]) => role,
      "sign-in link": ([, link]) => link,
    });
    printResult(options, { url, tokens, links }, `The demo is at ${url}\n\n${rows}\n`);
    note(
      "A model wrote the samples, with their scores and labels. Ctrl-C stops the demo and deletes its data.",
    );
    await until;
  } finally {
    await server.stop();
  }
}
