/** What a caller is told of an error, on any surface. */
import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { isOutage } from "../db/errors.js";
import { type ErrorCode, Refusal, type UserError } from "../engine/refusal.js";
import { RequestError, type RequestErrorCode } from "../services/errors.js";

export interface Fault {
  code: ErrorCode | RequestErrorCode | "INTERNAL_SERVER_ERROR";
  message: string;
  errors?: UserError[];
}

export function faultOf(error: unknown, log: Logger): Fault {
  if (error instanceof RequestError) return { code: error.code, message: error.message };
  if (error instanceof Refusal) {
    return {
      code: error.errors[0]?.code ?? "INVALID_INPUT",
      message: error.message,
      errors: error.errors,
    };
  }
  const reference = randomUUID();
  log.error({ err: error, reference }, "request failed");
  return isOutage(error)
    ? {
        code: "UNAVAILABLE",
        message: "The database is unavailable or out of space. Retry shortly.",
      }
    : {
        code: "INTERNAL_SERVER_ERROR",
        message: `Unexpected error. The server's log has it as ${reference}.`,
      };
}

const STATUS: Partial<Record<Fault["code"], number>> = {
  INVALID_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_ELIGIBLE: 403,
  CONFLICT_OF_INTEREST: 403,
  NOT_FOUND: 404,
  CURSOR_EXPIRED: 410,
  LIMIT_EXCEEDED: 413,
  INVALID_PROTOCOL: 422,
  INVALID_RESPONSE: 422,
  TOO_MANY_CLAIMS: 429,
  TOO_MANY_REQUESTS: 429,
  INTERNAL_SERVER_ERROR: 500,
  UNAVAILABLE: 503,
};

/** The rest are conflicts with the present state. */
export const statusOf = ({ code }: Fault): number => STATUS[code] ?? 409;
