// Scores a redactor against labelled cases: `{ text, spans }`, where no spans means clean text.

function offsetsIn(text, spans) {
  const offsets = spans.flatMap(({ start, end }) =>
    Array.from({ length: end - start }, (_, i) => start + i),
  );
  return new Set(offsets.filter((offset) => /\S/.test(text[offset])));
}

/**
 * `recall` is the share of labelled spans of which no character is left. `precision` is the share
 * of removed characters that were labelled. Whitespace counts in neither.
 */
export function score(redact, cases) {
  const totals = { spans: 0, removed: 0, characters: 0, correct: 0, changed: 0 };
  for (const { text, spans = [] } of cases) {
    const removed = offsetsIn(text, redact(text).spans);
    const labelled = offsetsIn(text, spans);

    const isRemoved = (span) => [...offsetsIn(text, [span])].every((i) => removed.has(i));
    totals.spans += spans.length;
    totals.removed += spans.filter(isRemoved).length;
    totals.characters += removed.size;
    totals.correct += [...removed].filter((i) => labelled.has(i)).length;
    totals.changed += Number(removed.size > 0);
  }
  return {
    ...totals,
    cases: cases.length,
    recall: totals.removed / totals.spans,
    precision: totals.correct / totals.characters,
    damage: totals.changed / cases.length,
  };
}
