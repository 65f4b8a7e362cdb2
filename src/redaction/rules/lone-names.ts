// Whether one word, with no cue and no second name beside it, is a person.
import { isAt, regex, setOf } from "../finding.js";
import * as lexicon from "../words/lexicon.js";
import { isKnownName, type Passage, type Word } from "./name-words.js";

const NEARBY_WORDS = 12;

const MID_SENTENCE = /(?<=[\p{Ll},] )(?<!\p{Lu}\p{L}{0,20} )/uy;
const AFTER_PLACE_WORD =
  /(?<=\b(?:in|near|visit|(?:moved?|went|go|trip|travel|flight) (?:here )?(?:to|from)) )/iy;
const AFTER_THING_WORD = /(?<=\b(?:an?|using|use|install|via|our|on|at|into|like) )/iy;
const AFTER_JOINING_WORD = /(?<=\b(?:and|but|with|to|for|from|by|that|when|if|because) )/y;
const BEFORE_THING_WORD = regex("y")`
  [ ](?:v?\d+\.\d|(?:API|SDK|CLI|UI|app|library|plugin|server|framework|package|module|algorithm|font|version)\b)`;
const BEFORE_EPONYM_NOUN = regex("uy")`
  (?:[ ]\p{Lu}\p{Ll}{2,12})?[ ](?:algorithm|optimi[sz]er|simulation|distance|distribution|theorem|transform|triangulation|correlation|coefficient|notation|region|datacenter|time ?zone)s?\b`;
const AFTER_ARTICLE = /(?<=\b(?:an?|the|our)(?: \w{1,20}(?: and)?)? )/iy;
const BEFORE_TITLE_WORD = / \p{Lu}\p{Ll}/uy;
const BEFORE_VERB = /['’]s\b| (?:is|was|has|had|can|and I|\w{3,12}ed)\b/y;

/** Everyday words that show a sentence to be about software, where an odd word is a product. */
const SOFTWARE_WORDS = setOf(`
  adapter add api app bug build builds cache client cluster code compile config configure container
  crash data database default deploy driver enable engine error errors export fail failed fails feature
  file files format framework function host import install integration job library load log logs method
  migrate migrated mode model module monitor network node option package page pipeline platform plugin
  process query queue release replace replaced request returns run running runs script server service
  setting settings software support supports switch sync system test tests theme timeout tool type
  update upgrade use used uses using version web works
`);

const PRONOUNS = setOf("he she him his her hers");

function isAboutSoftware({ words }: Passage, index: number): boolean {
  return words
    .slice(Math.max(0, index - NEARBY_WORDS), index + NEARBY_WORDS)
    .some(
      ({ kind, lower }) =>
        kind === "code" ||
        SOFTWARE_WORDS.has(lower) ||
        (lexicon.isTechnical(lower) && !lexicon.isEnglish(lower)),
    );
}

/** "the Adam optimizer", "a Monte Carlo simulation", "the Virginia region". */
export const namesThing = (text: string, { start, end }: Word): boolean =>
  isAt(text, end, BEFORE_EPONYM_NOUN) && isAt(text, start, AFTER_ARTICLE);

/** In running prose, where a lower-case name cannot be a variable or a package. */
function isAmongPlainWords({ text, words }: Passage, index: number): boolean {
  const [before, word, after] = [words[index - 1], words[index], words[index + 1]];
  if (!before || !word || !after || /^(?:an?|the)$/.test(before.lower)) return false;
  return (
    text.slice(before.end, after.start) === ` ${word.lower} ` &&
    lexicon.isFrequent(before.lower) &&
    lexicon.isFrequent(after.lower)
  );
}

/** Nobody calls a product "he" or "she". */
function hasPronounAfter({ words }: Passage, index: number): boolean {
  return words.slice(index + 1, index + NEARBY_WORDS).some(({ lower }) => PRONOUNS.has(lower));
}

/** Brands are coined from words: "Guidestar", "Mixpanel". */
function isCoinage(word: string): boolean {
  for (let i = 3; i <= word.length - 3; i++) {
    if (lexicon.isEveryday(word.slice(0, i)) && lexicon.isEveryday(word.slice(i))) return true;
  }
  return /(?:ify|ly|ism|ium|ics|ware|tion|ian|ese|ish|ic|x)$/.test(word);
}

/** "Frank", "Grace" and "Sofia", where nothing else explains the capital. */
function isOrdinaryWordAsName(text: string, { lower, start, end }: Word): boolean {
  if (!lexicon.isEnglishGivenName(lower)) return false;
  if (lexicon.isProduct(lower) || lexicon.isCalendarWord(lower)) return false;
  if (lexicon.isFrequent(lower) || lexicon.isTechnical(lower)) {
    return isAt(text, start, AFTER_JOINING_WORD);
  }
  if (!lexicon.isEveryday(lower) && isAt(text, end, BEFORE_VERB)) return true;
  return isAt(text, start, MID_SENTENCE) && !isAt(text, start, /(?<=\bthe |, )/y);
}

export function isNameAlone(passage: Passage, word: Word, index: number): boolean {
  const { text, isEnglish, isLowerCase } = passage;
  const { lower, start, end, kind, shape } = word;
  if (lower.length < 3) return false;
  if (shape === "lower") {
    if (!isEnglish || lower.length < 4) return false;
    if (kind === "given") return isLowerCase || isAmongPlainWords(passage, index);
    return (
      kind === "listed" &&
      isLowerCase &&
      !lexicon.isRareEnglish(lower) &&
      isAmongPlainWords(passage, index)
    );
  }
  if (shape !== "capitalised") return false;
  if (kind === "ordinary" && !lexicon.isEnglishGivenName(lower)) return false;
  if (!isEnglish) return kind === "given" && isAt(text, start, MID_SENTENCE);

  if (isAt(text, end, BEFORE_THING_WORD)) return false;
  if (isAt(text, start, AFTER_PLACE_WORD) && !isAt(text, end, /['’]s/y)) return false;
  if (isKnownName(word)) {
    return !lexicon.isCompany(lower) || kind === "given" || lexicon.isEnglishSurname(lower);
  }
  if (isAt(text, start, AFTER_THING_WORD) || isAt(text, end, BEFORE_TITLE_WORD)) return false;
  if (kind === "ordinary") return isOrdinaryWordAsName(text, word);
  if (passage.inLowerCase.has(lower)) return false;
  if (hasPronounAfter(passage, index)) return true;
  if (kind === "listed") return !lexicon.isRareEnglish(lower) || !isAboutSoftware(passage, index);
  if (!/^[\p{sc=Latin}-]+$/u.test(lower)) return false;
  if (/[^a-z-]/.test(lower)) return true;
  // A word in no list at all needs a sentence around it, and one that is not about software.
  const isInSentence = isAt(text, start, MID_SENTENCE) || isAt(text, end, BEFORE_VERB);
  return isInSentence && lower.length > 3 && !isCoinage(lower) && !isAboutSoftware(passage, index);
}
