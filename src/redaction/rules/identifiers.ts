// The ids of a customer's projects and accounts, and of their users and orders, outside of fields.
import { allOf, anyOf, around, isAt, matching, type Range, regex, type Rule } from "../finding.js";
import type { Label } from "../placeholder.js";
import { isMadeOfWords, isTechnical } from "../words/lexicon.js";
import { isCode, isPlainWord, isStandIn, isTechnicalValue } from "./values.js";

export const PROJECT_NOUNS =
  "project workspace tenant org organi[sz]ation team site app store shop bucket repo repository cluster instance zone";
export const ACCOUNT_NOUNS = "account acct subscription billing merchant client contract";
export const USER_NOUNS = "user customer member patient employee student subscriber contact device";
export const ORDER_NOUNS =
  "order invoice transaction payment booking reservation tracking shipment receipt charge";

const AFTER_ID_WORD =
  /(?<=(?:(?:id|slug|ref|number|no\.?|named|called)(?: is| was)?[ :]{1,2}|#)["'`]?)/iy;
const AFTER_OWNED_NOUN =
  /(?<=(?:workspace|tenant|project|org|organi[sz]ation|team|account)(?:s\/|=|(?: name)?(?: is)? ["'`]?))/iy;
const BEFORE_UNIT = / (?:ms|times|rows|users|items|requests|seconds|records)\b/y;

function isIdentifier(value: string, text: string, { start, end }: Range): boolean {
  if (isStandIn(value) || isTechnicalValue(value) || isAt(text, end, BEFORE_UNIT)) return false;
  const isNamed = isAt(text, start, AFTER_ID_WORD);
  if (/^[\d -]+$/.test(value)) return value.length >= (isNamed ? 3 : 5);
  if (/\d{3}/.test(value)) return true;
  if (isTechnical(value.toLowerCase()) || /^(?:my|your|example)[_-]/.test(value)) return false;
  if (isNamed) return !isCode(value) && (value.includes("-") || !isPlainWord(value));
  if (!/[\d_-]/.test(value)) return false;
  return !isMadeOfWords(value) || (isSlug(value) && isAt(text, start, AFTER_OWNED_NOUN));
}

/** Hyphenated, and not an adjective such as "read-only" or "self-hosted". */
export const isSlug = (value: string): boolean =>
  /^[a-z\d]+(?:-[a-z\d]+)+$/.test(value) &&
  !/^(?:non|re|un|pre|self|auto|multi|per|my|your)-|(?:ed|ing|-(?:only|level|wide|specific|side|date|in|up|out|id|name))$/.test(
    value,
  );

function afterNoun(label: Label, nouns: string): Rule {
  const pattern = regex("gi")`
    (?:(?<![\w.-])${anyOf(nouns)}(?: (?:id|slug|ref|reference|number|no\.?|name))?(?: is| was)?(?: named| called)?(?::? #?|#)
    |/${anyOf(nouns)}s/|--${anyOf(nouns)}[ =])
    ["'\x60]?(?=(?<value>\d{2,6}(?:[ -]\d{3,6}){1,4}\b|[a-z\d][\w-]{1,80})(?![\w(@]|\.\w))\k<value>`;
  return matching(label, pattern, isIdentifier);
}

/** Ids that say what they are, as Stripe's and many others' do: `cus_NffrFeUfNV2Hib`, `ORD-20418`. */
function prefixed(label: Label, prefixes: string): Rule {
  const pattern = regex("gi")`(?<![\w-])${anyOf(prefixes)}[_-][a-z\d][\w-]{3,80}`;
  return matching(label, pattern, (id) => {
    const tail = id.replace(/^[a-z]+[_-]/i, "");
    return (
      /\d{3}/.test(tail) ||
      (/^[a-z\d]{6,}$/i.test(tail) &&
        /\d.*[A-Za-z]|[A-Z].*[A-Z]/.test(tail) &&
        !isMadeOfWords(tail))
    );
  });
}

/** Where a vendor's own site names a customer's project or document in its path. */
const CONSOLE_PATH = regex("g")`\b${anyOf(String.raw`
  app\.netlify\.com/(?:sites|projects|teams)/ supabase\.com/dashboard/(?:project|org)/ dashboard\.heroku\.com/apps/
  vercel\.com/(?!(?:docs|guides|blog|changelog|templates|help|kb|legal|account|new|api|solutions)/)(?=[\w-]{1,60}/\w)
  (?:docs|drive)\.google\.com/\w{1,20}/(?:d|folders)/ (?:storage\.googleapis|s3\.amazonaws)\.com/
  dash\.cloudflare\.com/(?=[\da-f]{32}) figma\.com/(?:file|design)/ notion\.so/(?!help) zoom\.us/j/
  console\.firebase\.google\.com/(?:u/\d/)?project/ dropbox\.com/(?:s|scl/\w{2})/
`)}(?<value>(?<=vercel\.com/)[\w-]{1,60}/[\w-]{1,100}|[\w-]{2,100})`;

const GIT_REMOTE =
  /\bgit@[\w.-]{1,60}:(?<value>[\w-]{1,60}(?:(?:\/\.?|\.(?!git(?![\w-])))[\w-]{1,100}){1,12})/g;

const LEGAL_SUFFIX = String.raw` (?:Inc|LLC|Ltd|GmbH|Corp|PLC|LLP|Pty Ltd)\b`;

export const identifiers = allOf(
  prefixed("PROJECT_ID", "prj proj project ws wksp workspace org team tenant site dpl"),
  prefixed("ACCOUNT_ID", "acct acc account sub"),
  prefixed("USER_ID", "cus cust customer usr user uid emp"),
  prefixed("ORDER_ID", "ord order inv txn pi ch pm cs seti"),
  afterNoun("PROJECT_ID", PROJECT_NOUNS),
  afterNoun("ACCOUNT_ID", ACCOUNT_NOUNS),
  afterNoun("USER_ID", USER_NOUNS),
  afterNoun("ORDER_ID", ORDER_NOUNS),
  matching("ACCOUNT_ID", /\barn:aws[\w-]{0,10}:[\w-]{1,40}:[\w-]{0,20}:(?<value>\d{12})/g),
  matching(
    "PROJECT_ID",
    /(?:\b(?:s3|gs):\/\/|\barn:aws:s3:::)(?<value>[a-z\d][\w.-]{1,61}[a-z\d])/g,
    (name) => !/bucket/.test(name) || !isMadeOfWords(name),
  ),
  matching("PROJECT_ID", GIT_REMOTE),
  matching("PROJECT_ID", CONSOLE_PATH),
  matching("ORDER_ID", /\b1Z[A-Z\d]{16}\b/g),
  around(
    new RegExp(LEGAL_SUFFIX, "g"),
    matching(
      "COMPANY",
      regex(
        "gu",
      )`(?<![\p{L}\d])(?:\p{Lu}[\p{L}\d&'-]{1,30} ){0,2}\p{Lu}[\p{L}\d&'-]{1,30},?${LEGAL_SUFFIX}`,
      (name) => !isTechnical(name.split(/[ ,]/)[0]?.toLowerCase() ?? ""),
    ),
  ),
);
