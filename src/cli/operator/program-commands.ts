import { Argument, type Command } from "commander";
import { command, lazily, listCommand, number } from "../options.js";

const PROGRAM = ["-p, --program <slug>", "the RLHF program"] as const;
const load = () => import("./programs.js");

export function addProgramCommands(root: Command): void {
  const program = root.command("program").description("manage RLHF programs and their roles");
  command(program, "create <slug>", "create a program; `apply` has every setting")
    .option("--second-annotator-rate <rate>", "from 0.2, the default, to 1", number)
    .option("--time-zone <zone>", "of its working days (default: UTC)")
    .option("--protocol <slug>", "in place of the built-in second-annotator review")
    .action(lazily(load, "create"));
  listCommand(program, "list", "list your programs").action(lazily(load, "list"));
  listCommand(program, "members <slug>", "list its members and their roles").action(
    lazily(load, "members"),
  );
  for (const [name, description] of [
    ["grant", "give users a role"],
    ["revoke", "take a role away"],
  ] as const) {
    command(program, `${name} <slug>`, description)
      .addArgument(new Argument("<role>").choices(["author", "annotator", "reader", "manager"]))
      .argument("<users...>")
      .action(lazily(load, name));
  }

  command(root, "report", "print a program's figures beside their targets")
    .requiredOption(...PROGRAM)
    .option("--from <day>", "the first day, as YYYY-MM-DD")
    .option("--to <day>", "the last day")
    .action(lazily(() => import("./report.js"), "report"));

  const consent = root.command("consent").description("act on a customer's opt-out");
  command(
    consent,
    "withdraw",
    "erase the records of a ticket or a customer, and bar them, for good",
  )
    .requiredOption(...PROGRAM)
    .option("--ticket <id>", "the helpdesk's id, or a record's ticket token")
    .option("--customer <ref>", "the customer_ref that the drafts had")
    .option("-n, --dry-run", "list the records and change nothing")
    .action(lazily(load, "withdrawConsent"));
}
