#!/usr/bin/env node
import { Command } from "commander";
import { addFileCommands } from "./file-commands.js";
import { addOfflineCommands } from "./offline/commands.js";
import { addReviewerCommands } from "./reviewer/commands.js";
import { run } from "./run.js";

const program = new Command("empanel")
  .description("Decide things by review.")
  .showHelpAfterError()
  .exitOverride();

// Each command loads its own code, so that the others start quickly.
program
  .command("serve")
  .description("run the server, with settings from the environment")
  .action(async () => (await import("./serve.js")).serve());

addFileCommands(program);
addOfflineCommands(program);
addReviewerCommands(program);

await run(program);
