import { detector } from "./detect.js";
import { Echoes } from "./echoes.js";
import { type Finding, MASK, matchesOf, type Range, rangeOf } from "./finding.js";
import { toPlain } from "./markup/plain.js";
import { CATEGORY_OF, PLACEHOLDER, placeholderNamer } from "./placeholder.js";
import { merge, subtract, toWholeCharacters } from "./ranges.js";
import type { RedactedSpan, Redaction, RedactionOptions } from "./span.js";

// Ordinary text settles in two passes, the second finding nothing.
const MAX_PASSES = 8;

/** One string on its way through the passes. */
interface Draft extends Redaction {
  original: string;
  key: string | undefined;
  /** `text` with its placeholders blanked, so that no rule reads "[PASSWORD_1]" as words. */
  masked: string;
  isSettled: boolean;
}

export function redact(text: string, options?: RedactionOptions): Redaction {
  return redactAll([{ text }], options)[0]!;
}

/**
 * Redacts all the strings of one record. The same value gets the same placeholder throughout, and
 * a value found in one string is also removed where it stands without context in the others.
 * `key` is the JSON property that a string sits under, which is context too.
 *
 * A removal can change how its neighbours read, so the rules run again on their own output until
 * they find nothing. That is why redacting twice changes nothing.
 */
export function redactAll(
  texts: { text: string; key?: string }[],
  options: RedactionOptions = {},
): Redaction[] {
  const detect = detector(options);
  const placeholderFor = placeholderNamer(texts.map(({ text }) => text));
  const drafts = texts.map(({ text, key }): Draft => {
    return { original: text, key, text, masked: mask(text), spans: [], isSettled: false };
  });

  for (let pass = 1; drafts.some((draft) => !draft.isSettled); pass++) {
    const echoes = new Echoes();
    const found = drafts.map((draft) => {
      if (draft.isSettled) return [];
      const findings = tidy(draft, detect.find(draft.masked, draft.key));
      for (const finding of findings) echoes.learn(finding.label, valueOf(draft, finding));
      return findings;
    });
    for (const [i, draft] of drafts.entries()) {
      const repeats = detect.findEchoes(draft.masked, echoes);
      let findings = tidy(draft, [...(found[i] ?? []), ...repeats]);
      // Text built to reveal one more value on each pass is removed whole, to bound the work.
      if (pass > MAX_PASSES && findings.length > 0) {
        findings = tidy(draft, [{ start: 0, end: draft.text.length, label: "REDACTED" }]);
      }
      const spans = findings.map(({ start, end, label }) => {
        const placeholder = placeholderFor(label, valueOf(draft, { start, end }));
        return { start, end, category: CATEGORY_OF[label], placeholder };
      });
      apply(draft, spans);
    }
  }
  return drafts.map(({ text, spans }) => ({ text, spans }));
}

const valueOf = ({ text }: Draft, { start, end }: Range) => toPlain(text.slice(start, end));

function mask(text: string): string {
  return text.replace(PLACEHOLDER, (placeholder) => MASK.repeat(placeholder.length));
}

/** Puts findings in order, apart from each other and from the placeholders already there. */
function tidy({ text }: Draft, findings: Finding[]): Finding[] {
  if (findings.length === 0) return findings;
  const placeholders: Range[] = matchesOf(text, PLACEHOLDER).map(rangeOf);
  const merged = merge(findings.map((finding) => toWholeCharacters(text, finding)));
  return subtract(merged, placeholders).filter(({ start, end }) => {
    // The punctuation left between two placeholders hides nothing.
    const touchesPlaceholder = text[start - 1] === "]" || text[end] === "[";
    return !touchesPlaceholder || /[\p{L}\p{N}]/u.test(text.slice(start, end));
  });
}

/** Adds spans whose offsets are into the draft's present text. */
function apply(draft: Draft, added: RedactedSpan[]): void {
  draft.isSettled = added.length === 0;
  if (draft.isSettled) return;

  let shift = 0;
  let next = 0;
  const moved = added.map((span) => {
    for (let old; (old = draft.spans[next]) && old.start < span.start + shift; next++) {
      shift += old.end - old.start - old.placeholder.length;
    }
    return { ...span, start: span.start + shift, end: span.end + shift };
  });
  draft.spans = [...draft.spans, ...moved].sort((a, b) => a.start - b.start);

  let text = "";
  let offset = 0;
  for (const { start, end, placeholder } of draft.spans) {
    text += draft.original.slice(offset, start) + placeholder;
    offset = end;
  }
  draft.text = text + draft.original.slice(offset);
  draft.masked = mask(draft.text);
}
