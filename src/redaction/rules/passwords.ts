// Passwords and secrets of no known format, found from the sentence or command around them.
import {
  allOf,
  anyOf,
  type Finding,
  isAt,
  matchAt,
  matchesOf,
  matching,
  regex,
  setOf,
  trimEnd,
} from "../finding.js";
import type { Label } from "../placeholder.js";
import { isEveryday, isMadeOfWords } from "../words/lexicon.js";
import { isCode, isPlainWord, isStandIn, isTechnicalValue } from "./values.js";

const PASSWORD_WORD = anyOf(String.raw`
  pass(?:word|wd|phrase|code)s? pwd? pass(?=~?(?:is|was|:|=)|~\S*\d) creds credentials? passwort kennwort
  contraseña mot~de~passe senha wachtwoord (?:log(?:ged|ging|s)?|sign(?:ed|ing|s)?)[~-]?in(?=~(?:with|as|using|is)\b|:)
`);
const CUE = regex(
  "gi",
)`(?<![a-z\d.$/-])(?:(?<password>${PASSWORD_WORD})|(?:api[ -]?)?(?:secret|token|key)s?|cookie|session(?: id)?)(?![\w(])`;
const NEXT_WORD =
  /(?<gap>[\s:=,>]{1,8}|)(?:(?<quote>["'`“‘]|\*\*)(?<quoted>[^\n"'`”’]{1,100}?)(?:["'`”’]|\*\*)(?!\w)|(?<value>\S{1,500}))/y;
const MAX_WORDS_BETWEEN = 9;

/** The words after which the next one is the value itself. */
const INTRODUCERS = setOf(
  "is was to as be it's its now ist es est é - – — / -> → => use try tried using typed entered",
);
const ENDS_CLAUSE = /[.,;]?(?:$|\r?\n)|[.,;] | (?:and|but|if)\b/y;
const DESCRIPTION =
  /(?:ed|ing|ble|ive|ory|ary|ent|ly|al|ous|ic|less)$|^(?:in|un)|^(?:blank|invalid|weak|reset|secure|fine|okay|null|case|hidden|stolen|stale|expire|plaintext|gone|forgotten|broken)$/;

/** Digits or symbols mixed into letters, or letters that spell nothing. */
function isPasswordShaped(value: string): boolean {
  if (value.length < 5 || /^[^@]+@[^@]+\.[a-z]{2,}$|^#\d+$|^--?[a-z-]+$/i.test(value)) return false;
  if (/^[\p{L}./_'’()-]+$/u.test(value))
    return /\p{Ll}\p{Lu}/u.test(value) && !isMadeOfWords(value);
  return /[A-Za-z]/.test(value) && /[\d!@#$%^&*+?~]/.test(value) && !/^[a-z]+[!?]+$/i.test(value);
}

function isPassword(value: string, isIntroduced: boolean, isLast: boolean): boolean {
  if (isPasswordShaped(value) && !isCode(value)) return true;
  if (!isIntroduced || value.length < 4 || !/^[\w!-]+$/.test(value)) return false;
  if (/^\d+$/.test(value)) return isLast || value.length >= 6;
  if (/^[a-z]+(?:-[a-z]+){2,}$/.test(value)) return isLast;
  if (!isPlainWord(value)) return !isCode(value) || (isLast && /^[A-Z][a-z]/.test(value));
  const word = value.toLowerCase();
  return isLast && !word.includes("-") && !isEveryday(word) && !DESCRIPTION.test(word);
}

/** Keys and tokens are generated, and their names are common words, so they must look the part. */
function isGenerated(value: string, isIntroduced: boolean): boolean {
  if (!/^[\w+/=.:%~!@#$^&*|-]+$/.test(value) || isCode(value)) return false;
  return (
    value.length >= (isIntroduced ? 8 : 16) &&
    /[a-z]/i.test(value) &&
    (/\d/.test(value)
      ? value.length >= 16 || !isMadeOfWords(value) || /\d{3}/.test(value)
      : value.length >= 16 && !isMadeOfWords(value))
  );
}

/** Walks the rest of a cue's sentence to the first word that can be its value. */
function valueAfter(text: string, cueEnd: number, label: Label): Finding[] {
  let offset = cueEnd;
  let previous = "";
  for (let count = 0; count <= MAX_WORDS_BETWEEN; count++) {
    const match = matchAt(text, offset, NEXT_WORD);
    if (!match) break;
    const { gap = "", quote = "", quoted, value: raw = "" } = match.groups ?? {};
    const isLabelled = /[:=]/.test(gap) || previous.endsWith(":");
    const isIntroduced = isLabelled || INTRODUCERS.has(previous);
    if (gap.includes("\n") && !isIntroduced && count > 0) break;
    if (count === 0 && (gap === "" || gap.includes("=")) && !/^['’]s$/.test(raw)) break;

    const bare = quoted ?? trimEnd(raw.replace(/^\(/, ""), ".,;:)\"'`");
    const start = offset + gap.length + quote.length + Number(raw.startsWith("("));
    const end = start + bare.length;
    const isClose = isIntroduced && count <= 5;
    const isValue =
      label !== "PASSWORD"
        ? isGenerated(bare, isClose)
        : quoted !== undefined
          ? isPasswordShaped(bare) ||
            ((isClose || count === 0) &&
              !isCode(bare) &&
              !/\b(?:invalid|incorrect|wrong|error|password)\b/i.test(bare))
          : isPassword(
              bare,
              isClose && (isLabelled || count <= 1 || !isPlainWord(bare)),
              isAt(text, end, ENDS_CLAUSE),
            );
    if (isValue && !isStandIn(bare) && !isTechnicalValue(bare)) return [{ start, end, label }];

    // A placeholder here is the value, already removed.
    if (/[.?!;]$|^["'`]?\uFFFC{12}/.test(raw) && !/^\uFFFC{9,11}$/.test(raw)) break;
    if (/^(?:commit|sha|hash|version|build|error|request|trace)$/i.test(bare)) break;
    previous = raw.toLowerCase();
    offset += match[0].length;
  }
  return [];
}

function inProse(text: string): Finding[] {
  return matchesOf(text, CUE).flatMap((cue) =>
    valueAfter(text, cue.index + cue[0].length, cue.groups?.password ? "PASSWORD" : "SECRET"),
  );
}

const VALUE_FIRST = regex(
  "gi",
)`(?<![^\s"'\x60])[^\s"'\x60]{5,64}(?=["'\x60]? (?:as|is|was|for) (?:the|my|our|a|his|her|their) (?:\w{1,12} )?password\b)`;
const IN_COMMAND = regex("g")`
  (?:\b(?:mysql|mysqldump|mariadb)\b[^\n]{0,120}? -p
  |\b(?:sshpass|login|mongo|mongosh)\b[^\n]{0,120}? -p[ ]?
  |\bsqlcmd\b[^\n]{0,120}? -P[ ]
  |\bredis-cli\b[^\n]{0,120}? -a[ ]
  |\s(?:-u|--user)[ =]["']?[\w.@-]{1,64}:(?!\d+\b)
  |\s--(?:[a-z]{1,12}-){0,2}(?:password|pass|token|secret|api-key)[ ](?=["']|\S{0,40}[\d!@#_])
  |(?:IDENTIFIED BY|identified by|PASSWORD)[ ](?=')
  )["']?(?<value>[^\s"'\x60-][^\s"'\x60]{2,200})`;

const isLiteral = (value: string) => !isStandIn(value) && !isCode(value);

export const passwords = allOf(
  inProse,
  matching(
    "PASSWORD",
    VALUE_FIRST,
    (value) => isLiteral(value) && isPasswordShaped(value) && !isTechnicalValue(value),
  ),
  matching("PASSWORD", IN_COMMAND, isLiteral),
);
