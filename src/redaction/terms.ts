import { matchesOf, type Range } from "./finding.js";

// Scripts without spaces have no word boundaries, so each of their characters is a token.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}`;
const TOKEN = new RegExp(String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}\uFE0F]]{1,4096}|\S`, "gv");

interface Node<T> {
  next?: Map<string, Node<T>>;
  entry?: T;
}

function fold(token: string): string {
  if (token === "’") return "'";
  // Through upper case, so that "Straße" meets "STRASSE".
  return /[^ -~]/.test(token)
    ? token.normalize("NFKC").toUpperCase().toLowerCase().replaceAll("\u0307", "")
    : token.toLowerCase();
}

/** Finds any number of terms as whole words, in any letter case, in one walk over the text. */
export class Terms<T> {
  readonly #root: Node<T> = {};

  /** The first entry for a term stays. `maxTokens` bounds the work at each word of a text. */
  add(term: string, entry: T, maxTokens = Infinity): void {
    const tokens = term.match(TOKEN) ?? [];
    if (tokens.length > maxTokens || !/[\p{L}\p{N}]/u.test(term)) return;
    let node = this.#root;
    for (const token of tokens.map(fold)) {
      node.next ??= new Map();
      const child = node.next.get(token) ?? {};
      node.next.set(token, child);
      node = child;
    }
    node.entry ??= entry;
  }

  get isEmpty(): boolean {
    return !this.#root.next;
  }

  /** The longest term that starts at each word. */
  find(text: string): (Range & { entry: T })[] {
    if (this.isEmpty) return [];
    const tokens = matchesOf(text, TOKEN);
    const folded = tokens.map(([token]) => fold(token));
    const hits = [];
    for (const [first, { index: start }] of tokens.entries()) {
      let longest;
      let node: Node<T> | undefined = this.#root;
      for (let i = first; (node = node.next?.get(folded[i] ?? "")); i++) {
        const last = tokens[i];
        if (last && node.entry !== undefined) {
          longest = { start, end: last.index + last[0].length, entry: node.entry };
        }
      }
      if (longest) hits.push(longest);
    }
    return hits;
  }
}
