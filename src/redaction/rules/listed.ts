// What the caller names: the ticket's id, the helpdesk's identifiers, a program's terms and patterns.
import { RE2JS } from "re2js";
import { USED_AS_VERB } from "../echoes.js";
import { anyOf, type Finding, isAt, MASK, type Range, regex, type Rule } from "../finding.js";
import { isCommonWord, partsOf } from "../identifier-parts.js";
import { toPlain } from "../markup/plain.js";
import type { Label } from "../placeholder.js";
import { Terms } from "../terms.js";
import { isEnglish } from "../words/lexicon.js";

export function listedTerms(label: Label, list: string[] = []): Rule {
  const terms = new Terms<Label>();
  for (const term of new Set([...list, ...list.map(toPlain)])) terms.add(term, label);
  return (text) => terms.find(text).map(({ start, end }) => ({ start, end, label }));
}

/** "Will you look?" and "Mark it as done". */
const isUsedAsVerb = (text: string, start: number, end: number) =>
  isAt(text, start, /(?<=^|\n|[.?!] )/y) && isAt(text, end, USED_AS_VERB);

/** A part that is also a common word must have a capital, unless it was sent without one. */
export function knownIdentifiers(list: string[] = []): Rule {
  const terms = new Terms<{ needsCapital: boolean }>();
  const identifiers = list.map(toPlain);
  for (const whole of [...list, ...identifiers]) terms.add(whole, { needsCapital: false });
  for (const part of identifiers.flatMap(partsOf)) {
    terms.add(part, { needsCapital: /^\p{Lu}\S*$/u.test(part) && isCommonWord(part) });
  }
  return (text) =>
    terms
      .find(text)
      .filter(
        ({ start, end, entry }) =>
          !entry.needsCapital || (isAt(text, start, /\p{Lu}/uy) && !isUsedAsVerb(text, start, end)),
      )
      .map(({ start, end }) => ({ start, end, label: "IDENTIFIER" }));
}

export function listedPatterns(patterns: string[] = []): Rule {
  const compiled = patterns.map((pattern) => RE2JS.compile(pattern));
  return (text) =>
    compiled.flatMap((pattern) => {
      const findings: Finding[] = [];
      for (const matcher = pattern.matcher(text); matcher.find();) {
        const [start, end] = [matcher.start(), matcher.end()];
        const isOnlyPlaceholders = text.slice(start, end).replaceAll(MASK, "") === "";
        if (!isOnlyPlaceholders) findings.push({ start, end, label: "REDACTED" });
      }
      return findings;
    });
}

const TICKET = anyOf("tickets? cases? issues? incidents? conversations? ref reference zd zendesk");
const AFTER_TICKET_CUE = regex("iy")`(?<=
  (?:\b${TICKET}(?:[ _-]?(?:id|number|no|nr))?(?: is| was)?|\brequests?(?:/|[ _]?(?:id|number)))[\s"'.:=#/(_-]{0,5}
  |(?<![\w&])#
)`;
const BEFORE_UNIT = /[.,]\d| ?(?:%|(?:ms|px|[kmg]i?b|bytes|seconds|rows|requests)\b)/iy;

export function ticketId(raw = ""): Rule {
  const id = raw.trim().replace(/^#/, "");
  const isDistinctive = /^\d+$/.test(id)
    ? id.length >= 5 && !id.endsWith("000")
    : id.length >= 4 && !isEnglish(id.toLowerCase());
  const whole = listedTerms("TICKET_ID", [id]);
  // People write "ticket 48211" for ZD-48211.
  const number = listedTerms("TICKET_ID", /^[a-z]+[-_ #]*(\d+)$/i.exec(id)?.slice(1));

  return (text) => {
    const isCued = ({ start }: Range) => isAt(text, start, AFTER_TICKET_CUE);
    const isId = (range: Range) =>
      isCued(range) || (isDistinctive && !(/^\d+$/.test(id) && isAt(text, range.end, BEFORE_UNIT)));
    return [...whole(text).filter(isId), ...number(text).filter(isCued)];
  };
}
