import { z } from "zod";
import { Prisma, type RlhfProgram } from "../../db/generated/prisma/client.js";
import { newId } from "../../db/ids.js";
import { canonicalJson } from "../../engine/hash.js";
import { isJsonObject, type Json } from "../../engine/json.js";
import { schemaProblems } from "../../engine/language/json-schema.js";
import { Refusal } from "../../engine/refusal.js";
import { patternProblem } from "../../redaction/pattern.js";
import { isTimeZone } from "../../rlhf/calendar.js";
import { protocolProblems, SECOND_ANNOTATOR } from "../../rlhf/protocol.js";
import { action } from "../action.js";
import { type App, currentTime } from "../context.js";
import { json, line, reference, slug, text, unchangedIfNull } from "../inputs.js";
import { pageInput, pageOfRows } from "../pages.js";
import { runnableProtocol, storeProtocol } from "../protocols.js";
import { createOrFind } from "../repeats.js";
import { useCase } from "../use-case.js";
import { enter, memberOf } from "./members.js";

const DEFAULTS = {
  secondAnnotatorRate: 0.2,
  firstPassTarget: 0.9,
  kappaTarget: 0.8,
  deliveryDays: 2,
  reworkDays: 3,
  timeZone: "UTC",
  workingDays: [1, 2, 3, 4, 5],
  holidays: [],
  removeTerms: [],
  removePatterns: [],
  keepTerms: [],
  keepDomains: [],
};

const share = z.number().min(0).max(1);
const days = z.int().min(1).max(365);
const terms = z.array(line(500)).max(5000);

const pattern = z.string().superRefine((sent, check) => {
  const problem = patternProblem(sent);
  if (problem) check.addIssue(problem);
});

const labelsSchema = json(64).superRefine((schema, check) => {
  const problems = isJsonObject(schema)
    ? schemaProblems(schema)
    : [{ path: "", message: "give a JSON Schema object" }];
  for (const { path, message } of problems)
    check.addIssue(path ? `at ${path}: ${message}` : message);
});

const settings = z.object({
  secondAnnotatorRate: unchangedIfNull(z.number().min(0.2, "it cannot be under 0.2").max(1)),
  firstPassTarget: unchangedIfNull(share),
  kappaTarget: unchangedIfNull(share),
  deliveryDays: unchangedIfNull(days),
  reworkDays: unchangedIfNull(days),
  timeZone: unchangedIfNull(
    text(100).refine(isTimeZone, "give an IANA name, such as Europe/Berlin"),
  ),
  workingDays: unchangedIfNull(z.array(z.int().min(1).max(7)).min(1).max(7)),
  holidays: unchangedIfNull(z.array(z.iso.date("give a date as YYYY-MM-DD")).max(2000)),
  removeTerms: unchangedIfNull(terms),
  removePatterns: unchangedIfNull(z.array(pattern).max(100)),
  keepTerms: unchangedIfNull(terms),
  keepDomains: unchangedIfNull(terms),
  labelsSchema: labelsSchema.nullish(),
  protocol: unchangedIfNull(reference),
});

/** The columns that the settings give. One that is left out has no entry. */
async function columnsOf(
  app: App,
  { protocol, labelsSchema, ...plain }: z.output<typeof settings>,
) {
  const columns = {
    ...plain,
    labelsSchema: labelsSchema === null ? Prisma.DbNull : labelsSchema,
    protocolId: protocol === undefined ? undefined : await pinnable(app, protocol),
  };
  return Object.fromEntries(
    Object.entries(columns).filter(([, value]) => value !== undefined),
  ) as Partial<Prisma.RlhfProgramCreateManyInput>;
}

async function pinnable(app: App, name: string): Promise<string> {
  // The built-in protocol is published when a program first needs it.
  if (
    name === BUILT_IN.slug &&
    !(await app.store.prisma.protocolSlug.count({ where: { slug: name } }))
  )
    await app.store.transaction((tx) => storeProtocol(app, tx, BUILT_IN));
  const { id, document } = await runnableProtocol(app, name);
  const problems = [...protocolProblems(document)];
  if (problems.length === 0) return id;
  throw new Refusal(
    problems.map(({ message }) => ({ code: "INVALID_INPUT", path: "/protocol", message })),
  );
}

const BUILT_IN = {
  slug: "second-annotator",
  title: "Second annotator",
  document: SECOND_ANNOTATOR as unknown as Json,
};

export const createRlhfProgram = action(
  "createRlhfProgram",
  "operate",
  settings.extend({ slug }),
  async (context, { slug, ...sent }) => {
    const { store } = context;
    const given = {
      ...DEFAULTS,
      ...(await columnsOf(context, { ...sent, labelsSchema: sent.labelsSchema ?? undefined })),
    };
    const row = { id: newId("cmp"), slug, createdAt: currentTime(context) };
    const isSame = (program: RlhfProgram) =>
      canonicalJson({ ...program, ...given }) === canonicalJson(program);
    return createOrFind(
      store.transaction(async (tx) => {
        await tx.prisma.campaign.create({ data: { ...row, public: false } });
        const protocolId = given.protocolId ?? (await storeProtocol(context, tx, BUILT_IN)).id;
        return tx.prisma.rlhfProgram.create({ data: { ...given, ...row, protocolId } });
      }),
      async () => {
        const existing = await store.prisma.rlhfProgram.findUnique({ where: { slug } });
        return existing && isSame(existing) ? existing : null;
      },
      `A campaign or a program with other settings is already called "${slug}". Change a program with updateRlhfProgram.`,
    );
  },
);

/** New settings apply from now on. Records keep their due times, and running reviews their protocol. */
export const updateRlhfProgram = action(
  "updateRlhfProgram",
  "operate",
  settings.extend({ program: reference }),
  async (context, { program: slug, ...sent }) => {
    const { program } = await enter(context, slug, ["manager"]);
    return context.store.prisma.rlhfProgram.update({
      where: { id: program.id },
      data: await columnsOf(context, sent),
    });
  },
);

export const getRlhfProgram = useCase(
  "read",
  z.object({ program: reference }),
  async ({ store, caller }, input) => {
    const program = await store.prisma.rlhfProgram.findUnique({ where: { slug: input.program } });
    return program && memberOf(caller, program.id).roles.length > 0 ? program : null;
  },
);

export const listRlhfPrograms = useCase("read", pageInput, ({ store, caller }, input) => {
  const ids = caller.operator
    ? undefined
    : [...caller.pools, ...caller.roles.map(({ programId }) => programId)];
  return pageOfRows(input, { id: { in: ids } }, (slice) =>
    store.prisma.rlhfProgram.findMany(slice),
  );
});
