// Rules are written for plain text. This lets them read what is pasted from a web page or a terminal.
import type { Finding, Rule } from "../finding.js";
import { withPlainCharacters } from "./characters.js";
import { onlyAttributes, withoutTags } from "./tags.js";
import { asWritten, type Gap, joining, parting, type View } from "./view.js";

const plainView = (text: string, gap: Gap): View =>
  withoutTags(withPlainCharacters(asWritten(text), gap), gap);

function viewsOf(text: string): [View, ...View[]] {
  const source = withPlainCharacters(asWritten(text), joining);
  const page = withoutTags(source, joining);
  if (page.text === text) return [page];
  // Markup between two letters may lie inside a value, or be all that parts it from its label.
  const parted = plainView(text, parting);
  return [
    page,
    ...(parted.text === page.text ? [] : [parted]),
    ...(page === source ? [] : [onlyAttributes(source)]),
  ];
}

export const toPlain = (text: string): string => plainView(text, joining).text;

/**
 * Runs a rule on the plain form of a text, and gives offsets into the text itself. Where the two
 * differ, `literal` is also run on the text as it is written.
 */
export function findInPlain(text: string, rule: Rule, literal: Rule = () => []): Finding[] {
  const views = viewsOf(text);
  const findings = views.flatMap((view) => rule(view.text).map(view.locate));
  return views[0].text === text ? findings : [...findings, ...literal(text)];
}
