/** A draft: a record in the delivered form, less what the server owns. No message quotes its text. */
import { z } from "zod";
import { findUnstorable, isJsonObject, pointer, type Problem } from "../engine/json.js";
import { CHECKLIST_ITEMS } from "./document.js";

export const MAX_DRAFT_CHARACTERS = 1024 * 1024;

const filled = z.string().regex(/\S/, "it cannot be blank");
const identifier = z.union(
  [filled.max(500), z.int()],
  "give a text of at most 500 characters, or a whole number",
);
const score = z
  .int("give a whole number from 1 to 5")
  .min(1, "give a score from 1 to 5")
  .max(5, "give a score from 1 to 5");
const ignored = z.unknown().optional().describe("The server's own. It is ignored.");

export const contentShape = {
  prompt: filled.describe("What the customer asked the platform for."),
  stated_objective: filled.describe("What they were trying to achieve."),
  platform_output_or_diagnosis: z
    .string()
    .optional()
    .describe("What the platform answered or diagnosed."),
  rejected_output: filled.describe("The output that failed."),
  preferred_output: filled.describe("The engineer's working output."),
  rubric_score_rejected: score,
  rubric_score_preferred: score,
  engineer_diagnosis: z.string().optional(),
  engineer_remediation: z.array(z.string()).max(1000).describe("The steps that the engineer took."),
  labels: z.record(z.string(), z.json()).optional().describe("The program's own labels."),
};

export const preferenceShape = z.enum(["preferred_wins", "tie", "rejected_wins"]);

export const draftShape = z
  .strictObject({
    source_ticket_id: identifier.describe(
      "The helpdesk's id. A ticket has one record in a program.",
    ),
    ...contentShape,
    preference: preferenceShape
      .optional()
      .describe("It follows from the scores when it is left out."),
    consent: z
      .object({
        training_use: z.boolean(),
        opt_out: z.boolean(),
        lawful_basis: z.string().optional(),
      })
      .catchall(z.json()),
    redaction: z
      .object({
        checklist: z
          .object(Object.fromEntries(CHECKLIST_ITEMS.map((item) => [item, z.boolean().optional()])))
          .optional()
          .describe("The author's word on each item."),
        notes: z.string().optional(),
      })
      .optional(),
    preferred_verified: z
      .boolean()
      .optional()
      .describe("The author's word that the preferred output worked in the client's tooling."),
    ticket_closed_at: z.iso
      .datetime({ offset: true, error: "give a time with its zone, such as 2030-01-31T09:00:00Z" })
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
    record_id: ignored,
    delivered_at: ignored,
    review: ignored,
  })
  .meta({ title: "RLHF draft" });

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
  const given = Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== null));
  const unknown = Object.keys(given).filter((key) => !Object.hasOwn(draftShape.shape, key));
  if (unknown.length > 0) return unknown.slice(0, 20).map(unknownField);
  const unstorable = findUnstorable(given);
  if (unstorable) return [safely(unstorable)];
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
