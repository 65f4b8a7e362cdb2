import type { Command } from "commander";
import { command, enumOption, lazily, listCommand } from "../options.js";

export function addPeopleCommands(program: Command): void {
  addUserCommands(program.command("user").description("manage users"));
  addTokenCommands(program.command("token").description("manage access tokens"));
  addOrganizationCommands(
    program.command("org").description("manage organizations and their members"),
  );
}

function addUserCommands(user: Command): void {
  const load = () => import("./users.js");
  command(user, "create <handle>", "create a user, and print their token once")
    .option("--email <address>", "for single sign-on")
    .action(lazily(load, "create"));
  listCommand(user, "list", "list users")
    .option("--search <text>", "in the handle or email")
    .option("--campaign <slug>", "only its reviewers")
    .option("--organization <slug>", "only its members")
    .action(lazily(load, "list"));
  command(user, "disable <user>", "stop all of a user's tokens").action(lazily(load, "disable"));
  command(user, "enable <user>", "undo that").action(lazily(load, "enable"));
}

function addTokenCommands(token: Command): void {
  const load = () => import("./tokens.js");
  const scopes = ["read", "contribute", "operate"];
  command(token, "create <user>", "print a new token for a user")
    .addOption(enumOption("--scope <scopes...>", "default: read and contribute", scopes))
    .option("--label <text>", "what it is for")
    .action(lazily(load, "create"));
  listCommand(token, "list [user]", "list tokens, without their secrets").action(
    lazily(load, "list"),
  );
  command(token, "revoke <id>", "end a token at once").action(lazily(load, "revoke"));
  command(token, "recover", "print a new operator token, given access to the database")
    .addHelpText(
      "after",
      "\nRun it with the server's DATABASE_URL or EMPANEL_DATA_DIR.\nOn the embedded database, stop the server first.",
    )
    .action(lazily(() => import("./recover.js"), "recover"));
}

function addOrganizationCommands(org: Command): void {
  const load = () => import("./organizations.js");
  command(org, "create <slug>", "create an organization")
    .option("--name <text>", "shown beside the slug")
    .action(lazily(load, "create"));
  listCommand(org, "list", "list organizations").action(lazily(load, "list"));
  command(org, "add <slug> <users...>", "add members").action(lazily(load, "add"));
  command(org, "remove <slug> <users...>", "remove members").action(lazily(load, "remove"));
}
