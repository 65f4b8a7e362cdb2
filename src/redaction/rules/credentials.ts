// Tokens, cookies and one-time codes, in headers, on command lines and in prose.
import { allOf, anyOf, type Finding, matchesOf, matching, rangeOf, regex } from "../finding.js";
import { isMadeOfWords } from "../words/lexicon.js";
import { isCode, isPlainWord, isStandIn, isTechnicalValue, looksRandom } from "./values.js";

const isLiteral = (value: string) =>
  !isStandIn(value) && !isCode(value) && !isPlainWord(value) && !isTechnicalValue(value);

const JWT = /(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]*[\w-]){1,4}/g;
const AUTHORIZATION = regex("gi")`
  (?:\bauthorization["']?[ ]?[:=,][ ]{0,2}["']?(?:(?:bearer|basic|token|bot|api-?key|key|oauth|jwt|splunk|ntlm|negotiate|ssws) )?|\bbearer )
  (?<value>[\w~+/|:%-]{3}(?:\.?[\w~+/|:%-]){3,4000}={0,2})`;

const COOKIE_HEADER =
  /(?:\bcookies?["']?[ ]?[:=]|--cookie|\s-b(?! (?:dc|ou|cn)=))[ ]{0,2}["']?(?<value>[\w.%-]{1,80}=[^\n"']{1,8000})/gi;
const COOKIE = /(?:^|; ?)(?<name>[\w.%-]{1,80})=(?<value>[^\s;]+)/g;
const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority|theme|lang|locale)$/i;

/** Cookie names and attributes stay, since a diagnosis often turns on them. */
function cookies(text: string): Finding[] {
  return matchesOf(text, COOKIE_HEADER).flatMap((header) => {
    const offset = rangeOf(header).start;
    return matchesOf(header.groups?.value ?? "", COOKIE)
      .filter(
        ({ groups }) => !ATTRIBUTE.test(groups?.name ?? "") && !isStandIn(groups?.value ?? ""),
      )
      .map(rangeOf)
      .map(({ start, end }) => ({ start: offset + start, end: offset + end, label: "COOKIE" }));
  });
}

const CODE_KIND = anyOf(`
  verification confirmation security login sign-?in auth(?:entication|enticator)? access backup recovery
  door gate alarm unlock activation invite pairing reset sms one[~-]time (?:6|six)[~-]digit two-factor
`);
const CODE_NAME = String.raw`(?:${CODE_KIND} (?:pass)?codes?|t?otp|authenticator|2fa|mfa|passcode|pin(?= ?(?:is|was|code|number|[:=#]|\d{4}))|cv[vc]2?)`;
const ONE_TIME_CODE = regex("gi")`
  \b${CODE_NAME}\b(?:[ ,:=#("'-]{1,4}[a-z']{1,10}){0,5}?[ ,:=#("'-]{1,4}
  (?<value>(?=[a-z -]{0,9}\d)[a-z\d]{4,5}-[a-z\d]{4,5}(?:-[a-z\d]{4,5}){0,6}|\d{3}[ -]\d{3}|\d{4,8}|(?<=cv[vc]\D{1,8})\d{3})\b(?![.-]\d| ?(?:ms|seconds|times))`;
const ENTERED_CODE =
  /\b(?:(?:enter|typ)(?:e|ed|ing)?|received|sent|got) (?:me )?(?:the |a )?code:? (?<value>\d{6,8})\b/gi;
const LETTERED_CODE = regex("g")`
  \b${CODE_KIND} code(?: is| was|:)? (?<value>(?=[A-Z-]{0,12}\d)[A-Z\d](?:-?[A-Z\d]){5,23})\b`;
const CODE_FIRST = regex("gi")`
  \b\d{4,8}(?= (?:is|as) (?:your|my|the) (?:\w{1,20} )?(?:code|otp|pin)\b)`;

export const credentials = allOf(
  matching("TOKEN", JWT),
  matching("TOKEN", AUTHORIZATION, isLiteral),
  // The last part of a link that signs its holder in
  matching(
    "TOKEN",
    /\/(?:[a-z]{1,12}[_-])?(?:reset|verify|confirm|invite|activate|magic)(?:[_-][a-z]{1,12})?\/(?<value>(?=[A-Za-z_-]{0,30}\d)[\w-]{16,400})/g,
    (token) => !isMadeOfWords(token) || looksRandom(token),
  ),
  cookies,
  matching("OTP", ONE_TIME_CODE),
  matching("OTP", ENTERED_CODE),
  matching("OTP", LETTERED_CODE),
  matching("OTP", CODE_FIRST),
);
