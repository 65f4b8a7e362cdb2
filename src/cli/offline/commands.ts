/** The commands that need no server. Each loads its own code, so that the others start quickly. */
import type { Command } from "commander";
import { Failure } from "./failure.js";

export function addOfflineCommands(program: Command): void {
  program
    .command("audit")
    .description("recompute a process record's hashes, reductions and outcome, with no server")
    .argument("<file>", "the record as JSON, or - for standard input")
    .option("--json", "print the verdict as JSON")
    .addHelpText("after", "\nExits with 0 only if the record is finished and wholly confirmed.")
    .action(async (file, options) => run((await import("./audit.js")).auditFile(file, options)));
}

async function run(command: Promise<void>): Promise<void> {
  try {
    await command;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
