// People's names. Evidence adds up from the word itself, the word after it, and the cues around it.
import { allOf, around, type Finding, isAt, matchAt, matching } from "../finding.js";
import * as lexicon from "../words/lexicon.js";
import { isNameAlone, namesThing } from "./lone-names.js";
import { type Cue, cueAround } from "./name-cues.js";
import { isKnownName, isNeverName, type Passage, readPassage, type Word } from "./name-words.js";

const MAX_WORDS = 6;
const ENDS_NAME = /[,.?!]|\r?\n|$| \p{Ll}/uy;

const isUnexplained = (word: Word) =>
  isKnownName(word) || word.kind === "listed" || word.kind === "unknown";
const isInAnyList = ({ lower }: Word) =>
  lexicon.isGivenName(lower) || lexicon.isSurname(lower) || lexicon.isListedName(lower);
const isAlsoGiven = ({ lower }: Word) =>
  lexicon.isEnglishGivenName(lower) || (lexicon.isGivenName(lower) && !lexicon.isEveryday(lower));

/** The index of the next full word of a name, past initials and particles, if one follows. */
function nextInName({ text, words }: Passage, index: number): number | undefined {
  for (let i = index + 1; i <= index + 3; i++) {
    const [before, word] = [words[i - 1], words[i]];
    if (!before || !word || word.kind === "code") return undefined;
    const gap = text.slice(before.end, word.start);
    if (gap !== " " && !(before.kind === "initial" && gap === ". ")) return undefined;
    const isInitial =
      word.kind === "initial" &&
      (word.shape !== "lower" || text[word.end] === "." || before.shape === "lower");
    if (!isInitial && !(word.shape === "lower" && lexicon.PARTICLES.has(word.lower))) return i;
  }
  return undefined;
}

/** Whether a word can go on with a name that has begun. */
function continuesName(first: Word, word: Word, isAfterInitial: boolean): boolean {
  if (isNeverName(word)) return false;
  if (word.shape !== first.shape && !(word.shape === "upper" && word.lower.length > 3))
    return false;
  if (isUnexplained(word)) return word.shape !== "uncased" || isKnownName(word);
  if (word.shape !== "capitalised")
    return lexicon.isEnglishSurname(word.lower) && !lexicon.isFrequent(word.lower);
  if (isAfterInitial) return !lexicon.isFrequent(word.lower) || isInAnyList(word);
  return (
    lexicon.isEnglishSurname(word.lower) || (isInAnyList(word) && !lexicon.isEveryday(word.lower))
  );
}

/** Two words that are a name together, though neither need be alone. */
function isFullName(passage: Passage, first: Word, second: Word, hasInitial: boolean): boolean {
  if (!continuesName(first, second, hasInitial)) return false;
  if (first.shape !== "capitalised") {
    if (first.lower.length < 3 || second.lower.length < 3) return false;
    if ([first, second].every((word) => isKnownName(word) || lexicon.isAlsoPlainWord(word.lower))) {
      return passage.isEnglish || first.kind === "given";
    }
    if (first.kind === "given")
      return (
        isKnownName(second) ||
        (passage.isEnglish && (second.kind !== "unknown" || passage.isLowerCase))
      );
    if (!passage.isEnglish || !isKnownName(second)) return false;
    return isUnexplained(first)
      ? passage.isLowerCase
      : lexicon.isEnglishGivenName(first.lower) && !lexicon.isFrequent(first.lower);
  }
  if (!passage.isEnglish)
    return first.kind === "given" || (isInAnyList(first) && isKnownName(second));
  if (isUnexplained(first))
    return (
      isUnexplained(second) ||
      first.kind !== "unknown" ||
      hasInitial ||
      lexicon.isEnglishSurname(second.lower)
    );
  if (hasInitial)
    return (isInAnyList(first) && !lexicon.isFrequent(first.lower)) || isAlsoGiven(first);
  if (isUnexplained(second))
    return (
      (second.shape !== "upper" || !lexicon.isProduct(first.lower)) &&
      (isAlsoGiven(first) ||
        (isKnownName(second) &&
          !lexicon.isOrdinary(first.lower) &&
          !lexicon.isTechnical(first.lower)))
    );
  return lexicon.isEnglishGivenName(first.lower) && lexicon.isEnglishSurname(second.lower);
}

function isNameByCue(word: Word, cue: Cue): boolean {
  const isCapitalised = word.shape === "capitalised";
  switch (cue) {
    case "stated":
      return (
        isUnexplained(word) ||
        (isAlsoGiven(word) && (isCapitalised || !lexicon.isFrequent(word.lower))) ||
        (isCapitalised && (isInAnyList(word) || !lexicon.isEveryday(word.lower)))
      );
    case "addressed":
      return isCapitalised
        ? isUnexplained(word) ||
            isAlsoGiven(word) ||
            (isInAnyList(word) && !lexicon.isEveryday(word.lower))
        : isKnownName(word) ||
            (isAlsoGiven(word) && !lexicon.isFrequent(word.lower)) ||
            (word.shape === "lower" && word.kind === "listed");
    case "suggested":
      if (!isCapitalised) {
        const isRare =
          word.kind === "listed" || (isAlsoGiven(word) && !lexicon.isEnglish(word.lower));
        return (
          word.lower.length > 2 &&
          (word.kind === "given" || (isRare && !lexicon.isTechnical(word.lower)))
        );
      }
      return (
        isUnexplained(word) ||
        (isAlsoGiven(word) &&
          ![lexicon.isProduct, lexicon.isCalendarWord, lexicon.isPlace].some((is) =>
            is(word.lower),
          ))
      );
    case "none":
      return false;
  }
}

const PARTICLES_BEFORE = /(?<=\b(?<particles>(?:van (?:de[nr]? )?|von (?:der )?|de la |bin )))/y;

/** "van der Merwe" is a surname in English text, whatever the lists say. */
const followsParticles = ({ text, isEnglish }: Passage, word: Word) =>
  isEnglish && word.shape === "capitalised" && isAt(text, word.start, PARTICLES_BEFORE);

function startsName(passage: Passage, word: Word, index: number): boolean {
  if (isNeverName(word) || word.kind === "initial") return false;
  // Most words leave here.
  if (word.shape !== "capitalised" && word.kind === "ordinary" && !isAlsoGiven(word)) return false;
  if (word.shape === "capitalised" && namesThing(passage.text, word)) return false;
  const next = nextInName(passage, index);
  const second = next === undefined ? undefined : passage.words[next];
  const hasInitial = passage.words[index + 1]?.kind === "initial";
  return (
    (second !== undefined && isFullName(passage, word, second, hasInitial)) ||
    isNameAlone(passage, word, index) ||
    followsParticles(passage, word) ||
    isNameByCue(word, cueAround(passage.text, word.start, word.end))
  );
}

/** "Takumi and Lindiwe": what is listed with a person is one too. */
const joinsName = (text: string, word: Word, previous: Finding | undefined) =>
  previous !== undefined &&
  word.start - previous.end === " and ".length &&
  text.startsWith(" and ", previous.end) &&
  !isNeverName(word) &&
  isNameByCue(word, "suggested");

/** The index of the last word of the name that starts at `index`. */
function lastOfName(passage: Passage, first: Word, index: number): number {
  let last = index;
  while (last - index < MAX_WORDS) {
    const next = nextInName(passage, last);
    const word = next === undefined ? undefined : passage.words[next];
    if (next === undefined || !word) break;
    // After a plain given name, a capitalised word is its surname, whatever else it means.
    const isSurname =
      last === index &&
      (first.kind === "given" || isAlsoGiven(first)) &&
      first.shape === "capitalised" &&
      word.shape === "capitalised" &&
      !isNeverName(word) &&
      (!lexicon.isFrequent(word.lower) || isAt(passage.text, word.end, ENDS_NAME));
    if (!isSurname && !continuesName(first, word, next > last + 1)) break;
    last = next;
  }
  return last;
}

const INITIALS_BEFORE = /(?<=(?<![\p{L}.])(?<initials>(?:\p{Lu}\. ?){1,3}))/uy;
const INITIAL_OR_SUFFIX =
  /,? (?:[JS]r|II|III|IV|MD|PhD|DDS)\b| (?!I\b|A\b)\p{Lu}(?=\.|,|\r?\n|$)/uy;

function spacedNames(text: string): Finding[] {
  const passage = readPassage(text);
  const { words } = passage;
  const findings: Finding[] = [];
  for (let i = 0; i < words.length; i++) {
    const first = words[i];
    if (!first || !(startsName(passage, first, i) || joinsName(text, first, findings.at(-1))))
      continue;
    i = lastOfName(passage, first, i);
    const { end } = words[i] ?? first;
    const before =
      matchAt(text, first.start, INITIALS_BEFORE)?.groups?.initials ??
      matchAt(text, first.start, PARTICLES_BEFORE)?.groups?.particles ??
      "";
    findings.push({
      start: first.start - before.length,
      end: end + (matchAt(text, end, INITIAL_OR_SUFFIX)?.[0].length ?? 0),
      label: "NAME",
    });
  }
  return findings;
}

/** "Hill, Summer": a mail header or a ticket's field puts the surname first. */
const invertedNames = matching(
  "NAME",
  /(?:\b(?:From|To|Cc|Name|Requester|Assignee|[Aa]ssigned to):? |; )"?(?<value>\p{Lu}[\p{Ll}'’-]{1,30}, \p{Lu}\p{Ll}{1,30})(?=[";<]| [<(\p{Ll}]|\r?\n|$)/gu,
  (name) => {
    const [surname = "", given = ""] = name.toLowerCase().split(", ");
    const isSurname =
      lexicon.isSurname(surname) ||
      !(
        lexicon.isOrdinary(surname) ||
        lexicon.isTechnical(surname) ||
        lexicon.isGivenName(surname)
      );
    return (
      isSurname &&
      (lexicon.isGivenName(given) || !(lexicon.isOrdinary(given) || lexicon.isTechnical(given)))
    );
  },
);

const startsWithSurname = (name: string) =>
  [1, 2, 3].some((length) => lexicon.isSurname(name.slice(0, length)));

/** Chinese, Japanese and Korean have no capitals, so a name needs an introduction or an honorific. */
const unspacedNames = matching(
  "NAME",
  /(?<=我叫|名字是|名前は|이름은 |담당자 )[一-鿿가-힣]{2,4}|(?<=(?:氏名|姓名|名前): ?)[一-鿿]{1,4}(?: [一-鿿]{1,3})?|(?<![一-鿿])[一-鿿]{2,4}(?=さん|様|と申します)|[一-鿿]{1,3}(?=先生|女士)(?<=(?:^|[^一-鿿])[一-鿿]{2,3})/g,
  startsWithSurname,
);

export const names = allOf(
  spacedNames,
  invertedNames,
  around(/[一-鿿가-힣]{1,50}/g, unspacedNames),
);
