#!/usr/bin/env node
import { Command } from "commander";
import { VERSION } from "../server/version.js";
import { addFileCommands } from "./file-commands.js";
import { addOfflineCommands } from "./offline/commands.js";
import { addOperatorCommands } from "./operator/commands.js";
import { command, lazily } from "./options.js";
import { addReviewerCommands } from "./reviewer/commands.js";
import { run } from "./run.js";

const program = new Command("empanel")
  .description("Decide things by review.")
  .version(VERSION)
  .showHelpAfterError()
  .exitOverride();

// Each command loads its own code, so that the others start quickly.
program
  .command("serve")
  .description("run the server, with settings from the environment")
  .action(async () => (await import("./serve.js")).serve());

command(program, "demo", "run a throwaway server with samples, and print sign-in links")
  .option("--port <port>", "0 takes any that is free", "0")
  .action(lazily(() => import("./demo/demo.js"), "demo"));

const DIRECT = "\nRun it with the server's DATABASE_URL or EMPANEL_DATA_DIR.";

command(program, "backup <file>", "write the whole database to one file")
  .addHelpText("after", `${DIRECT}\nOn the embedded database, stop the server first.`)
  .action(lazily(() => import("./backup.js"), "backup"));

command(program, "restore <file>", "load a backup into an empty database")
  .addHelpText("after", `${DIRECT}\nDo so before the server's first start.`)
  .action(lazily(() => import("./backup.js"), "restore"));

const protocol = program
  .command("protocol")
  .description("write, check and publish review protocols");

addOfflineCommands(program, protocol);
addOperatorCommands(program, protocol);
addReviewerCommands(program);
addFileCommands(program);

await run(program);
