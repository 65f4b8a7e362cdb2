import type { Finding, Range } from "./finding.js";
import { isSecret } from "./placeholder.js";

/** Marks the offsets that some range covers. */
export function coverage(length: number, ranges: Range[]): Uint8Array {
  const covered = new Uint8Array(length);
  for (const { start, end } of ranges) covered.fill(1, start, end);
  return covered;
}

/** Joins findings that overlap, in text order. Of equals, the one listed first gives the label. */
export function merge(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || finding.start >= last.end) {
      merged.push({ ...finding });
    } else if (finding.end > last.end) {
      const isLonger = finding.end - finding.start > last.end - last.start;
      if (isLonger && !isSecret(last.label)) last.label = finding.label;
      last.end = finding.end;
    }
  }
  return merged;
}

/** The parts of ordered findings that lie outside ordered holes. */
export function subtract(findings: Finding[], holes: Range[]): Finding[] {
  const parts: Finding[] = [];
  let next = 0;
  for (const finding of findings) {
    let { start } = finding;
    for (let hole = holes[next]; hole && hole.start < finding.end; hole = holes[++next]) {
      if (hole.start > start) parts.push({ ...finding, start, end: hole.start });
      start = Math.max(start, hole.end);
      if (hole.end > finding.end) break;
    }
    if (start < finding.end) parts.push({ ...finding, start });
  }
  return parts;
}

/** Widens a finding so that neither edge falls inside a surrogate pair. */
export function toWholeCharacters(text: string, finding: Finding): Finding {
  const splitsPair = (offset: number) => (text.codePointAt(offset - 1) ?? 0) > 0xffff;
  return {
    label: finding.label,
    start: finding.start - Number(splitsPair(finding.start)),
    end: finding.end + Number(splitsPair(finding.end)),
  };
}
