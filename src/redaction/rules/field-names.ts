// What the name of a field, header, variable or column says about its value.
import { anyOf, digitsOf, regex } from "../finding.js";
import { isSecret, type Label } from "../placeholder.js";
import {
  isEnglishGivenName,
  isGivenName,
  isMadeOfWords,
  isProduct,
  isSurname,
} from "../words/lexicon.js";
import { isPersonalUser } from "./handles.js";
import { ACCOUNT_NOUNS, isSlug, ORDER_NOUNS, PROJECT_NOUNS, USER_NOUNS } from "./identifiers.js";
import { isCode, isPlainWord, isStandIn, isTechnicalValue, looksRandom } from "./values.js";

export interface Field {
  label: Label;
  /** `isLiteral` is true when the value is quoted or otherwise cannot be code or prose. */
  accepts: (value: string, isLiteral: boolean) => boolean;
}

const hasDigits = (count: number) => (value: string) => digitsOf(value).length >= count;

const isPassword = (value: string, isLiteral: boolean) =>
  value.length >= 3 &&
  // The shell's PWD is a folder.
  !/^(?:\/[a-z][\w.-]*)+\/?$/.test(value) &&
  (isLiteral
    ? !/^[A-Z][a-z]+(?: [\w'.]+)+$|^Password$/.test(value)
    : !isCode(value) &&
      !isPlainWord(value) &&
      !isTechnicalValue(value) &&
      /[\p{L}\d]/u.test(value));

const isToken = (value: string, isLiteral: boolean) =>
  value.length >= 6 &&
  !/\s/.test(value) &&
  (!isPlainWord(value) || (value.length >= 16 && !value.includes("-"))) &&
  !isTechnicalValue(value) &&
  /[a-z\d]/i.test(value) &&
  (!isCode(value) || (isLiteral && !isMadeOfWords(value)));

/** A phrase, or noise with spaces in it, such as WordPress's salts. */
const isSpacedSecret = (value: string) =>
  /^[a-z -]{6,}$/.test(value) ||
  (value.length >= 12 && /[!#%&*@^|~]/.test(value) && !isMadeOfWords(value));

const isOpaque = (value: string) =>
  value.length >= 16 &&
  /^[\w+/=.:%-]+$/.test(value) &&
  /\d/.test(value) &&
  !isMadeOfWords(value) &&
  !isTechnicalValue(value);

const isNameShaped = (value: string) =>
  /^\p{L}[\p{L}\p{M} ,.'’-]{0,60}$/u.test(value) && value.split(" ").length <= 5;
const isName = (value: string, isLiteral: boolean) =>
  isNameShaped(value) &&
  isPersonalUser(value) &&
  !isCode(value) &&
  (isLiteral || /^\P{Ll}/u.test(value) || isGivenName(value));

/** For fields such as `name`, which hold a package or a product as often as a person. */
function startsWithGivenName(value: string): boolean {
  const [first = "", ...others] = value.toLowerCase().split(" ");
  if (!isNameShaped(value) || (isProduct(first) && others.length === 0)) return false;
  if (/^\p{Lo}[\p{Lo}\p{M} ]+$/u.test(value))
    return value.replace(" ", "").length <= 4 || isGivenName(first);
  return isPlainWord(first)
    ? /^\p{Lu}/u.test(value) &&
        isEnglishGivenName(first) &&
        others.every((word) => isSurname(word) || !isPlainWord(word))
    : isGivenName(first);
}

const isId = (value: string, isLiteral: boolean) =>
  /^[\w|:.#-]{2,120}$/.test(value) &&
  !isTechnicalValue(value) &&
  (/\d/.test(value) || ((isLiteral || !isPlainWord(value)) && !isCode(value)));
const isOwnName = (value: string, isLiteral: boolean) =>
  isId(value, isLiteral || isSlug(value)) &&
  (/\d{3}/.test(value) || !isMadeOfWords(value) || isSlug(value));

const ID = "_?(?:id|uuid|guid|number|num|no|ref|reference|slug)s?";
const PERSON =
  anyOf(`${USER_NOUNS} first last middle given family sur full maiden legal display nick requester
  sender recipient author owner holder cardholder billing shipping buyer guest agent person f l`);

const named = (names: string, label: Label, accepts: Field["accepts"]) => ({
  pattern: regex("")`(?:^|_)${anyOf(names)}$`,
  field: { label, accepts },
});

/** By the last words of the name, in snake case. The first entry that fits decides. */
const FIELDS = [
  named(
    "[a-z]*pass(?:word|wd|phrase)(?:_?(?:confirm|confirmation|hash|\\d))? pwd (?:root|bind)?pw psk passcode (?:db|smtp|mail|user|admin|redis|mysql|ftp|auth)_pass",
    "PASSWORD",
    isPassword,
  ),
  named(
    "pass",
    "PASSWORD",
    (value, isLiteral) => isPassword(value, isLiteral) && !/^\d{1,3}$/.test(value),
  ),
  named(
    "t?otp(?:_code)? pin (?:mfa|2fa|verification|backup|recovery)_code cv[vc]",
    "OTP",
    hasDigits(3),
  ),
  named(
    "(?:api|access|license|licence|subscription|app|application|service|role|anon|write|account)_?key(?:_id)?",
    "API_KEY",
    isToken,
  ),
  named(
    "[a-z]*secret(?:_?key)?(?:_base)? (?:private|signing|encryption|master|auth|client|hmac|shared)_?key salt credentials?",
    "SECRET",
    (value, isLiteral) => isToken(value, isLiteral) || (isLiteral && isSpacedSecret(value)),
  ),
  // A bare `secret` often names a stored one, but these hold the value even when it is words.
  named("(?:client|webhook|signing|shared|jwt|session)_secret", "SECRET", (value) =>
    /^[a-z]+(?:-[a-z]+){2,}$/.test(value),
  ),
  named(
    "[a-z]*token auth jwt (?:session|sess)(?:_?(?:id|key))? [a-z]*sess(?:ion)?id sid csrf xsrf",
    "TOKEN",
    isToken,
  ),
  named("cookie", "COOKIE", (value, isLiteral) => !/=./.test(value) && isToken(value, isLiteral)),
  named(
    "[a-z\\d]+_key (?:secret|password|private_key)_[a-z]+",
    "SECRET",
    (value) =>
      /^[\w+/=]{10,}$/.test(value) &&
      /\d/.test(value) &&
      /[a-z]/i.test(value) &&
      looksRandom(value),
  ),
  named("key code sig signature(?:_256)?", "SECRET", isOpaque),
  named(`${PERSON}_?name`, "NAME", isName),
  named("(?:tele)?phone(?:_?(?:number|no))? mobile tel fax msisdn", "PHONE", hasDigits(7)),
  named(
    "(?:street|home|postal|billing|shipping|mailing|delivery)_?address street address_?(?:line)?_?\\d",
    "ADDRESS",
    (value, isLiteral) => isLiteral && /\d|\p{Lu}/u.test(value),
  ),
  named("zip(?:_?code)? post(?:al)?_?code", "ADDRESS", (value) => /^[A-Z\d -]{4,10}$/.test(value)),
  named("dob date_of_birth birth_?(?:date|day)", "BIRTH_DATE", hasDigits(4)),
  named(
    "ssn (?:national|tax|vat)_(?:id|number) passport(?:_(?:number|no))?",
    "NATIONAL_ID",
    hasDigits(4),
  ),
  named("(?:card|cc)_?(?:number|num|no) last_?4", "CARD", hasDigits(4)),
  named("iban routing_number sort_code bank_account", "BANK_ACCOUNT", hasDigits(6)),
  named("lat latitude lng lon longitude", "USER_DATA", (value) => /^-?\d+\.\d{3,}$/.test(value)),
  named(`${anyOf(USER_NOUNS)}${ID} uid`, "USER_ID", isId),
  named(`${anyOf(ORDER_NOUNS)}${ID}`, "ORDER_ID", isId),
  named(`${anyOf(ACCOUNT_NOUNS)}${ID}`, "ACCOUNT_ID", isId),
  named(`${anyOf(PROJECT_NOUNS)}${ID}`, "PROJECT_ID", isId),
  named(
    "(?:project|workspace|tenant|org|organi[sz]ation|team|bucket|account)(?:_name)? subdomain",
    "PROJECT_ID",
    isOwnName,
  ),
  named(
    "company(?:_name)? employer (?:organi[sz]ation|business)_name",
    "COMPANY",
    (value) => /^\p{Lu}/u.test(value) && !isCode(value),
  ),
  named(
    "name customer requester assignee author owner contact from to by cc",
    "NAME",
    startsWithGivenName,
  ),
];
const USER_FIELD = named(
  "user_?name user login handle screen_name",
  "USERNAME",
  (value, isLiteral) =>
    isPersonalUser(value) &&
    /^[\p{L}\d][\p{L}\d._-]{2,40}$/u.test(value) &&
    (isLiteral || !isCode(value)) &&
    (!isPlainWord(value) || isEnglishGivenName(value.toLowerCase())),
);
const ALL_FIELDS = [...FIELDS, USER_FIELD];
const ANY_FIELD = new RegExp(ALL_FIELDS.map(({ pattern }) => pattern.source).join("|"));

export const toSnakeCase = (name: string): string =>
  (name.slice(-80).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).join("_").toLowerCase();

/** `API_TOKEN_STAGING` holds what `API_TOKEN` does. */
const QUALIFIER = /_(?:prod|production|staging|stage|dev|test|live|old|new|db|admin|value|plain)$/;

/** The kinds of value that a name may hold, most specific first. */
export function fieldsNamed(name: string): Field[] {
  const words = toSnakeCase(name).replace(QUALIFIER, "");
  if (
    !ANY_FIELD.test(words) ||
    /(?:^|_)(?:page|continuation|cache|idempotency|public|partition|sort|primary|foreign|object|s_3)_(?:token|key)$/.test(
      words,
    )
  )
    return [];
  return ALL_FIELDS.filter(({ pattern }) => pattern.test(words)).map(({ field }) => field);
}

export function labelFor(fields: Field[], value: string, isLiteral: boolean): Label | undefined {
  if (isStandIn(value)) return undefined;
  return fields.find(
    ({ label, accepts }) => (isSecret(label) || value.length <= 200) && accepts(value, isLiteral),
  )?.label;
}
