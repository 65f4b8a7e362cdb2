import { allOf, around, isAt, matching, regex } from "../finding.js";
import { isFrequent } from "../words/lexicon.js";
import { parse } from "../words/packaged.js";

// Alphabets only: in scripts without spaces, an address would swallow the sentence around it.
const LETTER = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d`;
const LOCAL = String.raw`(?<![${LETTER}_])[${LETTER}_](?:[${LETTER}._%+-]|(?<=\b[A-Za-z]|\.[A-Za-z])'){0,63}`;
const LABEL = String.raw`[${LETTER}-]{1,63}`;
const AT = String.raw`(?: {0,2}[\[({<] ?(?:at|AT|@) ?[\])}>] {0,2}|%40|%2540|\\u0040| @ |_at_)`;
const DOT = String.raw`(?:\.|%2[Ee]| {0,2}[\[({<] ?(?:dot|DOT|\.) ?[\])}>] {0,2}| (?:dot|DOT) )`;

const PLAIN = regex("gu")`${LOCAL}@(?:${LABEL}\.){1,8}[\p{sc=Latin}\p{sc=Cyrillic}]{2,24}(?![\d])`;
const DISGUISED = regex("gu")`
  ${LOCAL}(?: (?:dot|DOT) ${LABEL}){0,3}(?:${AT}|@| (?:at|AT) )(?:${LABEL}${DOT}){1,5}[A-Za-z]{2,24}\b`;
const HAS_DISGUISE = regex("")`${AT}|\b(?:dot|DOT)\b|\[\.\]| at (?:gmail|yahoo|hotmail|outlook)\.`;

/** `logo@2x.png` and `git@github.com` are not mailboxes. */
const isMailbox = (value: string) =>
  !/^git@|@\d+\.\d+\.\d|\.(?:png|jpe?g|svg|webp|gif|[cm]?[jt]sx?|json|css|tgz|service|patch)$/.test(
    value,
  );

function isDisguisedMailbox(value: string): boolean {
  const [suffix = ""] = /[a-z]+$/i.exec(value) ?? [];
  if (!parse(`a.${suffix}`).isIcann || !HAS_DISGUISE.test(value)) return false;
  // "Hosted at acme dot com" names a site.
  const [, word = ""] = /^(\w+) at /.exec(value) ?? [];
  return (
    !/^(?:it|us|me|is|look|site|hosted|live)$/.test(word) &&
    !(isFrequent(word) && word.endsWith("ed"))
  );
}

const plain = matching(
  "EMAIL",
  PLAIN,
  (value, text, { end }) => isMailbox(value) && !isAt(text, end, /\(\w*\)/y),
);
const disguised = matching("EMAIL", DISGUISED, isDisguisedMailbox);

export const emails = allOf(around(/@/g, plain), around(new RegExp(HAS_DISGUISE, "g"), disguised));
