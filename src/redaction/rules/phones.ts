import { anyOf, digitsOf, isAt, matching, type Range, regex } from "../finding.js";
import { isPossiblePhoneNumber } from "../words/packaged.js";

const CANDIDATE = regex("g")`
  (?<![\w.+#=$€£-]|\d[ ,:]|/(?!\+))(?:\(?\+ ?)?(?:\(\d{1,5}\)|\d{1,15}\)?)
  (?:[ .-]{0,2}\(\d{1,5}\)|(?:[ ./-]| - | / (?<=\b0\d{2,4} / )|(?<=\)))\d{1,12}){0,7}
  (?: ?(?:x|ext\.? ?|extension )\d{1,6})?(?![\w%]|[.,:-]\d)`;

const CUE = anyOf(String.raw`
  (?:tele|cell)?phones? tel telefone? celular móvil handy teléfono téléphone mobile mob cell fax desk landline ph whatsapp sms
  call(?:ed|ing|s|back)? dial(?:l?ed|ing)? text(?:ed)? ring reach(?:ed|able)? contact(?:ed)? messages? answering
  (?:my|his|her|their|our|new|old|this|home|work)~number (?:office|home|work|direct|[mtp])(?=~?:)
`);
const AFTER_CUE = regex("iy")`(?<=\b${CUE}\b[^\d\n]{0,32}\n?)`;
const BEFORE_CUE = /[ (-]{1,3}(?:office|fax|mobile|cell|home|work|desk)\b/iy;
const AFTER_OTHER_CUE =
  /(?<=\b(?:version|build|code|error|id|isbn|port|pid|line|offset|status|returned|took|after)(?: is)?\W{1,3})/iy;
const BEFORE_UNIT =
  / ?(?:ms|bytes|rows|times|records|requests|tokens|items|users|[kmg]i?b|€|usd|eur)\b/iy;

const DATE_OR_MEASURE = regex("")`
  ^(?:19|20)\d\d[./-]\d\d?[./-]\d\d?(?!\d|[./-])|^\d\d?[./-]\d\d?[./-](?:19|20)\d\d(?!\d)
  |^\+?\d+\.\d+$|^\d{1,3}(?:\.\d{1,3}){3}$|^(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d$|000[ .]000$`;

/** Groupings that little but a phone number has. */
const PHONE_SHAPE = regex("")`
  ^(?:(?:00)?1[ .-]?)?\d{3}([ .-])\d{3}(?:\1|-)\d{4}$
  |^(?:\d{1,3} ?)?\(\d{2,5}\)[ .-]{0,2}\d{2,5}(?:[ .-]?\d{2,4}){1,3}$
  |^0\d{1,4}(?:[ ./-]\d{2,8}){1,5}$
  |^07\d{9}$
  |^\d{2,4}(?:[ -]\d{2,4})?[ -]\d{3}[ -]\d{4}$
  |^\d{2,3}(?:[ -]\d{2,4}){1,2}[ -]\d\d[ -]\d\d$`;

function isPhone(value: string, text: string, { start, end }: Range): boolean {
  const number = value.replace(/ ?(?:x|ext).*/, "");
  const { length } = digitsOf(number);
  if (length < 7 || length > 15 || DATE_OR_MEASURE.test(number)) return false;
  if (isAt(text, end, BEFORE_UNIT) || isAt(text, start, AFTER_OTHER_CUE)) return false;
  if (isAt(text, start, AFTER_CUE) || isAt(text, end, BEFORE_CUE) || number !== value) return true;
  if (number.includes("+")) {
    return (
      /\d\D+\d/.test(number) ||
      (!number.startsWith("+ ") && isPossiblePhoneNumber(`+${digitsOf(number)}`))
    );
  }
  return length >= (number.includes("(") ? 8 : 9) && PHONE_SHAPE.test(number);
}

export const phones = matching("PHONE", CANDIDATE, isPhone);
