// What is known about a word. Every lookup takes the word in lower case.
import { setOf } from "../finding.js";
import { inList } from "./packaged.js";
import { PRODUCTS } from "./products.js";

type Lookup = (word: string) => boolean;

const plus =
  (isListed: Lookup, more: ReadonlySet<string>): Lookup =>
  (word) =>
    isListed(word) || more.has(word);

const minus =
  (isListed: Lookup, isLeftOut: Lookup): Lookup =>
  (word) =>
    isListed(word) && !isLeftOut(word);

/** In the dictionary, but far more often someone's name. */
const NAMES_FIRST = setOf(`
  alec barry ben benny beth billy bob bobby bonnie brad carl carol charlie chuck dale dean dick dolly
  donna earl eddy erica fanny gail glen hank harry hazel heather henry holly homer jack jake jay jean
  jenny jerry jess jill jimmy joey john johnny josh ken kirk lance laura lee lily lorna marc maria
  marge marina martin matt mel mick mike molly morris nancy nelson nick norma olive pam pat patsy patty
  peg peggy perry peter ralph randy rex rick rob robin rod roger romeo rosemary russ sally sandy shaw
  sherry smith sonny stella sue tammy ted teddy terry tiffany timothy toby tom tommy tony troy
  veronica victor viola wally warren
`);
export const isAlsoPlainWord: Lookup = (word) => NAMES_FIRST.has(word);

export const isFrequent = minus(inList("frequent"), isAlsoPlainWord);
export const isEveryday = minus(inList("everyday"), isAlsoPlainWord);
export const isEnglish = plus(minus(inList("english"), isAlsoPlainWord), setOf("i"));
export const isRareEnglish = inList("rareEnglish");

export const isProduct: Lookup = (word) => PRODUCTS.has(word);
export const isCompany = inList("company");
export const isTechnical = plus(
  plus(inList("technical"), PRODUCTS),
  setOf(
    "admin root test demo dev prod app api www env uri url http https json sql todo myapp dataclass max min id db",
  ),
);

export const isGivenName = plus(inList("givenName"), NAMES_FIRST);
export const isSurname = inList("surname");
export const isEnglishGivenName = inList("englishGivenName");
export const isEnglishSurname = inList("englishSurname");
/** A far longer and looser list, which also holds many ordinary words. */
export const isListedName = inList("listedName");

export const isCalendarWord = plus(
  inList("calendar"),
  setOf("sept christmas easter halloween thanksgiving ramadan diwali hanukkah"),
);

export const isPlace = plus(
  minus(inList("place"), isEveryday),
  setOf(`african american arab asian australian brazilian britain british canadian egyptian england
    european indian latin mexican roman scotland scottish swiss wales barcelona beijing boston
    delhi frankfurt francisco geneva hamburg kyoto milan mumbai munich osaka seattle venice vegas`),
);

export const isTown = inList("town");

/** The small words inside names and places: "Ludwig van Beethoven", "Rua do Ouro". */
export const PARTICLES = setOf(`
  al bin bint da dal das de dei del della den der des di do dos du el ibn la las le los nad ten ter
  van von y zu
`);

/** Whether the dictionary explains a word, also as "re-run", "doesn't" or "unmounted". */
export function isOrdinary(word: string): boolean {
  if (isEnglish(word)) return true;
  if (word.length > 60) return false;
  if (word.includes("-")) {
    const parts = word.split("-");
    const isWord = (part: string) => part.length < 3 || isOrdinary(part) || isTechnical(part);
    return parts.every(isWord) && parts.some((part) => isEveryday(part) || !isGivenName(part));
  }
  if (/['’](?:t|s|m|d|re|ve|ll)$/.test(word)) return true;
  if (isGivenName(word) || isSurname(word) || isListedName(word)) return false;
  const stem = word.replace(/^(?:un|re|pre|non|sub|auto|multi)/, "");
  const root = stem.replace(/(?:s|ed|ing|ers?|able|less|ify|ly)$/, "");
  return isRareEnglish(word) || (root.length > 3 && [stem, root, `${root}e`].some(isEnglish));
}

/** Whether text such as `read_timeout` or `getUserToken` is made of known words alone. */
export function isMadeOfWords(text: string): boolean {
  const parts = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\s!-~]+/g) ?? [];
  const words = parts.map((part) => part.toLowerCase());
  // Noise breaks into scraps of a letter or two, of which an identifier has few.
  const scraps = words.filter((word) => word.length <= 2 && !isFrequent(word)).length;
  return (
    (scraps <= 2 || scraps * 2 <= words.length) &&
    words.every((word) => word.length <= 2 || isOrdinary(word) || isTechnical(word))
  );
}
