/** A mapping ties a record's fields to someone else's names. It is read one way on import, and the other on export. */
import { z } from "zod";
import { DATE_ORDERS, isTimeZone } from "./dates.js";
import { DRAFT_FIELDS, isLabel, RECORD_FIELDS } from "./fields.js";

const name = z.string().trim().min(1).max(200);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
export type Scalar = z.output<typeof scalar>;

const theirField = z.union(
  [
    name,
    z
      .array(name)
      .min(1)
      .max(50)
      .describe("Several columns that one list is gathered from. For import only."),
    z.strictObject({
      name,
      values: z
        .record(z.string(), scalar)
        .describe("Their word for a value, then the record's. No other word is accepted."),
    }),
  ],
  { error: "must be a name, a list of names, or an object with `name` and `values`." },
);

export const mappingShape = z
  .strictObject({
    $schema: z.string().optional(),
    description: z.string().optional(),
    fields: z
      .record(z.string(), theirField)
      .describe(
        "A field of the record or the draft, such as `consent.opt_out` or `labels.intent`, then their name for it. In JSON, a dot in their name nests.",
      ),
    defaults: z
      .record(z.string(), scalar)
      .optional()
      .describe(
        "On import, the value of a field that a row leaves empty: `author`, `consent.lawful_basis`, a label, or `false` for `consent.opt_out`.",
      ),
    constants: z
      .record(name, scalar)
      .optional()
      .describe("On export, further fields with the same value in every record."),
    date_order: z
      .enum(DATE_ORDERS)
      .optional()
      .describe("On import, whether 01/02/2027 has its day or its month first."),
    time_zone: z
      .string()
      .refine(isTimeZone, "must be a time zone such as Europe/Paris.")
      .optional()
      .describe("On import, the zone of times that name none. The program's, if left out."),
  })
  .superRefine(({ fields, defaults = {} }, context) => {
    const problem = (path: string[], message: string) =>
      context.addIssue({ code: "custom", path, message });
    if (Object.keys(fields).length === 0) problem(["fields"], "must name at least one field.");
    for (const [path, theirs] of Object.entries(fields)) {
      if (!RECORD_FIELDS.has(path) && !DRAFT_FIELDS.has(path) && !isLabel(path)) {
        problem(["fields", path], "is not a field of a record or of a draft.");
      } else if (Array.isArray(theirs) && DRAFT_FIELDS.get(path) !== "list") {
        problem(["fields", path], "is not a list, so it takes one name.");
      }
    }
    for (const [path, value] of Object.entries(defaults)) {
      if (!mayDefault(path, value)) {
        problem(["defaults", path], "cannot have this default: each row must give it.");
      }
    }
  })
  .meta({ title: "Empanel field mapping" });

export type Mapping = z.output<typeof mappingShape>;

/** Consent, its withdrawal and the checklist are somebody's word on one ticket, never on a whole file. */
const mayDefault = (path: string, value: Scalar): boolean =>
  path === "consent.opt_out"
    ? value === false
    : path === "author" || path === "consent.lawful_basis" || isLabel(path);

export interface Link {
  path: string;
  names: string[];
  values?: Record<string, Scalar>;
}

export const linksOf = ({ fields }: Mapping): Link[] =>
  Object.entries(fields).map(([path, theirs]) =>
    typeof theirs === "string" || Array.isArray(theirs)
      ? { path, names: [theirs].flat() }
      : { path, names: [theirs.name], values: theirs.values },
  );
