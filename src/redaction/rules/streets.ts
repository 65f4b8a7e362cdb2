// The part of a postal address that gives it away. `addresses.ts` finds how far the rest reaches.
import { allOf, anyOf, around, matching, type Rule } from "../finding.js";
import {
  isCalendarWord,
  isCompany,
  isEveryday,
  isFrequent,
  isOrdinary,
  isPlace,
  isTechnical,
  isTown,
  PARTICLES,
} from "../words/lexicon.js";
import { STREET_SUFFIXES } from "../words/packaged.js";

/** Each word as listed, capitalised, and in capitals. */
const inAnyCase = (words: string) =>
  anyOf(
    `${words} ${words.replace(/(?<!\S)\p{L}/gu, (c) => c.toUpperCase())} ${words.toUpperCase()}`,
  );

const START = String.raw`(?<![\p{L}\d_./$#-])`;
const END = String.raw`(?![\p{L}\d_]|[.,:]\d)`;
const NUMBER = String.raw`\d{1,6}(?:[-/]\d{1,4})?[A-Za-z]?`;
const WORD = String.raw`(?:\p{L}[\p{L}\p{M}'’-]{0,30}\.?|\d{1,3}(?:st|nd|rd|th))`;
const PROPER = String.raw`\p{Lu}[\p{L}\p{M}'’-]{1,30}\.?`;
const PROPERS = String.raw`${PROPER}(?: (?:${anyOf([...PARTICLES].join(" "))} ){0,2}${PROPER}){0,3}`;
/** For signs: cheap classes that take in every capital, and every small letter. */
const CAPITAL = String.raw`[A-Z\x80-\uffff]`;
const SMALL = String.raw`[a-z\x80-\uffff]`;

const ROAD = inAnyCase(
  "street st road rd avenue ave av boulevard blvd lane ln crescent terrace parkway pkwy highway hwy plaza mews",
);
const ROAD_OR_WORD = anyOf(
  `${STREET_SUFFIXES} Dr Ct Pl Sq Cir Close Quay Parade Str Broadway Wharf Gate Esplanade`,
);
const ROAD_BEFORE_NAME = inAnyCase(`
  rue rua avenida avda av avenue calle carrera carrer carretera camino paseo plaza praça travessa estrada alameda
  viale piazza piazzale corso vicolo strada largo boulevard bd chemin allée impasse quai ul ulica aleja
  os jalan jl ул улица
`);
const ROAD_AFTER_NAME = inAnyCase(`
  straße strasse str weg platz allee gasse út utca útja u tér körút rkp krt tee põik tänav mnt iela cesta
  ulica náměstí vei veien vej gade gata väg terrasse cad sokak caddesi
`);
const ROAD_ENDING = anyOf(`
  straße strasse str weg platz allee gasse damm ufer straat laan plein gracht kade dijk singel steeg vej
  gade stræde vænget vägen gatan gränd veien vegen gata gaten katu ntie kuja polku braut vegur stræti
`);
export const UNIT = String.raw`${inAnyCase("apt apartment suite ste flat")}\.? ?#?\d{1,5}[A-Za-z]?`;

const wordsOf = (street: string) => street.toLowerCase().match(/\p{L}[\p{L}\p{M}'’-]*/gu) ?? [];
const isUnexplained = (word: string) =>
  word.length > 2 &&
  ![isOrdinary, isTechnical, isCompany, isCalendarWord, isPlace].some((is) => is(word));

/** "2 miles down the road" and "a 4 lane highway" are not addresses. */
const isNotProse = (street: string) =>
  !/ (?:the|an?|of|on|in|to|and|for|per|is|miles?|minutes?|lane) /.test(street);
const hasProperName = (street: string) =>
  isNotProse(street) && (/ \p{Lu}/u.test(street) || wordsOf(street).slice(1).some(isUnexplained));

/** "3 Easy Ways" and "2 Open Ports" end as streets do, so a frequent word needs a proper name. */
function isStreetByName(street: string): boolean {
  const words = wordsOf(street);
  const suffix = words.pop() ?? "";
  if (words.some((word) => isTechnical(word) && !isEveryday(word))) return false;
  return /^(?:drive|dr|court|ct|place|way|square|close|circle|gardens|grove|trail|parade|quay|wharf)$/.test(
    suffix,
  )
    ? !/^(?:hard|best|easy|first|second|\d+th)$/.test(words.at(-1) ?? "")
    : words.some((word) => isUnexplained(word) || (!isEveryday(word) && /^\d{3}/.test(street)));
}

const CUE = inAnyCase(`
  address live lives living lived located moved move moving ship shipped deliver delivered send sent mail
  return reside resides office home meet
`);

const STATE = String.raw`A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[AL]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|OH|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]`;

const UK_POSTCODE = String.raw`[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}(?<![GT]B)`;
const PART = String.raw`[\p{Lu}\d#][\p{L}\p{M}\d'’/-]{0,30}`;

const isTownLike = (word: string) => isPlace(word) || isTown(word) || isUnexplained(word);

/** A list of towns ends with a year, and holds no other number. */
function endsWithTown(address: string): boolean {
  if (/[A-Z]$/.test(address)) return true;
  return (
    /\d.*,/.test(address) &&
    !/ (?:19|20[0-3])\d\d?$/.test(address) &&
    isTownLike(wordsOf(address).at(-1) ?? "")
  );
}

const hasUnexplainedWord = (street: string) => wordsOf(street).some(isUnexplained);

/**
 * A rule for one way of writing a street, which must stand as whole words. A form takes up to 25 ms
 * to compile, for its Unicode classes, so it is tried only around its `sign`.
 */
function written(sign: string, form: string, accepts?: Parameters<typeof matching>[2]): Rule {
  const find = matching("ADDRESS", new RegExp(`${START}${form}${END}`, "gu"), accepts);
  return around(new RegExp(sign, "g"), find);
}
const { raw } = String;

export const streets = allOf(
  // 48 Harcourt Road
  written(raw` ${ROAD}(?!\w)`, raw`${NUMBER},? (?:${WORD} ){1,4}${ROAD}`, isNotProse),
  written(
    raw` ${ROAD_OR_WORD}(?!\w)`,
    raw`${NUMBER},? (?:[NSEW]\.? )?(?:${PROPER} ){1,3}${ROAD_OR_WORD}`,
    isStreetByName,
  ),
  written(
    " (?:Street|Road|Avenue|Lane|Boulevard)",
    raw`(?:on|at) (?<value>(?:${PROPER} ){1,2}(?:Street|Road|Avenue|Lane|Boulevard))`,
  ),
  // Rua Diadema 19, and 15 rue des Lilas
  written(
    raw`(?<!\w)${ROAD_BEFORE_NAME}\.? `,
    raw`${ROAD_BEFORE_NAME}\.? (?:${WORD} ){0,4}${WORD},? ${NUMBER}`,
    hasProperName,
  ),
  written("Via |C/ ", raw`(?:Via|C/) (?:${WORD} ){0,4}${WORD},? ${NUMBER}`, hasUnexplainedWord),
  written(
    raw` ${ROAD_BEFORE_NAME}\.? `,
    raw`${NUMBER},? ${ROAD_BEFORE_NAME}\.? (?:\p{Ll}{1,3}[ '’]){0,2}${WORD}(?<!\.)`,
    hasProperName,
  ),
  // Augsburger Strasse 36, and Keizersgracht 212
  written(
    raw` ${ROAD_AFTER_NAME}\.? \d`,
    raw`(?:${PROPER} ){0,2}${WORD} ${ROAD_AFTER_NAME}\.? ${NUMBER}(?:\.(?= \p{Ll}))?`,
    (street) => !isFrequent(wordsOf(street).at(-2) ?? ""),
  ),
  written(
    raw`${ROAD_ENDING}\.? \d`,
    raw`[\p{L}-]{3,30}${ROAD_ENDING}\.? ${NUMBER}`,
    hasUnexplainedWord,
  ),
  // A name in no dictionary, with a house number and some other sign of an address
  written(raw`\d ${CAPITAL}`, raw`\d{1,6} ${PROPERS} ${NUMBER}`, hasUnexplainedWord),
  written(
    raw`${CUE}(?: ${SMALL}{2,20}){0,3}:?\s{1,4}(?:\d|${CAPITAL})`,
    raw`${CUE}(?: \p{Ll}{2,10}){0,3}:?\s{1,4}(?<value>${NUMBER} ${PROPERS}(?<!\.)|(?:${PROPERS} and )?${PROPERS},? ${NUMBER})`,
    hasUnexplainedWord,
  ),
  written(
    raw`(?:on|at|of) ${CAPITAL}`,
    raw`(?:on|at|of) (?<value>${PROPERS} \d{2,4})(?<! (?:19|20)\d\d)`,
    (street) =>
      wordsOf(street).some((word) => word.length > 3 && isUnexplained(word)) &&
      !wordsOf(street).some((word) => isTechnical(word) || isEveryday(word)),
  ),
  written(
    "orner of ",
    raw`(?:[Tt]he )?[Cc]orner of (?:(?:${WORD}|\d{1,5}\.?) ){1,6}and (?:\d{1,5} )?${PROPERS}(?<!\.)`,
    (corner) => /of [\p{Lu}\d]/u.test(corner),
  ),
  written(
    "ddress(?: is|:)",
    raw`(?<!(?:IP|ip|MAC|[Mm]ail|[Ww]eb|[Mm]emory) )[Aa]ddress(?: is|:)\s{1,3}(?<value>(?=[^\n]{0,30}\d)[\p{Lu}\d][\p{L}\d /-]{2,40}, \p{Lu}[\p{L}-]{1,30})`,
  ),
  // Unter den Linden 77, 10117 Berlin: any street, when a postcode and a town follow its number
  written(
    raw`\d[a-z]?(?:, |\r?\n)\d{4,5} ${CAPITAL}`,
    raw`${PROPERS} ${NUMBER}(?:, |\r?\n)\d{4,5} ${PROPER}(?<!\.)`,
    (address) => isTownLike(wordsOf(address).at(-1) ?? ""),
  ),
  // House 12, Road 5, Dhanmondi, Dhaka 1205: any parts, when a town and a postcode end them
  written(
    raw`, ${CAPITAL}[^\n,]{2,40} (?:\d{3}-?\d|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z])`,
    raw`(?:${PART}(?: ${PART}){0,4}, ){2,5}${PROPER}(?: ${PROPER})? (?:\d{4,6}|\d{3}-\d{4}|${UK_POSTCODE})`,
    endsWithTown,
  ),
  // Units, boxes and postcodes
  written(UNIT, raw`(?<![Tt]est )${UNIT}`, (unit) => !unit.startsWith("flat")),
  written(raw`, (?:${STATE}) \d{5}`, raw`${PROPERS}, (?:${STATE}) \d{5}(?:-\d{4})?`),
  written(raw` \d[A-Z][A-Z\d]`, raw`(?:${UK_POSTCODE}|[A-Z]\d[A-Z] \d[A-Z]\d)`),
  matching(
    "ADDRESS",
    /\b(?:p\.? ?o\.? box|postbox|postfach|(?:psc|unit) \d{3,5},? box) \d{1,6}\b/gi,
  ),
  matching(
    "ADDRESS",
    /\b(?:zip(?: ?code)?|post(?:al )? ?code|plz|cep)(?: is| was)? (?<value>\d{4,6}(?:-\d{3,4})?)\b(?! files)/gi,
  ),
  matching(
    "ADDRESS",
    /(?:〒\d{3}-\d{4} ?)?(?:東京都|北海道|京都府|大阪府|[一-鿿]{2,3}県)[぀-鿿]{2,20}\d{1,4}(?:(?:-|丁目|番地?)\d{1,4}){1,3}号?/g,
  ),
  matching(
    "ADDRESS",
    /\b(?:gps|lat|coordinates|coords|location)\b[^\d\n]{0,30}?(?<value>-?\d\d?\.\d{4,15}, ?-?\d{1,3}\.\d{4,15})/gi,
  ),
  matching("ADDRESS", /\b(?:us(?:s|ns|nv|cgc) [^\n\d]{2,30}\s)?[afd]po,? a[aep] \d{5}\b/gi),
);
