/** What a reviewer does, from finding a seat to answering. */
import { type Command, Option } from "commander";
import { collect, command, enumOption, lazily, listCommand, number } from "../options.js";

const seats = () => import("./seats.js");
const assignments = () => import("./assignments.js");

const SAVE = ["--save <dir>", "download the materials into DIR/ASSIGNMENT"] as const;

export function addReviewerCommands(program: Command): void {
  listCommand(program, "seats", "list the seats that you can claim")
    .option("--campaign <slug>", "only this campaign's")
    .option("--problem <slug>", "only this problem's")
    .addOption(
      new Option("-w, --watch", "then print each change; with --json, one a line").conflicts(
        "limit",
      ),
    )
    .action(lazily(seats, "seats"));

  command(
    program,
    "claim [process] [node]",
    "claim a seat, or else the next one, and print its bundle",
  )
    .option("--campaign <slug>", "the next seat of this campaign")
    .option("--problem <slug>", "the next seat of this problem")
    .option(...SAVE)
    .action(lazily(assignments, "claim"));

  command(program, "respond <assignment> [file]", "give your judgment, from options or a JSON file")
    .option("-r, --response <json>", "your answer, in the shape that the bundle gives")
    .option("-m, --rationale <markdown>", "your reasons")
    .option("--confidence <number>", "from 0 to 1", number)
    .option(
      "--cite <citation>",
      'a resource URI and a place in it, as "URI line 4" (repeatable)',
      collect,
    )
    .option("--assistance <provider/model>", "the model that helped you")
    .addHelpText(
      "after",
      `
The file, or - for standard input, holds "response" and any of "rationale_md",
"citations", "confidence" and "assistance". An option replaces the file's value.

Example: empanel respond ID -r '{"verdict":"accept"}' -m "The proof holds."`,
    )
    .action(lazily(() => import("./respond.js"), "respond"));

  command(program, "decline <assignment>", "give a seat up for good")
    .option("--reason <text>", "for the operators")
    .action(lazily(assignments, "decline"));

  command(program, "release <assignment>", "give a seat back, free to claim it again").action(
    lazily(assignments, "release"),
  );

  const statuses = ["pending", "accepted", "completed", "declined", "expired", "invalid"];
  listCommand(program, "assignments", "list your assignments, newest first")
    .addOption(enumOption("--status <status>", "`accepted` for those that you hold", statuses))
    .option("--campaign <slug>", "only this campaign's")
    .action(lazily(assignments, "list"));

  command(program, "assignment <assignment>", "print an assignment and its bundle again")
    .option(...SAVE)
    .action(lazily(assignments, "show"));
}
