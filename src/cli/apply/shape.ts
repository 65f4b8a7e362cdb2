/** A set-up file. Its fields are the API's, under the API's names and limits. */
import { z } from "zod";
import { inputShapes as api } from "../../server/input-shapes.js";

/** A key with nothing under it reads as null. */
const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? undefined);

const users = list(z.string());
const { statementMd, referenceInputs } = api.revision.shape;
const referenceKey = referenceInputs.unwrap().unwrap().element.shape.key;

const protocol = z
  .strictObject({
    ...api.protocol.omit({ document: true }).shape,
    file: z.string().optional(),
    document: z.record(z.string(), z.json()).optional(),
    template: z.string().optional(),
    parameters: z.record(z.string(), z.json()).optional(),
  })
  .refine(
    ({ file, document, template }) => [file, document, template].filter(Boolean).length === 1,
    'needs exactly one of "file", "document" and "template".',
  )
  .refine(
    ({ template, parameters }) => template || !parameters,
    'has "parameters" but no "template".',
  );

const stage = z.strictObject(api.contract.shape.stages.element.in.shape);

export const setUpShape = z.strictObject({
  users: list(z.strictObject(api.user.shape)),
  organizations: list(z.strictObject({ ...api.organization.shape, members: users })),
  campaigns: list(z.strictObject({ ...api.campaign.shape, reviewers: users })),
  problems: list(
    z.strictObject({
      ...api.problem.shape,
      statementMd,
      referenceInputs: list(z.strictObject({ key: referenceKey, file: z.string() })),
    }),
  ),
  protocols: list(protocol),
  programs: list(
    z.strictObject({
      ...api.program.shape,
      authors: users,
      annotators: users,
      readers: users,
      managers: users,
    }),
  ),
  contracts: list(
    z.strictObject({
      ...api.contract.shape,
      stages: z.array(stage).pipe(api.contract.shape.stages),
    }),
  ),
});

export type SetUp = z.output<typeof setUpShape>;
export type Entry<Section extends keyof SetUp> = NonNullable<SetUp[Section]>[number];
