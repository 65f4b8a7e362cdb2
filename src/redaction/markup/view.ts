import { type Finding, isAt, matchesOf } from "../finding.js";

/** A rewritten text that can say where its findings stand in the original. */
export interface View {
  text: string;
  locate: (finding: Finding) => Finding;
}

/** What a piece of markup that shows as nothing is replaced with. */
export type Gap = (match: RegExpExecArray) => string;

export const joining: Gap = () => "";

export const parting: Gap = ({ 0: markup, index, input }) =>
  isAt(input, index, /(?<=[\p{L}\p{N}])/uy) && isAt(input, index + markup.length, /[\p{L}\p{N}]/uy)
    ? " "
    : "";

export const asWritten = (text: string): View => ({ text, locate: (finding) => finding });

/** Replaces each match with something no longer than it. With no match, the view is the same one. */
export function rewrite(
  view: View,
  global: RegExp,
  replace: (match: RegExpExecArray) => string,
): View {
  const matches = matchesOf(view.text, global);
  if (matches.length === 0) return view;

  // For each character of the new text, the range that it came from.
  const starts = new Uint32Array(view.text.length);
  const ends = new Uint32Array(view.text.length);
  let text = "";
  let offset = 0;

  function append(piece: string, end: number): void {
    const isOneForOne = piece.length === end - offset;
    for (let i = 0; i < piece.length; i++) {
      starts[text.length + i] = isOneForOne ? offset + i : offset;
      ends[text.length + i] = isOneForOne ? offset + i + 1 : end;
    }
    text += piece;
    offset = end;
  }

  for (const match of matches) {
    append(view.text.slice(offset, match.index), match.index);
    append(replace(match), match.index + match[0].length);
  }
  append(view.text.slice(offset), view.text.length);

  return {
    text,
    locate: ({ start, end, label }) =>
      view.locate({ start: starts[start]!, end: ends[end - 1]!, label }),
  };
}
