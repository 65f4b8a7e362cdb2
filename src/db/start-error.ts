/** The database cannot be opened. The message is one line for the operator, with no password. */
export class DatabaseStartError extends Error {
  override name = "DatabaseStartError";
}

/** What went wrong, in one line. */
export function reasonOf(error: unknown): string {
  // Node reports a host with several addresses as an AggregateError with no message.
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  const message = error instanceof Object && "message" in error ? error.message : error;
  return String(message).replace(/\s+/g, " ").replace(/\.$/, "");
}

/** The system error code or SQLSTATE, if there is one. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Object && "code" in error ? String(error.code) : undefined;
}
