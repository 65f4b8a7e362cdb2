// The redactor removes whole words. In scripts without spaces, each character is one.
const WORD_CHARACTER =
  /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{N}\p{M}]/u;

/** The words that are selected in a text under `root`, with half-selected ones made whole. */
export function selectedWords(root: Element): string {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return "";
  const range = selection.getRangeAt(0);
  const passage = [...root.querySelectorAll(".text")].find((text) => range.intersectsNode(text));
  if (!passage) return "";

  // A point before the passage collapses this range, and one after it runs past the text's end.
  function offsetOf(node: Node, offset: number): number {
    const before = new Range();
    before.setStart(passage!, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  }
  const text = passage.textContent;
  const splitsWord = (at: number) =>
    WORD_CHARACTER.test(text[at - 1] ?? "") && WORD_CHARACTER.test(text[at] ?? "");
  let start = offsetOf(range.startContainer, range.startOffset);
  let end = offsetOf(range.endContainer, range.endOffset);
  while (splitsWord(start)) start--;
  while (splitsWord(end)) end++;
  return text.slice(start, end).replaceAll(/\s+/g, " ").trim();
}
