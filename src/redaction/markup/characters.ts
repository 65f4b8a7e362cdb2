// Reads entities, colour codes and look-alike characters as what they show.
import { decodeHTMLStrict } from "entities/decode";
import { regex } from "../finding.js";
import { type Gap, rewrite, type View } from "./view.js";

// Text that has passed through several systems is often escaped more than once.
const ENTITY = /&(?:amp;){0,3}(#?\w{1,31};)/g;

// Logs also spell the escape character out, or lose it. `[5m]` is a duration.
const TERMINAL_CODE = regex("g")`
  (?:\x1b|␛|\^\[|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;:?]{0,40}[A-HJKhlm]|\x1b\(B
  |\[\d\d?(?:;\d{1,3}){0,9}m(?![\]s])`;

const INVISIBLE = String.raw`\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff`;
const SPACE = String.raw`\xa0\u1680\u2000-\u200a\u202f\u205f\u3000`;
const LOOK_ALIKE = regex("g")`
  [${INVISIBLE}]
  |(?<space>[${SPACE}][ ${SPACE}]*)
  |(?<lineBreak>[\x85\u2028\u2029])
  |(?<hyphen>[\u2010-\u2012\u2212]|–(?<=\d.)(?=\d))
  |(?<fullWidth>[！-～]+)`;
/** In Chinese and Japanese these end a value, as their ASCII forms would not. */
const SENTENCE_MARKS = /^[，；！？（）]+$/;

function plainForm({ groups = {} }: RegExpExecArray): string {
  const { space, lineBreak, hyphen, fullWidth = "" } = groups;
  if (space) return " ";
  if (lineBreak) return "\n";
  if (hyphen) return "-";
  return SENTENCE_MARKS.test(fullWidth) ? fullWidth : fullWidth.normalize("NFKC");
}

export function withPlainCharacters(view: View, gap: Gap): View {
  const decoded = rewrite(view, ENTITY, ([, name]) => decodeHTMLStrict(`&${name}`));
  const uncoloured = rewrite(decoded, TERMINAL_CODE, gap);
  return rewrite(uncoloured, LOOK_ALIKE, plainForm);
}
