// Parts HTML into what a page shows and what its attributes hold. Other elements, such as
// `<password>`, are fields and stay.
import { anyOf, regex } from "../finding.js";
import { type Gap, parting, rewrite, type View } from "./view.js";

const INLINE = anyOf(
  "a b i u s em strong span font code kbd samp tt mark small big sub sup label wbr",
);
const CELL = anyOf("td th dd");
const BLOCK = anyOf("p div br hr li ul ol h[1-6] pre blockquote o:p");
const ROW = anyOf("tr dt dl table thead tbody tfoot");

const NAME = `(?:${INLINE}|${CELL}|${BLOCK}|${ROW})`;
const TAG = String.raw`</?${NAME}(?:\s[^<>]{0,2000}|/)?>`;
const TAGS = regex("gi")`${TAG}(?:\s{0,200}${TAG}){0,50}`;

const HAS_ROW = regex("i")`<${ROW}\b|</(?!dt)${ROW}\b`;
const HAS_CELL = regex("i")`</?${CELL}\b`;
const HAS_BLOCK = regex("i")`</?${BLOCK}\b`;
const HAS_SPACE = />\s/;
/** `<span>Password</span><span>x</span>`: a style sheet sets the two apart. */
const HAS_NEIGHBOURS = /^<\/.*><\w/;

/** The whitespace that a run of tags shows as. */
function whitespaceOf(match: RegExpExecArray, gap: Gap): string {
  const [tags] = match;
  if (HAS_ROW.test(tags)) return "\n";
  if (HAS_CELL.test(tags)) return "\t";
  if (HAS_BLOCK.test(tags) || tags.includes(">\n")) return "\n";
  if (HAS_SPACE.test(tags)) return " ";
  return HAS_NEIGHBOURS.test(tags) ? parting(match) : gap(match);
}

export const withoutTags = (view: View, gap: Gap): View =>
  rewrite(view, TAGS, (match) => whitespaceOf(match, gap));

const WITH_ATTRIBUTES = String.raw`<\/?${NAME}\s(?!/>)[^<>]{1,2000}>`;
const TAG_OR_TEXT = regex("gi")`(?<tag>${WITH_ATTRIBUTES})|(?:(?!${WITH_ATTRIBUTES})[^]){1,4096}`;

/** What `withoutTags` hides, though a link or a title can hold as much as the page does. */
export const onlyAttributes = (view: View): View =>
  rewrite(view, TAG_OR_TEXT, ({ groups }) => groups?.tag ?? "\n");
