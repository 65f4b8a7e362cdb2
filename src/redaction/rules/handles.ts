// User names: mentions, profile links, home folders and shell prompts.
import { allOf, anyOf, around, isAt, matching, type Range, regex, setOf } from "../finding.js";
import {
  isCompany,
  isEnglishGivenName,
  isEveryday,
  isGivenName,
  isMadeOfWords,
  isTechnical,
} from "../words/lexicon.js";
import { isCode, isPlainWord, isStandIn } from "./values.js";

const SYSTEM_USERS = setOf(`
  user username me you name runner node ubuntu admin administrator root app public shared default
  guest ec2-user vscode vagrant deploy www-data jenkins circleci git linuxbrew jovyan postgres
  sbx_user1051 appuser foo
`);
export const isPersonalUser = (name: string): boolean =>
  !SYSTEM_USERS.has(name.toLowerCase()) && !isStandIn(name);

const HOME_FOLDER = regex("gu")`
  (?:(?<![\w.])/(?:Users|home)/|[A-Za-z](?::[\\/]{1,2}|/)(?:Users|users|Documents and Settings)[\\/]{1,2})
  (?<value>[\p{L}\d_.-]{1,40}(?: \p{Lu}\p{L}{1,30})(?=[\\/])|[\p{L}\d_](?:\.?[\p{L}\d_-]){1,40})`;
const SHELL_PROMPT = /(?<![\w.-])[a-z][\w.-]{1,30}@[\w-]{2,40}(?=:[~/]| [~\w-]{1,40}\]? ?[%$#] )/gi;
const isPersonalPrompt = (prompt: string) => isPersonalUser(prompt.slice(0, prompt.indexOf("@")));

const PROFILE_SITE = anyOf(String.raw`
  linkedin\.com/(?:in|company)/ (?:twitter|x|instagram|facebook|calendly)\.com/ (?:tiktok|youtube|medium)\.com/@
  t\.me/ reddit\.com/u(?:ser)?/ github\.com/(?=[\w-]{1,40}(?![\w/-]))
`);
const PROFILE = regex("g")`\b${PROFILE_SITE}(?<value>\w(?:\.?[\w%-]){1,60})`;

// Not a package scope, a documentation tag, a decorator with arguments, or a version.
const MENTION = /(?<![\w@/.`'"{-]|[ *]\* )@(?<value>[A-Za-z](?:[.-]?\w){2,38})(?![\w/(-]|\.\w)/g;
const AFTER_MENTION_CUE =
  /(?<=\b(?:cc|ping|handle|thanks|twitter|instagram|telegram|slack|discord|dm|ask|hi|hey)\b[^\n@]{0,12}@)/iy;

function isMention(name: string, text: string, { start }: Range): boolean {
  const word = name.toLowerCase();
  if (isTechnical(word) || /^(?:ts-|here$|channel$|everyone$|param$)/.test(word)) return false;
  if (isAt(text, start, AFTER_MENTION_CUE)) return true;
  return (
    !isMadeOfWords(name) || isEnglishGivenName(word) || (isGivenName(word) && !isEveryday(word))
  );
}

const IN_PROSE = regex("gi")`
  \b(?:user ?name(?: is| was)?|(?:my|his|her|their) (?:login|handle|user) is|(?:logged|signed|log|sign) ?in as|for user|user(?= ["']))
  [ ]["'\x60]?(?<value>\w(?:[.-]?\w){2,40})(?![\w@])`;

/** What sshd, sudo and PAM log. */
const IN_LOG = regex("g")`
  \b(?:(?:Accepted|Failed) [a-z/-]{4,24} for (?:invalid user )?|(?:[Ii]nvalid|authenticating) user |sudo: {1,8})
  (?<value>[a-z][\w.-]{1,31})(?= from | : | \d)`;

const SERVICE = anyOf(
  "github gitlab bitbucket docker~?hub npm discord slack telegram skype twitter instagram reddit steam",
);
const HANDLE = String.raw`["'\x60]?(?!v\d)(?<value>[a-z](?:[.#_-]?[a-z\d]){3,38})(?![\w@/(:=-]|\.\w)`;
const ON_SERVICE = regex("gi")`
  \b(?:my ${SERVICE}(?: is|:)|${SERVICE}(?::| (?:handle|id|name|account)(?: is|:)?)) ${HANDLE}`;
/** These nouns go before any sort of word, so the name must be a coined one. */
const AFTER_NOUN = regex("gi")`
  \b(?:(?<!service )(?:user|account|profile)(?: (?:name )?from| named| called)?[ ]|author: |uid=\d{1,10}\()${HANDLE}`;
const RENAMED_FROM = regex("gi")`\b(?:account|user ?name|handle) from \S{1,40} to ${HANDLE}`;

function isCoined(name: string): boolean {
  const letters = name.replace(/\d+$/, "");
  return (
    /^[a-z]{4,}(?:[._#][a-z]*)?$/.test(letters) &&
    // A misspelt verb is in no dictionary either.
    !/(?:ed|ing|nt|ly|ion)$/.test(name) &&
    isPersonalUser(name) &&
    !isMadeOfWords(letters) &&
    !isCompany(letters)
  );
}

export const handles = allOf(
  matching(
    "USERNAME",
    HOME_FOLDER,
    (name) => isPersonalUser(name) && !/\.(?:[jt]sx?|html|vue)$/.test(name),
  ),
  around(/@/g, matching("USERNAME", SHELL_PROMPT, isPersonalPrompt)),
  matching("USERNAME", PROFILE, (name) => !isPlainWord(name) || isGivenName(name.toLowerCase())),
  matching("USERNAME", IN_LOG, isPersonalUser),
  matching("USERNAME", ON_SERVICE, (name) => !isPlainWord(name) && !isCode(name)),
  matching("USERNAME", AFTER_NOUN, isCoined),
  matching("USERNAME", RENAMED_FROM, isCoined),
  matching("USERNAME", MENTION, isMention),
  matching("USERNAME", IN_PROSE, (name) => isPersonalUser(name) && !isPlainWord(name)),
);
