/** Runs a command line, and turns however it ends into a message and an exit code. */
import { type Command, CommanderError } from "commander";
import { ApiError } from "../client/errors.js";
import { Refusal } from "../engine/refusal.js";
import { EXIT, Failure, systemCode, UsageError } from "./errors.js";
import { note, printJson } from "./output.js";

export async function run(program: Command): Promise<void> {
  // Not from the parser, which stops at a bad option before it has read the rest.
  const json = process.argv.includes("--json");
  // The reader has gone, as `head` does. What was printed is not the whole result.
  process.stdout.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") note(error.message);
    process.exit(EXIT.failed);
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
      if (json && error.exitCode !== 0) printFailure(new UsageError(error.message));
      return;
    }
    const failure = failureOf(error);
    note(failure.message);
    if (json) printFailure(failure);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

const printFailure = ({ code, message }: Failure) => printJson({ error: { code, message } });

/** Anything else is a fault of ours, and keeps its stack trace. */
function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof ApiError) return new Failure(error.message, error.code);
  if (error instanceof Refusal) return new Failure(error.message, error.errors[0]?.code);
  if (error instanceof Error && "syscall" in error) {
    return new Failure(error.message, systemCode(error));
  }
  throw error;
}
