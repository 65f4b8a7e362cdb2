// The shorter ways in which people write a known identifier.
import { listOf, setOf, trimEnd } from "./finding.js";
import * as lexicon from "./words/lexicon.js";

/** Words that many names of companies, teams and people share. */
const GENERIC = setOf(`
  inc incorporated llc ltd limited gmbh corp corporation plc llp pty co company ag sa sas sarl srl bv nv
  ab oy kg bank group holdings partners labs systems solutions services software technologies tech
  international global support team sales admin billing staging production the and of
  mr mrs ms miss dr prof jr sr phd
`);
const LIST_SEPARATOR = /[,;|\n]| \/ /;
const WRAPPING = " \t\r.\"'‘’“”[]{}()<>";

const isGeneric = (word: string) => GENERIC.has(word.toLowerCase().replaceAll(".", ""));

function unwrap(text: string): string {
  let start = 0;
  while (start < text.length && WRAPPING.includes(text.charAt(start))) start += 1;
  return trimEnd(text.slice(start), WRAPPING);
}

/** Whether a word also means something other than this customer. */
export const isCommonWord = (word: string): boolean =>
  word.length < 3 ||
  [lexicon.isOrdinary, lexicon.isTechnical, lexicon.isAlsoPlainWord, lexicon.isPlace].some((is) =>
    is(word.toLowerCase()),
  );

const isPersonalName = (word: string) =>
  !lexicon.PARTICLES.has(word) && (lexicon.isGivenName(word) || lexicon.isSurname(word));

/** "Frank" and "Zorblax" point at someone. "First" and "Cloud" do not. */
const standsAlone = (word: string) =>
  /^\p{L}[\p{L}\p{M}\d'’-]+$/u.test(word) &&
  !isGeneric(word) &&
  (!isCommonWord(word) || isPersonalName(word.toLowerCase()));

/** Each item of a list, each without its generic ending, and each word that can stand alone. */
export function partsOf(identifier: string): string[] {
  // Pasted code or markup is no name, and its words stand all through technical text.
  if (/=["']/.test(identifier)) return [];
  return identifier.split(LIST_SEPARATOR).flatMap((item) => {
    const words = listOf(unwrap(item));
    const stem = words.slice(0, words.findLastIndex((word) => !isGeneric(word)) + 1).join(" ");
    if (!/\p{L}.|\d{5}/u.test(stem)) return [];
    return [words.join(" "), stem, ...words.map(unwrap).filter(standsAlone)];
  });
}
