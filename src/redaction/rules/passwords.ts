// Passwords and secrets of no known format, found among the words that follow a cue.
import {
  anyOf,
  type Finding,
  isAt,
  MASK,
  matchAt,
  matchesOf,
  type Range,
  regex,
  setOf,
  trimEnd,
} from "../finding.js";
import { isEveryday, isFrequent, isMadeOfWords } from "../words/lexicon.js";
import {
  isCode,
  isPlainWord,
  isStandIn,
  isTechnicalValue,
  isVersionedName,
  looksRandom,
} from "./values.js";

const PASSWORD_WORD = anyOf(String.raw`
  pass?w[o0]?r?ds? pass(?:phrase|code)s? pwd? p/w pass(?=~?(?:is|was|:|=)|~\S*\d) creds credentials? passwort kennwort
  contraseña mot~de~passe senha wachtwoord hasło heslo lösenord passord adgangskode salasana jelszó şifre shared~secret
  (?:log(?:ged|ging|s)?|sign(?:ed|ing|s)?)[~-]?in(?=~(?:with|as|using|is)\b|:)
`);
const CUE = regex("gi")`
  (?<![a-z\d.$/-])(?:(?<password>${PASSWORD_WORD})|(?:api[ -]?)?(?:secret|token|key)s?|bearer|cookie|session(?: id)?)(?![\w(])`;
const NEXT_WORD =
  /(?<gap>[\s:=,>]{1,8}|)(?:(?<quote>["'`“‘]|\*\*)(?<quoted>[^\n"'`”’]{1,100}?)(?:["'`”’]|\*\*)(?!\w)|(?<value>(?:(?!<\/)\S){1,500}))/y;
const MAX_WORDS_BETWEEN = 12;
const MAX_REACH = 200;

/** The words after which the next one is the value itself. */
const INTRODUCERS = setOf(
  ": is was to as be it's its now ist es est é - – — / -> → => use try tried using typed entered",
);
const AFTER_OWNER = /(?<=password(?:,| for| on| of) [^\n]{1,60} (?:is|was) )/iy;
const REFERS_BACK = / (?:it(?:['’]s| is| was)|(?:the )?new one|use|try)\b/iy;
export const QUOTED_MESSAGE =
  /\b(?:invalid|incorrect|wrong|error|password)\b.* | .*\b(?:invalid|incorrect|wrong|error|password)\b/i;
const ENDS_CLAUSE = /[.,;]?(?:$|\r?\n)|[.,;)] | (?:and|but|if|before|which|btw|lol)\b/y;
export const DESCRIPTION =
  /(?:ed|ing|ble|ive|ory|ary|ent|ly|al|ous|ic|less)$|^(?:in|un)|^(?:blank|invalid|weak|reset|secure|fine|okay|null|case|hidden|stolen|stale|expire|plaintext|gone|forgotten|broken)$/;

const WELL_KNOWN = /^(?:qwerty|asdf|letmein|changeme|changeit|iloveyou)[a-z]*$/;

/** Digits or symbols mixed into letters, or letters that spell nothing. */
export function isPasswordShaped(value: string): boolean {
  if (WELL_KNOWN.test(value)) return true;
  if (value.length < 5 || /^[^@]+@[^@]+\.[a-z]{2,}$|^#\d+$|^--?[a-z-]+$|\]\(/i.test(value))
    return false;
  if (/^[\p{L}./_'’()-]+$/u.test(value))
    return /\p{Ll}\p{Lu}/u.test(value) && !isMadeOfWords(value);
  return /[A-Za-z]/.test(value) && /[\d!@#$%^&*+?~]/.test(value) && !/^[a-z]+[!?]+$/i.test(value);
}

/** A word after a cue, and what stands between the two. */
interface Candidate extends Range {
  value: string;
  isQuoted: boolean;
  /** How many words lie between it and the cue. */
  distance: number;
  /** The word before it, or a colon. */
  lead: string;
}

/** The words that follow a cue in its sentence. */
function* wordsAfter(text: string, cueEnd: number): Generator<Candidate> {
  let offset = cueEnd;
  let previous = "";
  for (let distance = 0; distance <= MAX_WORDS_BETWEEN && offset - cueEnd < MAX_REACH; distance++) {
    const match = matchAt(text, offset, NEXT_WORD);
    if (!match) return;
    const { gap = "", quote = "", quoted, value: raw = "" } = match.groups ?? {};
    const lead = /[:=]/.test(gap) || previous.endsWith(":") ? ":" : previous;
    if (gap.includes("\n") && distance > 0 && !INTRODUCERS.has(lead)) return;
    // An assignment is a field, which has its own rule.
    if (distance === 0 && (gap === "" || gap.includes("=")) && !/^['’]s$/.test(raw)) return;

    const value = quoted ?? trimEnd(raw.replace(/^\(/, ""), ".,;:)\"'`");
    const start = offset + gap.length + quote.length + Number(raw.startsWith("("));
    yield {
      start,
      end: start + value.length,
      value,
      isQuoted: quoted !== undefined,
      distance,
      lead,
    };

    offset += match[0].length;
    previous = raw.toLowerCase().replace(/^\(/, "");
    if (/[.?!;]$/.test(raw) && !isAt(text, offset, REFERS_BACK)) return;
    if (/^(?:commit|sha|hash|version|build|error|request|trace)$/i.test(value)) return;
  }
}

function isPassword(
  text: string,
  { value, start, end, isQuoted, distance, lead }: Candidate,
): boolean {
  const isIntroduced = INTRODUCERS.has(lead);
  // A type or a variable in a list: `password: BinaryLike,`.
  if (
    lead === ":" &&
    !isQuoted &&
    /^[A-Za-z]+$/.test(value) &&
    isAt(text, end, /[;)]|,(?:\r?\n| \w+\??:)/y)
  )
    return false;
  if (isPasswordShaped(value) && !isCode(value)) {
    return (
      (isIntroduced && (distance <= 5 || !/_/.test(value))) ||
      distance === 0 ||
      !isVersionedName(value)
    );
  }
  // A passphrase, unlike "out-of-date", has no small words.
  if (
    distance <= 1 &&
    /^[a-z]{3,}(?:-[a-z]{3,}){2,}$/.test(value) &&
    !/pass|reset|-(?:the|and|for|not)-/.test(value)
  )
    return true;
  if (distance > 5 || (!isIntroduced && !(isQuoted && distance === 0))) return false;
  if (isQuoted) return !isCode(value) && !QUOTED_MESSAGE.test(value);
  if (value.length < 4 || !/^[\w!-]+$/.test(value)) return false;

  const isLast = isAt(text, end, ENDS_CLAUSE);
  if (/^\d+$/.test(value)) return isLast || value.length >= 6;
  if (/^[a-z]+(?:-[a-z]+){2,}$/.test(value)) return isLast;
  // "URL-encoded"
  if (/^[A-Z]+-[a-z]+$/.test(value) && isMadeOfWords(value)) return false;
  if (!isPlainWord(value)) return !isCode(value) || (isLast && /^[A-Z][a-z]/.test(value));

  // A dictionary word must end the clause, and must not describe the password.
  const word = value.toLowerCase();
  if (!isLast || word.includes("-") || DESCRIPTION.test(word)) return false;
  if (lead === ":" && distance === 0) return !isAt(text, end, /[,;]/y);
  if (lead === ":" || distance <= 1) return !isFrequent(word);
  return isAt(text, start, AFTER_OWNER) && !isEveryday(word);
}

/** Keys and tokens are generated, and their names are common words, so they must look the part. */
function isGenerated({ value, lead, distance }: Candidate): boolean {
  const isNear = INTRODUCERS.has(lead) ? distance <= 5 : distance === 0 && looksRandom(value);
  if (value.length < (isNear ? 8 : 16)) return false;
  if (!/^[\w+/=.:%~!@#$^&*|-]+$/.test(value) || /=[^=]/.test(value) || isCode(value)) return false;
  if (!/\d/.test(value)) return value.length >= 16 && !isMadeOfWords(value);
  return (
    /[a-z]/i.test(value) && (/\d{3}/.test(value) || !isMadeOfWords(value) || looksRandom(value))
  );
}

/** "The secret is Tulip#88": a person chose it, so it looks like a password. */
const isChosen = ({ value, lead, distance }: Candidate) =>
  distance === 1 &&
  (lead === "is" || lead === "was") &&
  value.length >= 8 &&
  isPasswordShaped(value) &&
  !/^[a-z\d]+(?:[./:-][a-z\d]+)+$/.test(value) &&
  !isCode(value) &&
  !isVersionedName(value);

export const isLiteral = (value: string) => !isStandIn(value) && !isTechnicalValue(value);

export function passwordsInProse(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const cue of matchesOf(text, CUE)) {
    const label = cue.groups?.password ? "PASSWORD" : "SECRET";
    let isAnswered = false;
    for (const candidate of wordsAfter(text, cue.index + cue[0].length)) {
      const { start, end, value, lead } = candidate;
      // After one value, only another that is introduced counts: "it was X, and now it is Y".
      const isWanted: boolean = !isAnswered || (INTRODUCERS.has(lead) && isPasswordShaped(value));
      const isValue: boolean =
        isWanted &&
        (label === "PASSWORD"
          ? isPassword(text, candidate)
          : isGenerated(candidate) || (!/^keys?$/i.test(cue[0]) && isChosen(candidate))) &&
        isLiteral(value);
      if (isValue) findings.push({ start, end, label });
      isAnswered ||= isValue || (value.startsWith(MASK) && INTRODUCERS.has(lead));
    }
  }
  return findings;
}
