/** Reads a model's text as an answer, under the limits that hold for a person's. */
import { findUnstorable, isJsonObject, type Json } from "../../engine/json.js";
import type { Answer } from "../../engine/rubric.js";
import { answerInput } from "../assignments.js";
import type { Reply } from "./provider.js";

/** Every read of a process loads its invalid replies too. */
const KEPT_CHARACTERS = 16_000;

export interface Reading {
  answer: Answer;
  /** Why the text is no answer at all, in words that are not the model's. */
  fault?: string;
}

/** Text that is no answer becomes the response, which no rubric accepts: a response is an object. */
export function readReply({ text, cutShort }: Reply): Reading {
  const unreadable = (fault: string): Reading => ({ answer: { response: keep(text) }, fault });
  if (cutShort) return unreadable(`The model stopped with ${cutShort}.`);
  const sent = parse(text);
  if (!isJsonObject(sent)) return unreadable("It is not one JSON object.");
  const unstorable = findUnstorable(sent);
  if (unstorable) return unreadable(unstorable.message);

  const { response, rationale_md: rationaleMd, citations, confidence } = sent;
  const { data: answer } = answerInput.safeParse({
    response,
    rationaleMd,
    citations: Array.isArray(citations) ? citations.map(citationOf) : citations,
    confidence,
  });
  return answer ? { answer } : unreadable("A field is missing, too large or of the wrong type.");
}

const citationOf = (sent: Json) =>
  isJsonObject(sent) ? { ...sent, resourceUri: sent.resource_uri } : sent;

/** Without structured output, models often put their JSON in a code block. */
function parse(text: string): unknown {
  const [, inBlock] = /^```(?:json)?\n(.*)```$/s.exec(text.trim()) ?? [];
  try {
    return JSON.parse(inBlock ?? text);
  } catch {
    return undefined;
  }
}

function keep(text: string): string {
  const start = text.slice(0, KEPT_CHARACTERS).replaceAll("\0", "\uFFFD").toWellFormed();
  const cut = text.length - KEPT_CHARACTERS;
  return cut > 0 ? `${start}\n[${cut} more characters were not kept.]` : start;
}
