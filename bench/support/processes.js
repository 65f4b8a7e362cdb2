import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const endings = [];

export const atEnd = (ending) => endings.push(ending);

export async function endAll() {
  for (const ending of endings.splice(0).toReversed()) await ending();
}

/** User and system time so far, in ms. Linux counts it in hundredths of a second. */
export function cpuOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    return (Number(fields[11]) + Number(fields[12])) * 10;
  } catch {
    return 0;
  }
}

export const rssOf = (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024;

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ANTHROPIC_|EMPANEL_|DATABASE_URL$)/.test(name),
  ),
);

// Start-up code that V8 drops between two readings would be taken off what was added.
const PROBE = [
  "--expose-gc",
  "--no-flush-bytecode",
  "--import",
  new URL("heap-probe.js", import.meta.url).href,
];

/** Starts a server, and resolves when it has printed its address. */
export async function startServer(file, args, env) {
  const child = spawn(process.execPath, [...PROBE, fileURLToPath(file), ...args], {
    env: { ...inherited, NODE_ENV: "production", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = () => (child.kill(), exited);
  atEnd(stop);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function printed(pattern) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const match = pattern.exec(line.value);
      if (match) return match[1];
    }
    throw new Error(`${file} has ended.`);
  }
  async function heldBytes() {
    child.kill("SIGUSR2");
    return Number(await printed(/^holds (\d+)/));
  }
  return { url: await printed(/ready at (http:\/\/[\d.]+:\d+)/), pid: child.pid, stop, heldBytes };
}
