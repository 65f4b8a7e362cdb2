#!/usr/bin/env node
import { Command } from "commander";
import { addOfflineCommands } from "./offline/commands.js";

const program = new Command("empanel").description("Decide things by review.").showHelpAfterError();

program
  .command("serve")
  .description("run the server, with settings from the environment")
  // Each command loads its own code, so that the others start quickly.
  .action(async () => (await import("./serve.js")).serve());

addOfflineCommands(program);

await program.parseAsync();
