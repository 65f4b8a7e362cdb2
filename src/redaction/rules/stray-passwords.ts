// Passwords that no phrase or field introduces. The more a word looks like one, the weaker and the
// further off the mention of credentials may be.
import { anyOf, isAt, matching, type Range, regex } from "../finding.js";
import { isMadeOfWords, isTechnical } from "../words/lexicon.js";
import { isCode, isStandIn, isTechnicalValue, isVersionedName } from "./values.js";

const CANDIDATE = regex("g")`
  (?<![^\s"'\x60(:“‘])(?=[A-Za-z_.~^+?-]{0,40}[\d!#$%&*@])
  [\w!#$%&*@^+?][\w!#$%&*@^+?~.-]{4,62}[\w!#$%&*@^+-](?=[.,;?]?(?:[\s"'\x60)”’]|$))`;

/** Also found inside identifiers: `HTTPBasicAuth`, `htpasswd`, `rootpw`. */
const CREDENTIAL = anyOf(String.raw`
  passw pass(?:phrase|code)? pwd? psk secret credential creds auth(?!or) log[io]n hmac bcrypt securestring
  api_?key token getconnection (?:connect|pdo)\((?:[^,\n]{1,80},){2} add_?user net~user community (?:protected|encrypted)~with
`);
const HINT = regex("i")`
  pass(?:w|phrase|code)|pwd?\b|secret|cred|\bauth(?!or)|(?:log|sign)(?:ged|ging|ed|ing)?[ -]?(?:in|on)
  |unlock|locked out|\b(?:re)?set (?:it|mine)|changed? (?:it|mine)|\b(?:typed|entered|tried|username)\b|work(?:s|ed)? with`;
const HINT_REACH = 200;

const AFTER_CREDENTIAL = regex("iy")`(?<=${CREDENTIAL}(?:["']? |[^\n]{0,80}["']))`;
/** Arguments, unlike a sentence, hold no small words. */
const IN_COMMAND = regex("iy")`
  (?<=${CREDENTIAL}d?(?: (?!(?:an?|the|is|on|in|for|with|since|after|and|to|of)\b)[^\s,]{1,40}){0,5} )`;
const AFTER_TOPIC = /(?<=\b(?:[Aa]uth|[Tt]oken) )/y;
const AFTER_SETTING = /(?<=_(?:AUTH|TOKEN|KEY|SECRET) ["']?)/y;
const AFTER_TYPING = /(?<=\b(?:typ(?:ed?|ing)|enter(?:ed|ing)?|tried|pasted|accepts?) ["']?)/y;
const BEFORE_PASSWORD = /[^\n.?!]{0,50}\bpass(?:word|phrase)\b/iy;
const STARTS_REPLY = /(?<=\b(?:password|pwd?)\b[^\n]{0,80}\n{1,2}(?:[^\n]{1,30}: )?[ >]{0,8})/iy;
const ENDS_LINE = /[ \r]{0,3}(?:\n|$)/y;

/** No small letters, a measure, a word with its markup, or a hexadecimal number. */
const NOT_A_PASSWORD = regex("")`^${anyOf(String.raw`
  [^a-z]+ \d+[a-z]+ [*_$&]*[A-Za-z_.-]+[!*]* (?:0x|#)[\da-fA-F]+
`)}$`;
/** An email address, a file, a package's version, a JVM name, a reference, a format or a sum. */
const NOTATION = regex("i")`${anyOf(String.raw`
  @[\w-]+\. ^@ \.[a-z]{2,4}$ ^[a-z-]+@v?\d\d?$ \..*[$@] ^[a-z]+\$\d$ ^[cf]#
  ^(?:issue|pr|bug|ticket|case|order|build|user|jira)# %(?:2[0f]|3[ad]) ^[\w-]*%[sd] ^\d+\*|\*\d+$
`)}`;

/** `my-app-tls-2024` and `loginBtn1`, but not `Falcon_99`. */
const isIdentifier = (value: string) =>
  /^[A-Za-z\d]+(?:[_.-]+[A-Za-z\d]+)+$|^[a-z]+(?:[A-Z][a-z]+)+\d$/.test(value) &&
  !/^[A-Z][a-z]+[_-]\d+$/.test(value) &&
  isMadeOfWords(value);

/** "auth server01" and "token bucket4j" name a part of a system, by a software word or in mid-sentence. */
function namesComponent(value: string, text: string, { start, end }: Range): boolean {
  const [, word] = /^([A-Za-z][a-z]+)(?:\d\d?|[24]js?\d?)$/.exec(value) ?? [];
  if (word === undefined || !isAt(text, start, AFTER_TOPIC)) return false;
  return isTechnical(word.toLowerCase()) || isAt(text, end, / [a-z]{2}/y);
}

const isSomethingElse = (value: string) =>
  NOT_A_PASSWORD.test(value) ||
  NOTATION.test(value) ||
  [isIdentifier, isVersionedName, isTechnicalValue, isStandIn, isCode].some((is) => is(value));

function isPlacedAsPassword(value: string, text: string, { start, end }: Range): boolean {
  // Hexadecimal is a hash or an id, unless a setting's name says otherwise.
  if (/^[\da-f-]+$/.test(value)) return isAt(text, start, AFTER_SETTING);
  const hasDigit = /\d/.test(value);
  const hasCapital = /[A-Z]/.test(value);
  const endsLine = isAt(text, end, ENDS_LINE);
  return (
    (/[!#$%&*@]/.test(value) &&
      (hasDigit || (hasCapital && !isMadeOfWords(value))) &&
      HINT.test(text.slice(Math.max(0, start - HINT_REACH), end + HINT_REACH))) ||
    (hasDigit &&
      (hasCapital || isAt(text, start, AFTER_TYPING)) &&
      isAt(text, end, BEFORE_PASSWORD)) ||
    (endsLine && isAt(text, start, STARTS_REPLY)) ||
    (endsLine && hasCapital && isAt(text, start, IN_COMMAND)) ||
    (isAt(text, start, AFTER_CREDENTIAL) && !namesComponent(value, text, { start, end }))
  );
}

const isStrayPassword = (value: string, text: string, range: Range) =>
  isPlacedAsPassword(value, text, range) && !isSomethingElse(value);

export const strayPasswords = matching("PASSWORD", CANDIDATE, isStrayPassword);
