import { z } from "zod";
import type { ReviewProtocol } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import type { Transaction } from "../db/store.js";
import { contentHash } from "../engine/hash.js";
import type { Json } from "../engine/json.js";
import { diagramOf } from "../engine/language/diagram.js";
import type { ProtocolDocument } from "../engine/language/document.js";
import { MAX_DOCUMENT_KIB } from "../engine/language/shape.js";
import { skillIdsOf, validateProtocol } from "../engine/language/validate.js";
import type { Protocol } from "../engine/process.js";
import { Refusal, refuse, type UserError } from "../engine/refusal.js";
import { action } from "./action.js";
import { type App, currentTime } from "./context.js";
import { found, since } from "./find.js";
import { json, reference, slug, title, whenSet } from "./inputs.js";
import { pageInput, pageOfRows } from "./pages.js";
import { useCase } from "./use-case.js";

const document = json(MAX_DOCUMENT_KIB);

async function usableSkills({ store }: App, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const found = await store.prisma.skillVersion.findMany({
    where: { id: { in: ids }, yankedAt: null },
  });
  return new Set(found.map(({ id }) => id));
}

export async function checkDocument(app: App, sent: unknown): Promise<void> {
  const skills = await usableSkills(app, skillIdsOf(sent));
  const faults = validateProtocol(sent, {
    skillExists: (id) => skills.has(id),
    models: app.settings.models,
  });
  if (faults.length > 0) {
    throw new Refusal(faults.map((fault): UserError => ({ code: "INVALID_PROTOCOL", ...fault })));
  }
}

/** Returns the content hash of a valid document. */
export const checkProtocol = useCase("read", z.object({ document }), async (context, input) => {
  await checkDocument(context, input.document);
  return {
    contentHash: contentHash(input.document),
    diagram: diagramOf(input.document as unknown as ProtocolDocument),
  };
});

export const publishProtocol = action(
  "publishProtocol",
  "operate",
  z.object({
    slug: slug.refine((name) => !name.startsWith("rpt_"), "it cannot start with rpt_, as ids do"),
    title: title.nullish(),
    document,
  }),
  async (context, input) => {
    await checkDocument(context, input.document);
    return context.store.transaction((tx) => storeProtocol(context, tx, input));
  },
);

/** The same document is the same protocol. Either way, the slug then names it. */
export async function storeProtocol(
  app: App,
  { prisma }: Transaction,
  { slug, title, document }: { slug: string; title?: string | null; document: Json },
): Promise<ReviewProtocol> {
  const identity = { slug, contentHash: contentHash(document) };
  await prisma.$executeRaw`
    INSERT INTO "ReviewProtocol" (id, slug, title, "contentHash", document, "createdAt")
    VALUES (${newId("rpt")}, ${slug}, ${title ?? slug}, ${identity.contentHash}, ${JSON.stringify(document)}::json, ${currentTime(app)})
    ON CONFLICT (slug, "contentHash") DO NOTHING`;
  const protocol = await prisma.reviewProtocol.findUniqueOrThrow({
    where: { slug_contentHash: identity },
  });
  const named = { protocolId: protocol.id };
  await prisma.protocolSlug.upsert({ where: { slug }, create: { slug, ...named }, update: named });
  return protocol;
}

const lookUp = ({ store }: App, idOrSlug: string) =>
  store.prisma.reviewProtocol.findFirst({
    where: idOrSlug.startsWith("rpt_")
      ? { id: idOrSlug }
      : { slug: idOrSlug, namedBy: { isNot: null } },
  });

export const findProtocol = (
  app: App,
  idOrSlug: string,
  path = "/protocol",
): Promise<ReviewProtocol> => found(lookUp(app, idOrSlug), "protocol", idOrSlug, path);

/** As a filter on processes. A slug stands for every protocol that was published under it. */
export async function protocolFilter(app: App, idOrSlug: string | null | undefined, path?: string) {
  if (idOrSlug == null) return undefined;
  const { id, slug } = await findProtocol(app, idOrSlug, path);
  return idOrSlug === id ? { id } : { slug };
}

export async function protocolById({ store }: App, id: string): Promise<Protocol> {
  return (await store.protocols.load(store.query, [id]))(id);
}

/** A protocol on which a new process may start. */
export async function runnableProtocol(app: App, idOrSlug: string): Promise<Protocol> {
  const { id, slug, yankedAt } = await findProtocol(app, idOrSlug);
  if (yankedAt)
    refuse("PROTOCOL_YANKED", `The protocol "${slug}" (${id}) was yanked.`, "/protocol");
  const protocol = await protocolById(app, id);
  const skillIds = skillIdsOf(protocol.document);
  const skills = await usableSkills(app, skillIds);
  // A Skill version was yanked since, and rule 13 says which.
  if (skillIds.some((skillId) => !skills.has(skillId))) await checkDocument(app, protocol.document);
  return protocol;
}

const named = z.object({ protocol: reference });

export const getProtocol = useCase("read", named, (context, input) =>
  lookUp(context, input.protocol),
);

const setYanked = (yanked: boolean) =>
  action(yanked ? "yankProtocol" : "restoreProtocol", "operate", named, async (context, input) => {
    const { id, yankedAt } = await findProtocol(context, input.protocol);
    const data = { yankedAt: since(yanked, yankedAt, currentTime(context)) };
    return context.store.prisma.reviewProtocol.update({ where: { id }, data });
  });

export const yankProtocol = setYanked(true);
export const restoreProtocol = setYanked(false);

export const listProtocols = useCase(
  "read",
  pageInput.extend({
    slug: reference.nullish(),
    current: z.boolean().nullish(),
    yanked: z.boolean().nullish(),
  }),
  ({ store }, input) => {
    const filter = {
      slug: input.slug ?? undefined,
      yankedAt: whenSet(input.yanked),
      namedBy: input.current == null ? undefined : input.current ? { isNot: null } : { is: null },
    };
    return pageOfRows(input, filter, (slice) => store.prisma.reviewProtocol.findMany(slice));
  },
);
