// Installs the package outside the checkout, and uses it as a stranger would.
//
//   node scripts/check-package.js [--from GIT_URL] [--node FOLDER]...
//
// Without --from, it packs the present build. Each --node is the folder of another Node to run on.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values: options } = parseArgs({
  options: { from: { type: "string" }, node: { type: "string", multiple: true, default: [] } },
});
const checkout = fileURLToPath(new URL("..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "empanel-package-"));
const installed = join(project, "node_modules/empanel");

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const run = (command, args, more) =>
  execFileSync(command, args, { cwd: project, encoding: "utf8", timeout: 600_000, ...more });

function pack() {
  const args = ["pack", "--ignore-scripts", "--json", "--pack-destination", project];
  return join(project, JSON.parse(run("npm", args, { cwd: checkout }))[0].filename);
}

function install() {
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  // A git install builds itself with `prepare`. A tarball must need no script at all.
  const source = options.from ? [options.from] : ["--ignore-scripts", pack()];
  run("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", ...source]);

  const scripted = Object.entries(readJson(project, "package-lock.json").packages)
    .filter(([, { hasInstallScript }]) => hasInstallScript)
    .map(([path]) => path);
  assert.deepEqual(scripted, [], "These run a script on install, which could download anything.");
}

/** npm flattens node_modules, so an import that is not declared can work by luck. */
function checkDependencies() {
  const code = readdirSync(join(installed, "dist"), { recursive: true })
    .filter((path) => /\.(js|d\.ts)$/.test(path) && !path.startsWith("web"))
    .map((path) => readFileSync(join(installed, "dist", path), "utf8"))
    .join("\n");
  const declared = Object.keys(readJson(installed, "package.json").dependencies);
  const imports =
    /(?:^(?:import|export) .*from |^import |\bimport\()["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/gm;
  const imported = new Set(Array.from(code.matchAll(imports), ([, name]) => name));

  const missing = [...imported].filter((name) => !declared.includes(name));
  // One that loads only when it is needed is required, by a path that starts with its name.
  const unused = declared.filter(
    (name) => !imported.has(name) && !new RegExp(`["'\`]${name}["'/]`).test(code),
  );
  assert.deepEqual({ missing, unused }, { missing: [], unused: [] });
}

function checkTypes() {
  writeFileSync(
    join(project, "typed.ts"),
    `import { createClient } from "empanel/client";
    const client = createClient({ url: "http://127.0.0.1:4000" });
    const handle: string | undefined = (await client.me())?.handle;
    for await (const { kind } of client.seatEvents()) {
      // @ts-expect-error There is no such kind.
      if (kind === "MISSPELT") break;
    }
    // @ts-expect-error It needs a nodeId.
    await client.claimSeat({ processId: "a" });`,
  );
  const flags = "--noEmit --strict --module nodenext --target es2022".split(" ");
  run(join(checkout, "node_modules/.bin/tsc"), [...flags, "typed.ts"], { stdio: "inherit" });
}

async function checkMainJob(nodeFolder) {
  const token = "operator-token-for-the-package-check";
  const env = {
    PATH: nodeFolder + delimiter + process.env.PATH,
    HOME: process.env.HOME,
    PORT: "0",
    EMPANEL_DATA_DIR: mkdtempSync(join(project, "data-")),
    EMPANEL_OPERATOR_TOKEN: token,
    EMPANEL_TOKEN: token,
    EMPANEL_LOG_LEVEL: "warn",
  };
  // In a process group of its own, since npx passes no signal on.
  const server = spawn("npx", ["--no", "empanel", "serve"], {
    cwd: project,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    env.EMPANEL_URL = await addressOf(server);
    const review = run("node", [join(installed, "examples/first-review.js")], { env });
    assert.match(review, /The review is FINISHED: ACCEPT/);
    writeFileSync(join(project, "client.js"), CLIENT);
    assert.equal(run("node", ["client.js"], { env }), "operator STARTED\n");
    assert.doesNotMatch(
      run("npx", ["--no", "empanel", "redact"], { env, input: "Write to someone@customer.org" }),
      /someone@/,
    );
    assert.match(await (await fetch(env.EMPANEL_URL)).text(), /<script type="module"/);
    console.log(`The package works on Node ${run("node", ["--version"], { env }).trim()}.`);
  } finally {
    if (server.exitCode === null) process.kill(-Number(server.pid), "SIGTERM");
    server.stdout.resume();
    await closed;
  }
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /ready at (http:\/\/[^/\s]+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("The server did not start.");
}

const CLIENT = `import { createClient } from "empanel/client";
const client = createClient({ url: process.env.EMPANEL_URL, token: process.env.EMPANEL_TOKEN });
for await (const { kind } of client.processEvents({ after: "0" })) {
  console.log((await client.me()).handle, kind);
  break;
}`;

try {
  install();
  checkTypes();
  for (const folder of [dirname(process.execPath), ...options.node]) await checkMainJob(folder);
  checkDependencies();
} finally {
  rmSync(project, { recursive: true, force: true });
}
