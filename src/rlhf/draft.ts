/** A draft: a record in the delivered form, less what the server owns. No message quotes its text. */
import { z } from "zod";
import { findUnstorable, isJsonObject, pointer, type Problem } from "../engine/json.js";
import {
  checklistShape,
  consentShape,
  filled,
  preferenceShape,
  writtenFields,
} from "./document.js";

const MAX_DRAFT_CHARACTERS = 1024 * 1024;

const identifier = z.union(
  [filled.max(500), z.int()],
  "give a text of at most 500 characters, or a whole number",
);
const ignored = z.unknown().optional().describe("The server's own. It is ignored.");
const serverFields = { record_id: ignored, delivered_at: ignored, review: ignored };

const hasRoundedInteger = (value: unknown): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some(hasRoundedInteger)
    : Number.isInteger(value) && !Number.isSafeInteger(value);

export const draftShape = z
  .strictObject({
    source_ticket_id: identifier.describe(
      "The helpdesk's id. A ticket has one record in a program.",
    ),
    ...writtenFields,
    labels: writtenFields.labels.refine(
      (labels) => !hasRoundedInteger(labels),
      "a whole number of 16 digits or more can lose its last ones, so send it as text",
    ),
    preference: preferenceShape
      .optional()
      .describe("It follows from the scores when it is left out."),
    consent: consentShape,
    redaction: z
      .object({
        checklist: checklistShape.partial().optional().describe("The author's word on each item."),
        notes: z.string().optional(),
      })
      .optional(),
    preferred_verified: z
      .boolean()
      .optional()
      .describe("The author's word that the preferred output worked in the client's tooling."),
    ticket_closed_at: z.iso
      .datetime({ offset: true, error: "give a time with its zone, such as 2030-01-31T09:00:00Z" })
      .refine((time) => time >= "1970" && time < "3000", "give a year from 1970 to 2999")
      .optional()
      .describe("It starts the delivery clock."),
    customer_ref: identifier
      .optional()
      .describe(
        "Lets one opt-out withdraw all of a customer's records. Only a token of it is stored.",
      ),
    known_identifiers: z
      .array(z.string().max(500))
      .max(1000)
      .optional()
      .describe("Names and domains to remove wherever they stand. They are never stored."),
    author: filled.max(100).optional().describe("The author's handle, when a manager submits."),
    ...serverFields,
  })
  .meta({
    title: "RLHF draft",
    description:
      "A preference pair from one ticket, before redaction. It is taken only if consent.training_use is true and consent.opt_out is false.",
  });

export type Draft = z.output<typeof draftShape>;

export interface Consent {
  given: boolean;
  /** It says "no" in so many words. A consent that is only missing or malformed erases nothing. */
  takenBack: boolean;
  optedOut: boolean;
  ticketId: string | undefined;
}

/** Read before all else, so that no other fault in a draft can keep an opt-out from counting. */
export function consentOf(sent: unknown): Consent {
  const { consent, source_ticket_id: id } = isJsonObject(sent) ? sent : {};
  const { training_use: use, opt_out: optOut } = isJsonObject(consent) ? consent : {};
  return {
    given: use === true && optOut === false,
    takenBack: use === false || optOut === true,
    optedOut: optOut === true,
    ticketId: identifier.safeParse(id).data?.toString(),
  };
}

const FREE_FORM = /^(\/labels|\/consent)\/.*/s;
const FIELD_NAME = /^[a-z][a-z_ -]{0,39}$/i;

/** Keys inside the free-form parts are the ticket's text too, so a pointer stops short of them. */
const safely = ({ path, message }: Problem): Problem => {
  const shown = path.replace(FREE_FORM, "$1");
  return {
    path: shown,
    message: shown ? `${shown.slice(1).replaceAll("/", ".")}: ${message}` : message,
  };
};

export function parseDraft(sent: unknown): Draft | Problem[] {
  if (!isJsonObject(sent)) return [{ path: "", message: "A draft must be a JSON object." }];
  // Spreadsheets and databases write null for "none".
  const given = Object.fromEntries(
    Object.entries(sent).filter(
      ([key, value]) => value !== null && !Object.hasOwn(serverFields, key),
    ),
  );
  const unknown = Object.keys(given).filter((key) => !Object.hasOwn(draftShape.shape, key));
  if (unknown.length > 0) return unknown.slice(0, 20).map(unknownField);
  const unstorable = findUnstorable(given);
  // It may lie under any key, so only the draft's own field is named.
  if (unstorable) return [safely({ ...unstorable, path: unstorable.path.split("/", 2).join("/") })];
  if (JSON.stringify(given).length > MAX_DRAFT_CHARACTERS) {
    return [
      { path: "", message: `A draft can be at most ${MAX_DRAFT_CHARACTERS} characters of JSON.` },
    ];
  }
  const parsed = draftShape.safeParse(given, {
    error: ({ input }) => (input === undefined ? "it is required" : undefined),
  });
  return (
    parsed.data ??
    parsed.error.issues
      .slice(0, 50)
      .map(({ path, message }) => safely({ path: pointer(path), message }))
  );
}

const unknownField = (key: string): Problem =>
  FIELD_NAME.test(key)
    ? {
        path: pointer([key]),
        message: `A draft has no field "${key}". Put fields of your own under labels.`,
      }
    : { path: "", message: "The draft has a field that drafts do not have." };
