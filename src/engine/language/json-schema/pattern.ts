import { RE2JS } from "re2js";
import type { Evaluation } from "./evaluation.js";

const MAX_PATTERN_LENGTH = 4000;

/** Runs in time linear in the text, and charges the evaluation for the worst case. */
export type Pattern = (text: string, evaluation: Evaluation) => boolean;

/** Unicode properties that ECMAScript also knows by a long name, and RE2 only by the short. */
const CATEGORIES = new Map([
  ["Letter", "L"],
  ["Lowercase_Letter", "Ll"],
  ["Uppercase_Letter", "Lu"],
  ["Mark", "M"],
  ["Number", "N"],
  ["Decimal_Number", "Nd"],
  ["digit", "Nd"],
  ["Punctuation", "P"],
  ["Symbol", "S"],
  ["Currency_Symbol", "Sc"],
  ["Separator", "Z"],
  ["Space_Separator", "Zs"],
  ["Control", "Cc"],
]);

/** What reading a pattern costs, in instructions. A Unicode property is hundreds of ranges. */
export const parsingCost = (source: string): number =>
  source.length + 100 * (source.match(/\\p/gi)?.length ?? 0);

/** Throws a sentence for the schema's author when the pattern cannot be run exactly. */
export function compilePattern(source: string): { pattern: Pattern; size: number } {
  if (source.length > MAX_PATTERN_LENGTH) {
    throw new Error(`A pattern can have at most ${MAX_PATTERN_LENGTH} characters.`);
  }
  const program = toRe2(ecmaScript(source));
  const size = program.programSize();
  const pattern: Pattern = (text, evaluation) => {
    evaluation.budget.spend(1 + (text.length * size) / 32);
    return program.test(text);
  };
  return { pattern, size };
}

const reason = (error: unknown): string => String(error).replace(/^.*(\/u|regexp): /s, "");

/** JSON Schema's patterns are ECMAScript's, so its parser has the say on syntax. */
function ecmaScript(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch (error) {
    throw new Error(`This is not a regular expression in Unicode mode: ${reason(error)}.`);
  }
}

function toRe2(expression: RegExp): RE2JS {
  try {
    return RE2JS.compile(respell(RE2JS.translateRegExp(expression)));
  } catch (error) {
    throw new Error(
      `RE2 cannot run this pattern (${reason(error)}). Write it without lookaround, backreferences or counts above 1000.`,
    );
  }
}

const TOKEN = /\\[pPx]\{[^}]*\}|\\.|\[(?:\\.|[^\\\]])*\]|\{[\d,]+\}/gs;

/** Mends what re2js's translation leaves with another meaning, or with none. */
function respell(source: string): string {
  return source.replace(TOKEN, (token) => {
    // RE2 reads a{01} as plain text, and [: inside a class as the start of a POSIX class.
    if (token.startsWith("{")) return token.replace(/\d+/g, (digits) => String(Number(digits)));
    if (!token.startsWith("[")) return respellEscape(token);
    return `[${token.slice(1).replace(/\\[pP]\{[^}]*\}|\\.|\[/gs, respellEscape)}`;
  });
}

function respellEscape(token: string): string {
  if (token === "[") return "\\[";
  const name = /^\\[pP]\{(?:(?:Script|sc|General_Category|gc)=)?(.*)\}$/.exec(token)?.[1];
  return name ? `${token.slice(0, 2)}{${CATEGORIES.get(name) ?? name}}` : token;
}
