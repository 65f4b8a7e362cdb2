// The words around a name that say it is one.
import { anyOf, isAt, regex } from "../finding.js";

const TITLE = anyOf(
  "mr mrs ms mx miss dr prof professor sir madam dame herr frau señora? sra? mme monsieur madame",
);
const INTRODUCTION = anyOf(String.raw`
  (?:my|his|her|their|your|full|first|last|maiden|middle|legal|given|family|\w{2,12}['’]s)~name(?:~is|~was|['’]s|:|\?)?
  surname(?:~is|:)? name~of calls?~me go(?:es)?~by (?:account~|card~?)holder:? known~as attn:? signed(?:~by|,) mein~name~ist me~llamo je~m['’]appelle
`);
const SIGN_OFF = anyOf(`
  regards sincerely cheers thanks thank~you thx best wishes warmly yours faithfully br rgds love grüße
  saludos cordialement gracias atenciosamente groet(?:en)? grüßen gruß merci in~advance take~care soon
  have~a~\\w{3,9}~\\w{3,9}
`);
const GREETING = anyOf(
  "hi hello hey yo dear hiya morning afternoon evening thanks thank~you sorry hola bonjour hallo ciao",
);
const ROLE = anyOf(`
  colleague coworker co-worker manager boss wife husband partner son daughter mother father mom mum dad
  brother sister friend uncle aunt cousin kid child assistant accountant ceo cto cfo founder engineer
  developer agent rep customer client user employee patient teammate owner admin contact requester author
`);
const DEALING = anyOf(String.raw`
  (?:spoke|speak|speaking|spoken|talk|talked|talking|chatted|met|meeting|up|call)~(?:to|with) ask(?:ed)? tell told cc:? cc['’]?e?d
  ping(?:ed)? loop(?:ed|ing)?~in email(?:ed)? invited? said says wrote (?:re)?assigned~(?:to|from) belongs~to behalf~of according~to
  (?:reported|written|sent|approved|reviewed|owned|submitted|requested|directed)~by i['’]?m i~am this~is it['’]s named
`);
const ACT = anyOf(`
  said says wrote writes asked asks told replied mentioned reported confirmed thinks wants lives lived
  emailed phoned called spoke shouted complained joined left was~born is~(?:out|away|on~(?:leave|holiday|vacation)) and~I is~(?:our|my)~(?:new~)?${ROLE} here from~(?:our|the|support|sales|billing)
`);

const AFTER_TITLE = regex("iy")`(?<=(?<![\w-])(?<!\d )${TITLE}\.? )`;
const AFTER_INTRODUCTION = regex("iy")`(?<=\b${INTRODUCTION}\s{1,3}["']?)`;
const AFTER_SIGN_OFF = regex("iy")`
  (?<=(?:\b${SIGN_OFF}(?:[,!.]?[ \r]{0,3}\n[\s>]{0,6}|, )|(?:^|\n)(?:--?|—|–)\s{0,3}(?<!- )))`;
const AFTER_GREETING = regex("iy")`(?<=\b${GREETING},? )`;
const AFTER_PERSONAL_WORD = regex("iy")`(?<=\b(?:${ROLE}(?: is)?[,:]?|${DEALING}) )`;
const BEFORE_PERSONAL_WORD = regex("y")`
  [ ]${ACT}\b| ?[<(](?:[\w.+-]{1,64}@|\uFFFC)|['’]s (?:account|email|laptop|phone|card|password|team|address)`;
/** Who speaks in a pasted chat: "[10:42] olu: ...", "Olu (10:42): ...". */
const AFTER_CHAT_TIME = /(?<=(?:^|\n)\[\d\d?:\d\d(?: ?[AP]M)?\] )/y;
const STARTS_LINE = /(?<=^|\n)/y;
const BEFORE_CHAT_TIME = / \(\d\d?:\d\d(?: ?[AP]M)?\):/y;
/** A name alone on a line below a message. */
const AFTER_MESSAGE = /(?<=[\p{L})][.?!]\r?\n\r?\n)\p{Lu}\p{Ll}/uy;
const ENDS_SIGNATURE = /(?: \p{Lu}\p{Ll}{1,20})?\s{0,4}$/uy;
const ENDS_LINE = /(?: \S{1,30}){0,2}[ .\r]{0,3}(?:\n|$)/y;
const ENDS_PHRASE = /(?: \p{Lu}\S{0,30})?(?:[,!.:;]| [-–—]|\r?\n|$)/uy;

/** How firmly its surroundings say that a word starts a name. */
export type Cue = "stated" | "addressed" | "suggested" | "none";

export function cueAround(text: string, start: number, end: number): Cue {
  if (isAt(text, start, AFTER_TITLE) || isAt(text, start, AFTER_INTRODUCTION)) return "stated";
  if (isAt(text, start, AFTER_SIGN_OFF) && isAt(text, end, ENDS_LINE)) return "addressed";
  if (isAt(text, start, AFTER_CHAT_TIME) && text[end] === ":") return "addressed";
  if (isAt(text, start, STARTS_LINE)) {
    const isSignature = isAt(text, start, AFTER_MESSAGE) && isAt(text, end, ENDS_SIGNATURE);
    if (isSignature || isAt(text, end, BEFORE_CHAT_TIME)) return "suggested";
  }
  if (isAt(text, start, AFTER_GREETING))
    return isAt(text, end, ENDS_PHRASE) ? "addressed" : "suggested";
  return isAt(text, start, AFTER_PERSONAL_WORD) || isAt(text, end, BEFORE_PERSONAL_WORD)
    ? "suggested"
    : "none";
}
