/** What operators and program managers do. */
import { type Command, Option } from "commander";
import { enumOption, command, lazily, listCommand } from "../options.js";
import { addPeopleCommands } from "./people-commands.js";
import { addProgramCommands } from "./program-commands.js";

export function addOperatorCommands(program: Command, protocol: Command): void {
  command(program, "apply <file>", "set a server up from one YAML or JSON file; safe to repeat")
    .option("-n, --dry-run", "check the file and say what would change")
    .action(lazily(() => import("../apply/apply.js"), "apply"));
  addReviewCommands(program.command("review").description("start, follow and cancel reviews"));
  addProtocolCommands(protocol);
  addPeopleCommands(program);
  addCampaignCommands(
    program.command("campaign").description("manage campaigns and their reviewers"),
  );
  addProgramCommands(program);
}

const WAIT = ["-w, --wait", "wait for the outcome, and exit with its code"] as const;
const WAIT_CODES =
  "\nWith --wait, exits with 0 for accept, 3 reject, 4 unresolved and 5 inconclusive.";

function addReviewCommands(review: Command): void {
  const load = () => import("./reviews.js");
  const ofNewSubject = [
    "title",
    "summary",
    "notes",
    "campaign",
    "problem",
    "submitter",
    "organization",
  ];
  command(review, "start [files...]", "submit files as a subject, and start its review")
    .requiredOption("--protocol <slug>", "or a protocol's id")
    .option("--campaign <slug>", "whose reviewers judge it")
    .option("--problem <slug>", "that it answers, which also gives the campaign")
    .option("--title <text>", "default: the first file's name")
    .option("--summary <text>", "what it claims")
    .option("--notes <text>", "which a protocol can hide from reviewers")
    .option("--submitter <user>", "on whose behalf, so that their conflicts count")
    .option("--organization <slug>", "the submitter's")
    .addOption(
      new Option("--subject <id>", "review an existing subject instead").conflicts(ofNewSubject),
    )
    .option("--distinct-reviewers", "let nobody sit on two nodes")
    .option(...WAIT)
    .addHelpText("after", WAIT_CODES)
    .action(lazily(load, "start"));
  command(review, "show <process>", "print a review; with --json, the record that `audit` reads")
    .option(...WAIT)
    .addHelpText("after", WAIT_CODES)
    .action(lazily(load, "show"));
  listCommand(review, "list", "list reviews, newest first")
    .option("--campaign <slug>", "only this campaign's")
    .option("--protocol <slug>", "only those under this protocol")
    .addOption(enumOption("--status <status>", "only these", ["queued", "running", "finished"]))
    .addOption(enumOption("--outcome <outcome>", "only these", ["accept", "reject", "unresolved"]))
    .action(lazily(load, "list"));
  command(review, "cancel <process>", "end a review as inconclusive").action(
    lazily(load, "cancel"),
  );
}

function addProtocolCommands(protocol: Command): void {
  const load = () => import("./protocols.js");
  command(protocol, "publish <slug> <file>", "publish a document, which the slug then names")
    .option("--title <text>", "default: the slug")
    .action(lazily(load, "publish"));
  listCommand(protocol, "list", "list the published protocols")
    .option("--all", "with the versions that their slugs no longer name")
    .action(lazily(load, "list"));
  command(protocol, "yank <protocol>", "let no new review start on it").action(
    lazily(load, "yank"),
  );
  command(protocol, "restore <protocol>", "undo a yank").action(lazily(load, "restore"));
}

function addCampaignCommands(campaign: Command): void {
  const load = () => import("./campaigns.js");
  command(campaign, "create <slug>", "create a campaign")
    .option("--title <text>", "shown beside the slug")
    .option("--public", "let anyone read its reviews, without signing in")
    .action(lazily(load, "create"));
  listCommand(campaign, "list", "list campaigns").action(lazily(load, "list"));
  command(campaign, "add <slug> <users...>", "name reviewers").action(lazily(load, "add"));
  command(campaign, "remove <slug> <users...>", "remove reviewers").action(lazily(load, "remove"));
}
