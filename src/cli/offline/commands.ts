/** The commands that need no server. Each loads its own code, so that the others start quickly. */
import { type Command, Option } from "commander";
import { collect } from "../options.js";
import { jsonOption } from "../output.js";

export function addOfflineCommands(program: Command, protocol: Command): void {
  addProtocolCommands(protocol);

  program
    .command("audit")
    .description("recompute a process record's hashes, reductions and outcome, with no server")
    .argument("<file>", "the record as JSON, or - for standard input")
    .addOption(jsonOption())
    .addHelpText("after", "\nExits with 0 only if the record is finished and wholly confirmed.")
    .action(async (file, options) => (await import("./audit.js")).auditFile(file, options));

  program
    .command("redact")
    .description("replace personal data and secrets in a text with placeholders, with no server")
    .argument("[file]", "UTF-8 text, or - for standard input", "-")
    .option("--remove <term>", "also remove this term (repeatable)", collect)
    .option("--keep <term>", "do not take this term for a name (repeatable)", collect)
    .option("--keep-domain <domain>", "leave this domain and its subdomains (repeatable)", collect)
    .addOption(jsonOption())
    .action(async (file, options) => (await import("./redact.js")).redactFile(file, options));
}

function addProtocolCommands(protocol: Command): void {
  protocol
    .command("check")
    .description("name each fault of a document, with its line, column and rule")
    .argument("<files...>", "documents as JSON, or - for standard input")
    .addOption(jsonOption())
    .addHelpText("after", "\nSkills cannot be checked offline. Publishing checks them.")
    .action(async (files, options) => (await import("./check.js")).checkFiles(files, options));

  protocol
    .command("templates")
    .description("list the templates and their parameters")
    .addOption(jsonOption())
    .action(async (options) => (await import("./templates.js")).listTemplates(options));

  protocol
    .command("new")
    .description("print a document made from a template")
    .argument("<template>", "one of those that `empanel protocol templates` lists")
    .argument("[parameters...]", "each as NAME=VALUE, with commas between the items of a list")
    .addOption(jsonOption())
    .addHelpText("after", "\nExample: empanel protocol new parallel_k_of_n reviewers=5 k=4")
    .action(async (name, pairs, options) =>
      (await import("./templates.js")).newProtocol(name, pairs, options),
    );

  protocol
    .command("graph")
    .description("print a diagram of a document")
    .argument("<file>", "the document as JSON, or - for standard input")
    .addOption(
      new Option("--format <format>", "its language")
        .choices(["mermaid", "dot"])
        .default("mermaid"),
    )
    .addOption(jsonOption())
    .action(async (file, options) => (await import("./graph.js")).graphFile(file, options));
}
