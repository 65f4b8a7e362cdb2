import pino, { type DestinationStream, type Logger } from "pino";
import { codesOf, isOutage } from "../db/errors.js";

/** A driver's message can quote the row or the value at fault, so only an outage's is kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const heading = `${error.name}: ${error.message}`;
  const frames = error.stack?.split("\n").slice(heading.split("\n").length) ?? [];
  return {
    type: error.name,
    codes: codesOf(error),
    message: isOutage(error) ? error.message.trim().split("\n").at(-1) : undefined,
    stack: frames.filter((frame) => frame.startsWith("    at ")).map((frame) => frame.trim()),
  };
}

/** JSON lines. They hold ids, names of fields and codes, and never a secret or anything a user wrote. */
export const createLog = (
  level: string,
  destination: DestinationStream = pino.destination(2),
): Logger =>
  pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    destination,
  );
