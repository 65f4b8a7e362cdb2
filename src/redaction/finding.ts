import type { Label } from "./placeholder.js";

export interface Range {
  start: number;
  end: number;
}

export interface Finding extends Range {
  label: Label;
}

export type Rule = (text: string) => Finding[];

/** Stands for each character of a placeholder in the text that rules see. */
export const MASK = "\uFFFC";

/**
 * A template tag for expressions too long for one line: line breaks and indentation are dropped.
 *
 * Rules stay linear by starting each expression at a boundary and bounding each repetition that
 * can fail. They avoid `i` together with `u`, which V8 runs several times slower.
 */
export function regex(flags: string) {
  return (source: TemplateStringsArray, ...parts: string[]): RegExp =>
    new RegExp(String.raw(source, ...parts).replace(/\n\s*/g, ""), flags);
}

export const listOf = (words: string): string[] => words.trim().split(/\s+/);
export const setOf = (words: string): ReadonlySet<string> => new Set(listOf(words));

/** An alternation of whitespace-separated expressions, in which `~` stands for a space. */
export const anyOf = (words: string): string =>
  `(?:${listOf(words).join("|").replaceAll("~", " ")})`;

/** `matchAll` copies its expression on every call, which dominates on short strings. */
export function matchesOf(text: string, global: RegExp): RegExpExecArray[] {
  const matches = [];
  global.lastIndex = 0;
  for (let match = global.exec(text); match; match = global.exec(text)) matches.push(match);
  return matches;
}

/** Tries a sticky expression at one offset. With a lookbehind, it reads what comes before. */
export function matchAt(text: string, offset: number, sticky: RegExp): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}

export function isAt(text: string, offset: number, sticky: RegExp): boolean {
  sticky.lastIndex = offset;
  return sticky.test(text);
}

/** The range of a match, or of its group `value`, which must end the match. */
export function rangeOf(match: RegExpExecArray): Range {
  const end = match.index + match[0].length;
  return { start: end - (match.groups?.value ?? match[0]).length, end };
}

/** A rule that finds each match of an expression (see `rangeOf`) that passes a check. */
export function matching(
  label: Label,
  global: RegExp,
  accepts: (value: string, text: string, range: Range) => boolean = () => true,
): Rule {
  return (text) => {
    const findings: Finding[] = [];
    for (const match of matchesOf(text, global)) {
      const { start, end } = rangeOf(match);
      if (accepts(text.slice(start, end), text, { start, end }))
        findings.push({ start, end, label });
    }
    return findings;
  };
}

export function allOf(...rules: Rule[]): Rule {
  return (text) => {
    // On short strings, `flatMap` costs more than most rules do.
    const findings: Finding[] = [];
    for (const rule of rules) for (const finding of rule(text)) findings.push(finding);
    return findings;
  };
}

const REACH = 250;

/**
 * Runs a slow rule only near its `sign`: some plain part that every match must hold. The matches
 * must be shorter than `REACH`.
 */
export function around(sign: RegExp, rule: Rule): Rule {
  return (text) => {
    const stretches: Range[] = [];
    for (const { index } of matchesOf(text, sign)) {
      const last = stretches.at(-1);
      if (last && index - REACH <= last.end) last.end = index + REACH;
      else stretches.push({ start: Math.max(0, index - REACH), end: index + REACH });
    }
    return stretches.flatMap(({ start: offset, end: limit }) =>
      rule(text.slice(offset, limit)).map(({ start, end, label }) => ({
        start: offset + start,
        end: offset + end,
        label,
      })),
    );
  };
}

/** Drops trailing characters. An expression such as `/[.,]+$/` would take quadratic time. */
export function trimEnd(value: string, characters: string): string {
  let end = value.length;
  while (end > 0 && characters.includes(value.charAt(end - 1))) end -= 1;
  return value.slice(0, end);
}

export const digitsOf = (value: string): string => value.replace(/\D/g, "");
