// Passwords and secrets that a set phrase gives away.
import { allOf, around, isAt, matching, type Range, regex } from "../finding.js";
import { isCompany, isEveryday, isTechnical } from "../words/lexicon.js";
import { DESCRIPTION, isLiteral, isPasswordShaped, QUOTED_MESSAGE } from "./passwords.js";
import { isCode, isPlainWord, isStandIn, isVersionedName, looksRandom } from "./values.js";

const QUOTED_SECRET = regex("g")`
  (?:\bsecret (?:is|was) |\bjwt\.(?:sign|verify|encode|decode)\((?:\w{1,40}|\{[^\n}]{0,120}\}), ?)["'](?<value>[^\n"']{4,200})(?=["'])`;
const BEFORE_KEY = regex("g")`
  (?<![^\s"'\x60])[\w+/=-]{12,200}(?=["'\x60]? (?:is|as|was) (?:the|my|our) (?:[\w-]{1,12} ){0,2}(?:key|token|secret)\b)`;
const USED = String.raw`\b(?:us(?:e|ed|ing)|tr(?:y|ied)|enter(?:ed)?|typed?|set|put|chose) ["']?(?<value>[^\s"']{5,64})`;
const USED_AS_PASSWORD = regex("gi")`
  ${USED}(?=["']? as (?:\w{1,12} ){0,2}password\b(?! (?:hash|manager|stor|field|polic|reset)))`;
const USED_TO_ENTER = regex("gi")`
  ${USED}(?=["']? to (?:(?:log|sign) ?in|unlock|unzip|decrypt|get in|(?:open|view)(?: it|(?! )))\b)`;
const AFTER_ENTERING = /(?<=\b(?:enter(?:ed)?|typed?) ["']?)/iy;
const AFTER_OPENING = regex("gi")`
  \b(?:(?:unlock|open|decrypt|unzip)(?:s|ed)? (?:it )?with|to (?:open|unlock|decrypt) (?:it|the \w{1,12}) is) ["']?
  (?<value>[^\s"']{5,63}[^\s"'.,;)])`;
/** Google and Apple issue these, as four groups of four letters. */
const APP_PASSWORD = /pass[^\n]{0,30}?\b(?<value>(?:[a-z]{4}[ -]){3}[a-z]{4})\b/gi;
/** "login bob password tulips", as `.netrc` and routers have it. */
const AFTER_USER =
  /\b(?:login|user(?:name)?) \S{1,64}\s{1,8}password (?<value>[a-z]{5,64})(?=\r?\n|$)/g;
const AFTER_LOGIN = regex("g")`
  (?:@[\w.-]{3,60}|\b(?:admin|root))(?: [/|] |:(?!//))(?<value>\S{5,63}[^\s.,;)"'])`;
const IN_UNSPACED_SCRIPT =
  /(?:密码|密碼|パスワード|비밀번호|[Пп]ароль)[是为は는: ]{1,3}(?<value>[!-~]{5,64})/g;
const PHRASE =
  /\b(?:passphrase|mnemonic|(?:seed|recovery) phrase)(?: is|:) (?<value>[a-z]{3,12}(?: [a-z]{3,12}){2,23})(?=[.,]|\r?\n|$)/g;
const SECURITY_ANSWER = regex("gi")`
  \b(?:(?:security|secret|memorable) (?:answer|word)|answer to (?:my|the) (?:security|secret) question)(?: is| was|:)[ ]["']?
  (?<value>[a-z\d]{2,30}(?: [a-z\d]{2,30})?)(?=["'.,]|\r?\n|$)`;

/** With a weaker cue, the value must have a capital or a symbol as well as a digit. */
const isUnmistakable = (value: string) =>
  isLiteral(value) &&
  isPasswordShaped(value) &&
  !isCode(value) &&
  !isVersionedName(value) &&
  /^(?=.*[a-z])(?=.*\d)(?=.*[A-Z!@#$%&*])[^/=(]+$/.test(value);

/** A password, unlike a tool or a way of signing in, is not a word about software. */
const isOwnChoice = (value: string) =>
  isLiteral(value) &&
  !isCode(value) &&
  !isVersionedName(value) &&
  ![isTechnical, isCompany].some((is) => is(value.toLowerCase().replace(/\d$/, ""))) &&
  (isPasswordShaped(value) || (/^[a-z]+$/.test(value) && !isEveryday(value)));

/** People also sign in and open files with tools, but they do not type those. */
const isKeyToSomething = (value: string, text: string, { start }: Range) =>
  isOwnChoice(value) &&
  !/[:/]/.test(value) &&
  (/\d\d|[!#$%&*@]/.test(value) || (isAt(text, start, AFTER_ENTERING) && !isPlainWord(value)));

const isRandomKey = (value: string) =>
  /\d/.test(value) && /[a-z]/i.test(value) && looksRandom(value);

const besidePasswordWord = allOf(
  matching("PASSWORD", USED_AS_PASSWORD, isOwnChoice),
  matching(
    "PASSWORD",
    APP_PASSWORD,
    (groups) => !groups.split(/[ -]/).some(isEveryday) && !isStandIn(groups),
  ),
  matching("PASSWORD", AFTER_USER, (word) => isOwnChoice(word) && !DESCRIPTION.test(word)),
);

export const passwordPhrases = allOf(
  around(/pass/gi, besidePasswordWord),
  around(/ (?:is|as|was) (?:the|my|our) /g, matching("SECRET", BEFORE_KEY, isRandomKey)),
  matching("SECRET", QUOTED_SECRET, (value) => isLiteral(value) && !QUOTED_MESSAGE.test(value)),
  matching("PASSWORD", USED_TO_ENTER, isKeyToSomething),
  matching("PASSWORD", AFTER_OPENING, isKeyToSomething),
  matching("PASSWORD", AFTER_LOGIN, isUnmistakable),
  matching("PASSWORD", IN_UNSPACED_SCRIPT, isPasswordShaped),
  matching(
    "PASSWORD",
    PHRASE,
    (words) => !/\b(?:the|not|and|for|too|when|with|that|but)\b/.test(words),
  ),
  matching(
    "PASSWORD",
    SECURITY_ANSWER,
    (answer) => !DESCRIPTION.test(answer) && !/^(?:wrong|not)\b/.test(answer),
  ),
);
