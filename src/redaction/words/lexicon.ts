// What is known about a word. Every lookup takes the word in lower case.
import { allLocales, en } from "@faker-js/faker";
import { listOf, setOf } from "../finding.js";
import { cspellWords, englishWords, humanNames } from "./packaged.js";
import { PRODUCTS } from "./products.js";

function lookup(...lists: Iterable<string>[]): (word: string) => boolean {
  const words = new Set<string>();
  for (const list of lists) for (const word of list) words.add(word.toLowerCase());
  return (word) => words.has(word);
}

/** Faker keeps a list of names for each sex. */
const namesIn = (bySex: object | null | undefined): string[] => Object.values(bySex ?? {}).flat();
const locales = Object.values(allLocales);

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
const english = (...levels: number[]) =>
  englishWords(levels).filter((word) => !NAMES_FIRST.has(word));

export const isFrequent = lookup(english(10));
export const isEveryday = lookup(english(10, 20));
export const isEnglish = lookup(english(10, 20, 35, 40, 50), ["i"]);
export const isAlsoPlainWord = (word: string): boolean => NAMES_FIRST.has(word);
export const isRareEnglish = lookup(englishWords([55, 60, 70]));

export const isProduct = (word: string): boolean => PRODUCTS.has(word);
export const isCompany = lookup(cspellWords("@cspell/dict-companies", "companies.txt"));
export const isTechnical = lookup(
  PRODUCTS,
  listOf(
    "admin root test demo dev prod app api www env uri url http https json sql todo myapp dataclass max min id db",
  ),
  ...listOf(`softwareTerms.txt.gz software-tools.txt computing-acronyms.txt networkingTerms.txt
    webServices.txt coding-compound-terms.txt`).map((file) =>
    cspellWords("@cspell/dict-software-terms", file),
  ),
);

export const isGivenName = lookup(
  NAMES_FIRST,
  locales.flatMap(({ person }) => namesIn(person?.first_name)),
);
export const isSurname = lookup(locales.flatMap(({ person }) => namesIn(person?.last_name)));
export const isEnglishGivenName = lookup(namesIn(en.person?.first_name));
export const isEnglishSurname = lookup(
  namesIn(en.person?.last_name),
  namesIn(allLocales.en_GB.person?.last_name),
  namesIn(allLocales.en_AU.person?.last_name),
);
/** A far longer and looser list, which also holds many ordinary words. */
export const isListedName = lookup(humanNames());

export const isCalendarWord = lookup(
  ...[en.date?.month, en.date?.weekday].flatMap((names) => [names?.wide ?? [], names?.abbr ?? []]),
  listOf("sept christmas easter halloween thanksgiving ramadan diwali hanukkah"),
);

const cities = Intl.supportedValuesOf("timeZone").flatMap((zone) => zone.split("/"));
const placeNames = [
  ...(en.location?.country ?? []),
  ...(en.location?.state ?? []),
  ...(en.location?.language ?? []).map(({ name }) => name),
  ...cities,
];
export const isPlace = lookup(
  placeNames
    .flatMap((name) => name.split(/[ _]/))
    .filter((word) => !isEveryday(word.toLowerCase())),
  listOf(`african american arab asian australian brazilian britain british canadian egyptian england
    european indian latin mexican roman scotland scottish swiss wales barcelona beijing boston
    delhi frankfurt francisco geneva hamburg kyoto milan mumbai munich osaka seattle venice vegas`),
);

export const isTown = lookup(locales.flatMap(({ location }) => location?.city_name ?? []));

export const STREET_SUFFIXES = (en.location?.street_suffix ?? []).join(" ");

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
