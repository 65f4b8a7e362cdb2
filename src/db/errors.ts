/** Tells database errors apart, whether they came through pg or through Prisma. */
import pg from "pg";
import { Prisma } from "./generated/prisma/client.js";

export function codesOf(error: unknown): string[] {
  if (typeof error !== "object" || error === null) return [];
  const fields: Partial<Record<string, unknown>> = error;
  const own = [fields.code, fields.originalCode].filter((code) => typeof code === "string");
  const wrapped =
    error instanceof Prisma.PrismaClientKnownRequestError
      ? error.meta?.driverAdapterError
      : fields.cause;
  return [...own, ...codesOf(wrapped)];
}

const hasCode = (error: unknown, pattern: RegExp): boolean =>
  codesOf(error).some((code) => pattern.test(code));

export const isUniqueViolation = (error: unknown): boolean => hasCode(error, /^(23505|P2002)$/);

export const isDeadlock = (error: unknown): boolean => hasCode(error, /^(40P01|P2034)$/);

export const isLockTimeout = (error: unknown): boolean => hasCode(error, /^55P03$/);

// Connection faults, a full disk, a closed database, a lock that stays held, a shutdown, and their
// names in Node and in Prisma.
const OUTAGE_CODE =
  /^(08|53|55000|55P03|57P|58|25P03|25006|E(CONN|PIPE|TIMEDOUT|HOSTUNREACH|NOTFOUND|AI_AGAIN)|P10(01|02|08|17)|P20(24|28|37))/;
// pg gives these no code.
const OUTAGE_MESSAGE =
  /^(Connection terminated|Client has encountered a connection|timeout exceeded when)/;

/** The database is down, full or out of reach: nothing is wrong with the request. */
export const isOutage = (error: unknown): boolean =>
  hasCode(error, OUTAGE_CODE) || (error instanceof Error && OUTAGE_MESSAGE.test(error.message));

/** An error that is not the server's answer leaves a commit in doubt, so it counts as an outage. */
export function rethrowUnanswered(error: unknown): never {
  if (error instanceof pg.DatabaseError || isOutage(error)) throw error;
  throw Object.assign(new Error("The database did not answer.", { cause: error }), {
    code: "08007",
  });
}
