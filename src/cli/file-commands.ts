/** The commands that move RLHF records between files and a program. */
import { type Command, Option } from "commander";
import { FORMATS } from "../rlhf/files/format-names.js";
import { jsonOption } from "./output.js";

export function addFileCommands(program: Command): void {
  const command = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .requiredOption("-p, --program <slug>", "the RLHF program")
      .option("-m, --mapping <file>", "a field mapping, or `zendesk` for the built-in one")
      .addOption(jsonOption());

  command(
    "import <file>",
    "submit the drafts in a CSV, JSON or JSON Lines file, or - for standard input",
  )
    .option("-n, --dry-run", "check every row and store nothing")
    .addOption(
      new Option("-f, --format <format>", "needed if the file's extension does not say").choices([
        "csv",
        "json",
        "jsonl",
      ]),
    )
    .option("--encoding <name>", "of a file that is not Unicode, such as windows-1252")
    .addOption(
      new Option("--date-order <order>", "whether the day or the month comes first").choices([
        "dmy",
        "mdy",
      ]),
    )
    .option("--time-zone <zone>", "of times that name none (default: the program's)")
    .action(async (file, options) => (await import("./import.js")).importFile(file, options));

  command("export", "download a program's accepted records")
    .addOption(new Option("-f, --format <format>").choices(FORMATS).default("record"))
    .option("-o, --output <file>", "written only once it is whole (default: standard output)")
    .action(async (options) => (await import("./export.js")).exportFile(options));

  command("deliver <dir>", "make a folder or git repository equal to the accepted records").action(
    async (dir, options) => (await import("./deliver.js")).deliver(dir, options),
  );
}
