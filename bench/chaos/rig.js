/** The processes and the disk that faults are done to. All are this run's own, and end with it. */
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { until } from "./support.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
// PostgreSQL will not run as root.
const AS_POSTGRES =
  process.getuid() === 0 ? ["--reuid=postgres", "--regid=postgres", "--init-groups"] : [];

/** The kernel kills the child if this process dies, however that happens. */
const launch = (command, options) =>
  spawn("setpriv", ["--pdeathsig=KILL", ...command], { cwd: "/", ...options });

async function end(child, signal) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A scratch folder, on a small file system of its own if this user may mount one. */
export class Disk {
  folder = fs.mkdtempSync(path.join(tmpdir(), "empanel-chaos-"));
  ballast = path.join(this.folder, "ballast");

  constructor() {
    const mount = spawnSync("mount", ["-t", "tmpfs", "-o", "size=768m", "tmpfs", this.folder]);
    this.canFill = mount.status === 0;
    fs.chmodSync(this.folder, 0o1777);
    process.once("exit", () => {
      if (this.canFill) spawnSync("umount", ["--lazy", this.folder]);
      fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  async fill() {
    const block = Buffer.alloc(16 * 2 ** 20);
    try {
      for (;;) await fs.promises.appendFile(this.ballast, block);
    } catch (error) {
      if (error.code !== "ENOSPC") throw error;
    }
  }

  free() {
    fs.rmSync(this.ballast);
  }
}

export class Postgres {
  bin = execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();

  async create(folder) {
    this.cluster = path.join(folder, "cluster");
    this.port = await freePort();
    this.url = `postgres://postgres@127.0.0.1:${this.port}/postgres`;
    const options = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C"];
    const [status] = await once(this.run("initdb", options), "exit");
    if (status !== 0) throw new Error(`initdb ended with status ${status}.`);
    await this.start();
    return this;
  }

  run(program, options) {
    const command = [path.join(this.bin, program), "-D", this.cluster, ...options];
    return launch([...AS_POSTGRES, ...command], { stdio: "ignore" });
  }

  /** Starts it whenever it is found down, as a service manager would, until it answers. */
  start() {
    return until("PostgreSQL answers", () => {
      if (this.child?.exitCode !== null || this.child.signalCode !== null) {
        this.child = this.run("postgres", ["-h", "127.0.0.1", "-p", `${this.port}`, "-k", ""]);
      }
      return this.query("SELECT 1").catch(() => false);
    });
  }

  /** SIGINT is a fast shutdown. SIGQUIT is an immediate one, which needs crash recovery. */
  stop(signal) {
    return end(this.child, signal);
  }

  async connect() {
    const client = new pg.Client(this.url).on("error", () => {});
    await client.connect();
    return client;
  }

  async query(sql, ...values) {
    const client = await this.connect();
    return (await client.query(sql, values).finally(() => client.end())).rows;
  }
}

/** `empanel serve`, which keeps its address through restarts. It inherits no settings. */
export class Instance {
  /** Set if it ever stops by itself. */
  crash;

  constructor(name, env) {
    Object.assign(this, { name, env });
  }

  async start() {
    this.port ??= await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    const env = { PATH: process.env.PATH, PORT: this.port, ...this.env };
    const child = (this.child = launch([process.execPath, MAIN, "serve"], { env }));
    this.log = "";
    child.stderr.on("data", (text) => (this.log = (this.log + text).slice(-20_000)));
    child.once("exit", (status) => {
      if (!child.killed || status) this.crash = `${this.name} stopped by itself:\n${this.log}`;
    });
    for await (const line of createInterface(child.stdout)) {
      if (line.includes("is ready")) return this;
    }
    throw new Error(`${this.name} did not start:\n${this.log}`);
  }

  signal(name) {
    process.kill(this.child.pid, name);
  }

  stop(signal) {
    return end(this.child, signal);
  }
}
