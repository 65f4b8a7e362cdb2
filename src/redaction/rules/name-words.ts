// Splits text into words, and says how much each is like part of a name.
import { isAt, matchesOf, type Range, setOf } from "../finding.js";
import * as lexicon from "../words/lexicon.js";

export type Kind =
  /** A given name and nothing else: Priya. */
  | "given"
  /** A surname, by a list or by its ending: Okafor, Yefremova. */
  | "surname"
  /** Only in the loosest list of names. */
  | "listed"
  /** In no list: a rare name, a product, or another language's word. */
  | "unknown"
  /** A word, product, place or month, which may be a name too: Mark, Jenkins, Georgia, April. */
  | "ordinary"
  | "initial"
  | "code";

export interface Word extends Range {
  lower: string;
  kind: Kind;
  shape: "capitalised" | "lower" | "upper" | "uncased";
}

const WORD = /\p{L}[\p{L}\p{M}]{0,40}(?:(?:-|['’](?![sS]\b))\p{L}[\p{L}\p{M}]{0,40}){0,3}/gu;
const AFTER_CODE =
  /(?<=[\p{L}\d_\\@$#<`]|[\w)\]][./-]|\w['’]|::|[ (]\.|\b(?:class|new|import|interface|extends|type) )/uy;
const BEFORE_CODE = /[\p{L}\d_(=`@]|[./]\w|::/uy;
const NAME_CASE =
  /^(?:(?:Ma?c|D[aeiu]|L[ae]|Jo|Mary|Van|Fitz)?\p{Lu}[\p{Ll}\p{M}]*(?:[-'’]\p{L}[\p{Ll}\p{M}]*)*|(?:al|el|d)[-'’]\p{Lu}\p{Ll}+)$/u;
const SURNAME_ENDING =
  /..(?:[oe]va?|ová|[sc]k[iaýá]|sky|wicz|czyk|enko|chuk|[ie][cć]h?(?<!ic|ec)|sson|sen|dóttir|nen|escu|poulos|akis|shvili|dze|oğlu|zadeh|yan|berg|ström|qvist|stein|mann|elli|etti|ini|moto|awa|mura|ez)$/;

/** Words that are in some list of names, but that never are one in English text. */
const NEVER = setOf(`
  a an the and or but if so to of in on at by for from with as is are was be it he she we you they me
  my i no not yes ok okay hi hello hey dear thanks all team there everyone support sir madam mr mrs ms
  dr miss prof etc vs via re fw fwd cc ps pw pwd lorem ipsum foo bar baz bot name inc ltd llc
  iban bonjour hola hallo ciao grüße grüßen mein meine passwort
`);
export const isNeverName = (word: Word): boolean => word.kind === "code" || NEVER.has(word.lower);

function kindOf(lower: string, isLowerCase: boolean): Kind {
  if (lexicon.isAlsoPlainWord(lower)) return isLowerCase ? "ordinary" : "given";
  // A keyword in Python, and a name in Turkey.
  if (lower === "elif" && isLowerCase) return "ordinary";
  if (lower.length === 1) return "initial";
  if (NEVER.has(lower) || lexicon.isProduct(lower) || lexicon.isCalendarWord(lower))
    return "ordinary";
  if (lexicon.isOrdinary(lower) || lexicon.isPlace(lower)) return "ordinary";
  if (lexicon.isTechnical(lower)) return "ordinary";
  const [head = "", tail, third] = lower.split("-");
  if (third !== undefined && isLowerCase) return "ordinary";
  if (lexicon.isGivenName(tail === undefined || lexicon.isEnglish(head) ? lower : head))
    return "given";
  if (lexicon.isSurname(lower)) return "surname";
  if (lexicon.isCompany(lower)) return "ordinary";
  if (SURNAME_ENDING.test(lower) || /^(?:o['’]|mc)/.test(lower)) return "surname";
  if (lexicon.isListedName(lower)) return "listed";
  return lexicon.isTown(lower) ? "ordinary" : "unknown";
}

function shapeOf(word: string, lower: string): Word["shape"] | undefined {
  if (word === lower) return word === word.toUpperCase() ? "uncased" : "lower";
  if (NAME_CASE.test(word)) return "capitalised";
  return word === word.toUpperCase() ? "upper" : undefined;
}

export const isKnownName = ({ kind }: Word): boolean => kind === "given" || kind === "surname";

export interface Passage {
  text: string;
  words: Word[];
  /** In another language most words are unknown, so being unknown means nothing. */
  isEnglish: boolean;
  /** Where the writer uses no capitals, a name has none either. */
  isLowerCase: boolean;
  /** A word that is also written in lower case is no proper noun. */
  inLowerCase: Set<string>;
}

export function readPassage(text: string): Passage {
  const words = wordsIn(text);
  const prose = words.filter(
    ({ shape, kind }) => shape === "lower" && kind !== "code" && kind !== "initial",
  );
  const foreign = prose.filter((word) => word.kind !== "ordinary" && !isKnownName(word)).length;
  return {
    text,
    words,
    isEnglish: foreign < 3 || foreign * 5 < prose.length * 2,
    inLowerCase: new Set(prose.map(({ lower }) => lower)),
    isLowerCase: prose.length >= 3 && !/[\p{Lu}={}|]/u.test(text),
  };
}

/** What a spelling says wherever it stands. */
type Reading = Omit<Word, keyof Range>;

function read(word: string): Reading {
  const lower = word.toLowerCase();
  const shape = shapeOf(word, lower);
  return shape
    ? { lower, kind: kindOf(lower, word === lower), shape }
    : { lower, kind: "code", shape: "lower" };
}

function wordsIn(text: string): Word[] {
  const readings = new Map<string, Reading>();
  return matchesOf(text, WORD).map(({ 0: word, index: start }) => {
    const end = start + word.length;
    let reading = readings.get(word);
    if (!reading) readings.set(word, (reading = read(word)));
    const { lower, kind, shape } = reading;
    const isCode =
      isAt(text, start, AFTER_CODE) || (text[end] !== " " && isAt(text, end, BEFORE_CODE));
    return isCode
      ? { start, end, lower, kind: "code", shape: "lower" }
      : { start, end, lower, kind, shape };
  });
}
