import { RE2JS } from "re2js";

const MAX_PATTERN_LENGTH = 1000;

/** Why a program's pattern cannot be used, or nothing when it can. */
export function patternProblem(pattern: string): string | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) {
    return `The pattern is longer than ${MAX_PATTERN_LENGTH} characters.`;
  }
  try {
    return RE2JS.compile(pattern).matches("") ? "The pattern matches empty text." : undefined;
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return `The pattern is not valid RE2, which has no lookaround or backreferences: ${reason}`;
  }
}
