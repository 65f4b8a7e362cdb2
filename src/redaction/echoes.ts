// A value that its context gave away once is removed where it stands without that context too.
import { type Finding, isAt, type Range } from "./finding.js";
import { isSecret, type Label } from "./placeholder.js";
import { Terms } from "./terms.js";
import {
  isAlsoPlainWord,
  isEnglish,
  isFrequent,
  isPlace,
  isProduct,
  isTechnical,
} from "./words/lexicon.js";
import { getDomain } from "./words/packaged.js";
import { isPublicHost } from "./words/public-hosts.js";

const MAX_TOKENS = 32;
export const USED_AS_VERB = / (?:the|an?|it|this|that|you|we|i|they|my|your|our|all|as|be|not)\b/iy;

interface Echo {
  label: Label;
  /** Set for a value that is also an ordinary word, which must recur in this very spelling. */
  spelling?: string;
}

export class Echoes {
  readonly #terms = new Terms<Echo>();

  learn(label: Label, value: string): void {
    // Its own rule knows where the ticket's number is something else.
    if (label === "TICKET_ID") return;
    this.#add(label, value);
    if (label === "NAME") {
      for (const part of value.split(/[ ,]+/)) this.#add(label, part);
    } else if (label === "URL" || label === "DOMAIN" || label === "EMAIL") {
      const domain = getDomain(value, { allowPrivateDomains: true });
      if (domain && !isPublicHost(domain)) this.#add("DOMAIN", domain);
    }
  }

  get isEmpty(): boolean {
    return this.#terms.isEmpty;
  }

  find(text: string): Finding[] {
    return this.#terms
      .find(text)
      .filter((hit) => isEcho(text, hit, hit.entry))
      .map(({ start, end, entry }) => ({ start, end, label: entry.label }));
  }

  #add(label: Label, value: string): void {
    if (!isDistinctive(label, value)) return;
    const word = value.toLowerCase();
    const isWord = isEnglish(word) || isTechnical(word) || isAlsoPlainWord(word);
    this.#terms.add(value, isWord ? { label, spelling: value } : { label }, MAX_TOKENS);
  }
}

/** User 200 must not erase "HTTP 200", nor the password "postgres" every mention of the database. */
function isDistinctive(label: Label, value: string): boolean {
  if (/^[\d.]+$/.test(value)) return value.length >= (isSecret(label) ? 4 : 5);
  const word = value.toLowerCase();
  if (label === "NAME") {
    if (/^\p{sc=Han}{2,}$/u.test(value)) return true;
    return value.length >= 3 && !isPlace(word) && (value !== word || !isEnglish(word));
  }
  if (value.length < 4 || isProduct(word)) return false;
  if (!isSecret(label)) return !isEnglish(word) && !isTechnical(word);
  return value !== word || !(isFrequent(word) || isTechnical(word) || word === "password");
}

function isEcho(text: string, { start, end }: Range, { label, spelling }: Echo): boolean {
  if (spelling === undefined) return true;
  return (
    text.slice(start, end) === spelling && !(label === "NAME" && isAt(text, end, USED_AS_VERB))
  );
}
