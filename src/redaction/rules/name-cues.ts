// The words around a name that say it is one.
import { anyOf, isAt, regex } from "../finding.js";

const TITLE = anyOf(
  "mr mrs ms mx miss dr prof professor sir madam dame herr frau señora? sra? mme monsieur madame",
);
const INTRODUCTION = anyOf(String.raw`
  (?:my|his|her|their|your|full|first|last|maiden|middle|legal|given|family|\w{2,12}['’]s)~name(?:~is|~was|['’]s|:|\?)?
  surname(?:~is|:)? name~of calls?~me goes~by known~as attn:? signed(?:~by|,) mein~name~ist me~llamo je~m['’]appelle
`);
const SIGN_OFF = anyOf(`
  regards sincerely cheers thanks thank~you thx best wishes warmly yours faithfully br rgds love grüße
  saludos cordialement
`);
const GREETING = anyOf(
  "hi hello hey dear hiya morning afternoon evening thanks thank~you sorry hola bonjour hallo ciao",
);
const ROLE = anyOf(`
  colleague coworker co-worker manager boss wife husband partner son daughter mother father mom mum dad
  brother sister friend uncle aunt cousin kid child assistant accountant ceo cto cfo founder engineer
  developer agent rep customer client user employee patient teammate owner admin contact requester author
`);
const DEALING = anyOf(String.raw`
  (?:spoke|speak|speaking|spoken|talk|talked|talking|chatted|met|meeting|up|call)~(?:to|with) ask(?:ed)? tell told cc:? cc['’]?e?d
  ping(?:ed)? email(?:ed)? invited? said says wrote assigned~to belongs~to behalf~of according~to
  (?:reported|written|sent|approved|reviewed|owned|submitted|requested|directed)~by i['’]?m i~am this~is it['’]s named
`);
const ACT = anyOf(`
  said says wrote writes asked asks told replied mentioned reported confirmed thinks wants lives lived
  emailed phoned called spoke shouted complained joined left was~born is~(?:our|my)~(?:new~)?${ROLE} here from~(?:our|the|support|sales|billing)
`);

const AFTER_TITLE = regex("iy")`(?<=(?<![\w-])(?<!\d )${TITLE}\.? )`;
const AFTER_INTRODUCTION = regex("iy")`(?<=\b${INTRODUCTION}\s{1,3}["']?)`;
const AFTER_SIGN_OFF = regex("iy")`
  (?<=(?:\b${SIGN_OFF}(?:[,!.]?[ \r]{0,3}\n[\s>]{0,6}|, )|(?:^|\n)(?:--?|—|–)\s{0,3}(?<!- )))`;
const AFTER_GREETING = regex("iy")`(?<=\b${GREETING},? )`;
const AFTER_PERSONAL_WORD = regex("iy")`(?<=\b(?:${ROLE}(?: is)?[,:]?|${DEALING}) )`;
const BEFORE_PERSONAL_WORD = regex("y")`
  [ ]${ACT}\b| ?[<(](?:[\w.+-]{1,64}@|\uFFFC)|['’]s (?:account|email|laptop|phone|card|password|team|address)`;
const ENDS_LINE = /(?: \S{1,30}){0,2}[ .\r]{0,3}(?:\n|$)/y;
const ENDS_PHRASE = /(?: \p{Lu}\S{0,30})?(?:[,!.:;]| [-–—]|\r?\n|$)/uy;

/** How firmly its surroundings say that a word starts a name. */
export type Cue = "stated" | "addressed" | "suggested" | "none";

export function cueAround(text: string, start: number, end: number): Cue {
  if (isAt(text, start, AFTER_TITLE) || isAt(text, start, AFTER_INTRODUCTION)) return "stated";
  if (isAt(text, start, AFTER_SIGN_OFF) && isAt(text, end, ENDS_LINE)) return "addressed";
  if (isAt(text, start, AFTER_GREETING))
    return isAt(text, end, ENDS_PHRASE) ? "addressed" : "suggested";
  return isAt(text, start, AFTER_PERSONAL_WORD) || isAt(text, end, BEFORE_PERSONAL_WORD)
    ? "suggested"
    : "none";
}
