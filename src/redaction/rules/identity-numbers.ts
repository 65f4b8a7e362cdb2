// Numbers that a state gives a person, and dates of birth.
import { allOf, anyOf, digitsOf, matching, regex } from "../finding.js";

/** US SSN, UK National Insurance, Brazilian CPF, Italian fiscal code, Spanish DNI, Indian PAN. */
const BY_SHAPE = regex("g")`(?<![\w.-])${anyOf(String.raw`
  \d{3}-\d\d-\d{4}
  [A-CEGHJ-PR-TW-Z]{2}~?\d\d~?\d\d~?\d\d~?[A-D]
  \d{3}\.\d{3}\.\d{3}-\d\d
  [A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]
  (?:\d{8}|[XYZ]\d{7})[A-HJ-NP-SV-Y]
  [A-Z]{3}[PCHF][A-Z]\d{4}[A-Z]
`)}(?![\w-])`;

const DOCUMENT = anyOf(String.raw`
  ssn social~security national~(?:id|identity|insurance) nino passport driv(?:er['’]?s?|ing)~licen[cs]e
  licen[cs]e~(?:number|no|plate) tax(?:payer)?~(?:id|number|file) vat~(?:id|number|no) id~card
  identity~(?:card|number) ein itin nhs medicare aadhaa?r cpf cnpj dni nif bsn pesel personnummer nric curp
  tfn sin(?=(?::|~is|~number:?)?~\d{3}) ni(?=~n[ou]) my~social steuer-?id steuernummer emirates~id hkid rut cédula (?:my|his|her)~id~number
  (?:medical~record|insurance|policy)~(?:number|no) mrn
`);
const BY_CUE = regex("gi")`
  \b${DOCUMENT}\b(?:[ .:#"'(-]{1,4}(?:number|num|no|id|is|was|card|code|on file)){0,4}[ .:=#"'(-]{1,4}
  (?<value>[a-z]{0,5}-?\d(?:[.-]?[a-z\d]| \d){3,24})\b`;

const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const BIRTH_DATE = regex("gi")`
  \b(?:born|dob|d\.o\.b|birth ?(?:day|date)|date of birth|geburtsdatum|geboren|geboortedatum|nacimiento|nascimento|naissance|nascita)\b[^\d\n]{0,32}?
  (?<value>\d{1,4}[./-]\d\d?[./-]\d{1,4}|${DAY}[ -](?:of )?${MONTH}(?:,?[ -]\d{4})?|\b${MONTH} ${DAY}\b(?:,? \d{4})?|(?<=born in )(?:19|20)\d\d\b)`;

export const identityNumbers = allOf(
  matching("NATIONAL_ID", BY_SHAPE),
  matching("NATIONAL_ID", BY_CUE, (value) => digitsOf(value).length >= 4),
  matching("BIRTH_DATE", BIRTH_DATE),
);
