// Rules are written for plain text. This lets them read what is pasted from a web page or a terminal.
import type { Finding, Rule } from "../finding.js";
import { withPlainCharacters } from "./characters.js";
import { onlyAttributes, withoutTags } from "./tags.js";
import { asWritten, type View } from "./view.js";

function viewsOf(text: string): [View, ...View[]] {
  const source = withPlainCharacters(asWritten(text));
  const page = withoutTags(source);
  return page === source ? [page] : [page, onlyAttributes(source)];
}

export const toPlain = (text: string): string =>
  withoutTags(withPlainCharacters(asWritten(text))).text;

/**
 * Runs a rule on the plain form of a text, and gives offsets into the text itself. Where the two
 * differ, `literal` is also run on the text as it is written.
 */
export function findInPlain(text: string, rule: Rule, literal: Rule = () => []): Finding[] {
  const views = viewsOf(text);
  const findings = views.flatMap((view) => rule(view.text).map(view.locate));
  return views[0].text === text ? findings : [...findings, ...literal(text)];
}
