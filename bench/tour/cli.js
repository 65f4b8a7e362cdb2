/** The commands, each as a new process. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startEmpanel } from "../support/empanel.js";
import { newDatabase } from "../support/postgres.js";
import { ticket } from "../support/tickets.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

let tickets = 2_000_000;

/** Resolves with what the command printed. */
export async function empanel(words, { cwd, env } = {}) {
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(process.execPath, [MAIN, ...words], options)).stdout;
}

export async function tourCli(world, { time }, slug) {
  const { server, folder, campaign, program, seat, spareSeat, size } = world;
  /** The command's name, which the table shows, and then its arguments. */
  const as =
    (token) =>
    (command, ...args) => {
      const words = [command, ...args].flatMap((part) => part.split(" "));
      const env = { EMPANEL_URL: server.url, EMPANEL_TOKEN: token };
      return time(`CLI ${command}`, () => empanel(words, { cwd: folder, env }));
    };
  const [reviewer, admin] = [as(world.reviewerToken), as(world.operatorToken)];
  const save = (name, content) => writeFile(`${folder}/${name}`, content);
  const name = `${slug}-cli`;

  await save("protocol.json", JSON.stringify(world.document));
  await save("work.txt", world.artifact);
  await save("ticket.txt", ticket(1).prompt);
  await save(
    "tickets.jsonl",
    Array.from({ length: size.records / 5 }, () => JSON.stringify(ticket(tickets++))).join("\n"),
  );
  await save("setup.json", JSON.stringify({ users: [{ handle: `${name}-applied` }] }));

  await admin("--help");
  const [template] = await world.operator.protocolTemplates();
  await admin("protocol templates");
  await admin("protocol new", template.name);
  for (const command of ["protocol check", "protocol graph"]) await admin(command, "protocol.json");
  await admin("redact", "ticket.txt");

  const claim = async ({ processId, nodeId }) =>
    JSON.parse(await reviewer("claim", processId, nodeId, "--json")).assignment.id;
  const decided = await spareSeat();
  await reviewer(
    "respond",
    await claim(decided),
    '--response {"verdict":"accept"} --rationale Sound.',
  );
  await reviewer("decline", await claim(await spareSeat()));
  const held = await claim(seat);
  await reviewer("assignment", held);
  await reviewer("release", held);
  for (const command of ["seats", "assignments"]) await reviewer(command);
  await save(
    "record.json",
    JSON.stringify((await world.operator.processRecord({ id: decided.processId })).record),
  );
  await admin("audit", "record.json");

  await admin("apply", "setup.json");
  await admin("user create", name);
  for (const command of ["user disable", "user enable", "token create", "token list"])
    await admin(command, name);
  await admin("token revoke", (await world.operator.tokens({ first: 1 })).nodes[0].id);
  for (const group of ["org", "campaign"]) {
    await admin(`${group} create`, name);
    for (const verb of ["add", "remove"]) await admin(`${group} ${verb}`, name, name);
  }
  await admin("protocol publish", name, "protocol.json");
  for (const verb of ["yank", "restore"]) await admin(`protocol ${verb}`, name);
  await admin("review start", `work.txt --protocol chain --campaign ${campaign}`);
  await admin("review cancel", (await world.operator.reviewProcesses({ first: 1 })).nodes[0].id);
  await admin("review show", seat.processId);
  await admin("program create", `${name}-program`);
  for (const verb of ["grant", "revoke"]) await admin(`program ${verb}`, program, "reader", name);
  await admin("program members", program);
  for (const group of ["user", "org", "campaign", "protocol", "review", "program"])
    await admin(`${group} list`);
  await admin("import", "tickets.jsonl -p", program);
  await admin("deliver", `${name} -p`, program);
  for (const command of ["export", "report"]) await admin(command, "-p", program);
  await admin("consent withdraw", `-p ${program} --ticket BENCH-${tickets - 1}`);
}

/** Until it prints its links. */
async function timeDemo(time) {
  const demo = spawn(process.execPath, [MAIN, "demo"], {
    env: {},
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(demo, "exit");
  const [printed] = await time("CLI demo", () => Promise.race([once(demo.stdout, "data"), exited]));
  demo.kill();
  await exited;
  if (!String(printed).includes("#token=")) throw new Error("The demo did not start.");
}

/** The commands that open a database themselves, with the server stopped. The longest run once. */
export async function tourUpkeep({ database, env, folder }, { time }, rounds) {
  const run = (settings, command, ...args) =>
    time(`CLI ${command}`, () =>
      empanel([...command.split(" "), ...args], { cwd: folder, env: settings }),
    );
  const served = { ...env, DATABASE_URL: database.url };
  for (let round = 0; round < rounds; round++) {
    const { server } = await time("CLI serve (a warm start)", () =>
      startEmpanel({ database, env }),
    );
    await server.stop();
    await run(served, "token recover");
  }
  await run(served, "backup", "backup.gz");
  const empty = database.url
    ? { DATABASE_URL: (await newDatabase()).url }
    : { EMPANEL_DATA_DIR: `${folder}/restored` };
  await run(empty, "restore", "backup.gz");
  await timeDemo(time);
}
