// Tells a real value from the code, templates and prose that stand where one could.
import { MASK, regex, setOf } from "../finding.js";
import { isMadeOfWords, isOrdinary, isProduct, isTechnical } from "../words/lexicon.js";

const STAND_IN = regex("i")`
  ^(?:\$\{|\$\(|\{\{|<[\w -]+>|\[[\w -]+\]$|\{[\w. ]*\}$|%\w+%$|%[sd]$|\$\d$|:[a-z_]+$|#\{)
  |^[*•x.…_?#-]+$
  |(?:^|[_-])(?:x{4,}|\*{3,}|\.{3}|…)$
  |(?:^|[_-])your[_ -]\D*$|[_-]here$|^(?:redacted|placeholder)$`;
const VARIABLE = /^\$(?:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]+|[a-z_]+|env:\w+)$/;
const KEYWORDS = setOf(`
  null nil none undefined true false yes no on off n/a na string str number int integer boolean bool
  any unknown void object text varchar required optional empty bearer basic api-key await new function
  async this self typeof include omit same-origin
`);

/** A variable, a template's slot, a keyword, a masked value or a placeholder. */
export function isStandIn(value: string): boolean {
  return (
    value.replaceAll(MASK, "").trim() === "" ||
    KEYWORDS.has(value.toLowerCase().replace(/!$/, "")) ||
    STAND_IN.test(value) ||
    VARIABLE.test(value)
  );
}

/** An expression that yields the value: `req.body.password`, `getToken()`, `DB_PASSWORD`. */
export function isCode(value: string): boolean {
  // A password may hold a bracket that it never closes.
  if (/^\w+\(\w+$/.test(value) && /\d/.test(value) && looksRandom(value)) return false;
  if (
    /^[!&*]{0,2}[A-Za-z_$][\w$.?:]{0,80}(?:\((?:$|[)"'{]|[\w.]+[),]?$)|\[(?:$|["'\]]|\w+\])|<[A-Z])/.test(
      value,
    )
  )
    return true;
  if (/^(?:[[({/]|\.{1,2}\/|~\/)/.test(value)) return isMadeOfWords(value);
  if (/^(?:process|os|this|self|env|config|req|opts|options|args|params|secrets)\??\./.test(value))
    return true;
  if (/^[a-z_][\w.]{2,80}(?:\([a-z_][\w.]{2,80}[([]|\[[a-z]{3,20}(?:$|\())/.test(value))
    return true;
  if (value.length > 100) return false;
  if (/^[a-z]+(?:\.[a-z]+)*\.(?:[a-z]+[A-Z]|[A-Z][a-z]+[A-Z])[A-Za-z]*(?:$|\()/.test(value))
    return true;
  const isIdentifier =
    /^[!_$]?[A-Za-z]+(?:(?:\??\.|_+|::|->)[A-Za-z]+)+!?$|^[A-Za-z][a-z]+(?:[A-Z][a-z]*)+$/;
  return isIdentifier.test(value) && isMadeOfWords(value);
}

/** A word that a sentence could go on with: "the password is incorrect". */
export function isPlainWord(value: string): boolean {
  const word = value.toLowerCase();
  const isWordShaped = /^(?:\p{L}[\p{Ll}'’-]*|\p{Lu}+)$/u.test(value);
  return (isWordShaped && (isOrdinary(word) || isTechnical(word))) || /^\p{Lo}+$/u.test(value);
}

/** A length, a version, a date or a standard's name, which follow "password" and "key" in prose. */
export function isTechnicalValue(value: string): boolean {
  return (
    /^v?\d+(?:\.\d+)+(?:-[a-z]+\.?\d*)?$|^\d{4}-\d\d-\d\d|^\d{1,4}(?:[+%]|-\d{1,3}|-?(?:ms|s|m|h|d|[kmg]b|bits?|bytes?|chars?|characters?|digits?|days?|hours?|min))$/i.test(
      value,
    ) ||
    /^(?:sha|md|aes|rsa|[hrep]s|ed|utf|base|argon|pbkdf|oauth|x|ipv|s|ec|p|tls|http|u?int)-?\d[\d.]{0,4}(?:id|-[a-z]+)?$|^(?:2fa|401|403)$/i.test(
      value,
    ) ||
    /^https?:\/\/|^[\w./-]+\.(?:[jt]sx?|json|ya?ml|env|pem|key|txt|py|md|html?|php|local)(?::\d+){0,2}$|@\d+\.\d|^[A-Z]+(?:_[A-Z]+)*_\d{3,5}$/.test(
      value,
    )
  );
}

const NUMBERED_TERM =
  /(?:sha|md|aes|base|utf|http|oauth|auth|ipv|tls|ssl|saml|pbkdf|pkcs|argon|u?int|float|arm|amd|ec)\d+|(?<![a-z])(?:[sv]\d|x509|x86|k8s|i18n|e2e|2fa)/gi;

/** "Windows10", "E1042", "ERR_AUTH_42" and "Http2Session" mix letters and digits as passwords do. */
export function isVersionedName(value: string): boolean {
  if (/^[A-Z]+(?:_[A-Z\d]+)+$/.test(value)) return true;
  const rest = value.replace(NUMBERED_TERM, "_");
  if (rest !== value && /^[A-Za-z_-]+$/.test(rest) && isMadeOfWords(rest)) return true;
  const [, name] = /^([A-Za-z]+)-?\d{1,5}$/.exec(value) ?? [];
  if (name === undefined) return false;
  return (
    /^(?:[A-Z]{1,5}|[Ww]in(?:dows)?|[Nn]ode|[Aa]ndroid|Firefox|Edge|Office|i[A-Z]\w+)$/.test(
      name,
    ) || isProduct(name.toLowerCase())
  );
}

/** Whether letters and digits alternate as they do in generated strings, and not in identifiers. */
export function looksRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const inWords = runs.filter((run) => /^[A-Za-z]{4,}$/.test(run) && isMadeOfWords(run));
  return runs.length * 4 >= value.length && inWords.join("").length * 3 < value.length;
}
