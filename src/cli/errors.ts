/** How a command ends. Scripts rely on these three codes. `--wait` adds one for each other outcome. */
export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

/** The command was refused or could not finish. The message is all that the user needs. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly code = "FAILED",
  ) {
    super(message);
  }
}

/** The command was called wrongly, and did nothing. */
export class UsageError extends Failure {
  constructor(message: string) {
    super(message, "USAGE");
  }
}

/** The system's name for what went wrong, such as `ECONNREFUSED`, from an error or its causes. */
export function systemCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : systemCode(error.cause);
}
