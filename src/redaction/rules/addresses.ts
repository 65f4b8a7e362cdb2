// Grows a street into its whole address: the numbers before it; the unit, town and postcode after.
import { type Finding, isAt, matchAt, regex } from "../finding.js";
import { merge } from "../ranges.js";
import { isEveryday, isOrdinary, isPlace, isTechnical, PARTICLES } from "../words/lexicon.js";
import { streets, UNIT } from "./streets.js";

const MAX_WORDS = 16;

const PROPER = String.raw`\p{Lu}[\p{L}\p{M}'’-]{0,30}\.?`;
const NUMBERS_BEFORE = regex("uy")`(?<=(?<![\p{L}\d.,:/-])(?<before>
  (?:(?:[Tt]he )?[Cc]orner of (?:[\p{L}\d.]{1,30} ){0,6}?|(?:Unit|Floor|Level|Blk|Block|House|Plot|No\.) )?(?:\d{1,6},? ){0,2}
))`;
const CROSS_STREET_BEFORE = regex("uy")`(?<=(?<![\p{L}\d])(?<before>(?:${PROPER} ){1,2}and ))`;
const CROSS_STREET = regex("uy")` and(?= \p{Lu}| \d)`;
/** The street that a unit follows, when no rule knew it: "12 Tylova 285, Apt. 4". */
const STREET_BEFORE_UNIT = regex("uy")`(?<=(?<![\p{L}\d])(?<before>
  (?:\d{1,6} ){1,2}(?:[\p{L}\p{M}'’./-]{1,30},? ){0,5}[\p{L}\p{M}\d'’./-]{1,30}(?: \d{1,5}\.?)?[,\s>?*]{1,8}
  |(?:${PROPER} ){1,4}\d{1,5}\.?[,\s>?*]{1,8}
))(?=${UNIT})`;

const NEXT_WORD = regex("uy")`
  (?<gap> - (?=\p{Lu})|\.?[ ,]{0,3}(?:\r?\n[ ,>?*]{0,6}){0,2})(?<![\p{L}\d])
  (?<word>(?<unit>${UNIT}|(?:Unit|Floor|Room|Building|Box) \w{1,5}|#\d{1,5}(?:-\d{1,5})?)|\(\p{L}{2,20}\)|[\p{L}\d][\p{L}\p{M}\d'’-]{0,30})(?![\p{L}\d:@/_]|\.\p{L}{2})`;
const ENDS_PART = /[,.?!)]|[ ]{0,3}(?:\r?\n|$)/y;
const STARTS_SOMETHING_ELSE =
  /^(?:thanks?|regards|best|cheers|please|phone|tel|mobile|fax|email|i|we|my|the|it)$/;

function endOfAddress(text: string, from: number): number {
  let end = from;
  let offset = from;
  let isAcrossLines = false;
  for (let count = 0; count < MAX_WORDS; count++) {
    offset += matchAt(text, offset, CROSS_STREET)?.[0].length ?? 0;
    const match = matchAt(text, offset, NEXT_WORD);
    if (!match) break;
    const { gap = "", word = "", unit } = match.groups ?? {};
    const lower = word.toLowerCase();
    const followsAbbreviation = isAt(text, offset, /(?<=\b(?:St|Rd|Ave|Dr|Blvd|Col|u))/y);
    const endsSentence =
      /^\. *$/.test(gap) && !unit && !(followsAbbreviation && !isEveryday(lower));
    if (endsSentence || (gap === " - " && isEveryday(lower)) || STARTS_SOMETHING_ELSE.test(lower))
      break;
    offset += match[0].length;
    isAcrossLines ||= gap.includes("\n");

    const isOrdinaryWord = (isOrdinary(lower) || isTechnical(lower)) && !isPlace(lower);
    if (/^\d{7}|^\d+-\d+-/.test(word)) break;
    if (unit || /\d/.test(word) || /^[A-Z]{2,3}$/.test(word) || !isOrdinaryWord) {
      if (!PARTICLES.has(lower)) end = offset;
    } else if (word !== lower) {
      if (isAt(text, offset, ENDS_PART) && !(isAcrossLines && gap.includes("\n"))) end = offset;
    } else if (
      !PARTICLES.has(lower) &&
      !/^(?:united|states|kingdom|new|south|republic)$/.test(lower)
    ) {
      break;
    }
  }
  return end;
}

function startOfAddress(text: string, from: number): number {
  let start = from;
  for (const part of [STREET_BEFORE_UNIT, CROSS_STREET_BEFORE, NUMBERS_BEFORE]) {
    start -= matchAt(text, start, part)?.groups?.before?.length ?? 0;
  }
  return start;
}

export function addresses(text: string): Finding[] {
  return merge(streets(text)).map(({ start, end, label }) => ({
    start: startOfAddress(text, start),
    end: endOfAddress(text, end),
    label,
  }));
}
