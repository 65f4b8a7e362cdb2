export const ERROR_CODES = [
  "NOT_FOUND",
  "INVALID_INPUT",
  "DUPLICATE",
  "INVALID_PROTOCOL",
  "PROTOCOL_YANKED",
  "NOT_ELIGIBLE",
  "CONFLICT_OF_INTEREST",
  "NO_SEAT_OPEN",
  "TOO_MANY_CLAIMS",
  "ALREADY_REVIEWED",
  "HOLD_EXPIRED",
  "ALREADY_SETTLED",
  "INVALID_RESPONSE",
  "NO_CONSENT",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface UserError {
  code: ErrorCode;
  message: string;
  /** A JSON Pointer into the input. */
  path?: string;
  /** The static validation rule, for `INVALID_PROTOCOL`. */
  rule?: number;
}

/** A "no" that the caller can act on. Whatever was refused has changed nothing. */
export class Refusal extends Error {
  constructor(readonly errors: UserError[]) {
    super(errors.map((error) => error.message).join(" "));
  }
}

export function refuse(code: ErrorCode, message: string, path?: string): never {
  throw new Refusal([{ code, message, path }]);
}
