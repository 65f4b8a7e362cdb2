/** Who may read a material, and reading it. */
import { z } from "zod";
import { readContent } from "../db/content.js";
import type { Material, Subject } from "../db/generated/prisma/client.js";
import { refuse } from "../engine/refusal.js";
import { grantsMaterials, isInChargeOf } from "../engine/visibility.js";
import { action } from "./action.js";
import { type Context, currentTime } from "./context.js";
import { found, since } from "./find.js";
import { reference } from "./inputs.js";
import { present } from "./loaders.js";
import { upToDate } from "./timers.js";
import { requireScope, useCase } from "./use-case.js";

async function mayReadArtifacts(context: Context, subject: Subject): Promise<boolean> {
  const { caller, load } = context;
  if (isInChargeOf(subject, caller)) return true;
  const stored = (await load.processesOfSubject(subject.id)) ?? [];
  const processes = await Promise.all(stored.map((process) => upToDate(context, process)));
  return processes.some((process) =>
    process.assignments.some((assignment) => grantsMaterials(process, assignment, caller)),
  );
}

/** Null if the caller may not read them. */
export async function artifactsOf(context: Context, subjectId: string): Promise<Material[] | null> {
  const { load } = context;
  if (!(await mayReadArtifacts(context, await present(load.subject(subjectId))))) return null;
  return (await load.artifactsOfSubject(subjectId)) ?? [];
}

async function isOnPublicCampaign(
  { store: { prisma } }: Context,
  material: Material,
): Promise<boolean> {
  if (material.problemRevisionId) {
    const where = { id: material.problemRevisionId, problem: { campaign: { public: true } } };
    return (await prisma.problemRevision.count({ where })) > 0;
  }
  if (!material.skillVersionId) return false;
  const uses = JSON.stringify({
    nodes: [{ skills: [{ skill_version_id: material.skillVersionId }] }],
  });
  const protocols = await prisma.$queryRaw<{ id: string }[]>`
    SELECT id FROM "ReviewProtocol" WHERE document::jsonb @> ${uses}::jsonb`;
  const where = {
    protocolId: { in: protocols.map(({ id }) => id) },
    subject: { campaign: { public: true } },
  };
  return (await prisma.reviewProcess.findFirst({ where, select: { id: true } })) !== null;
}

async function mayRead(context: Context, material: Material): Promise<boolean> {
  if (!material.subjectId) return true;
  return mayReadArtifacts(context, await present(context.load.subject(material.subjectId)));
}

async function open(context: Context, material: Material | null | undefined) {
  if (!context.caller.id && !(material && (await isOnPublicCampaign(context, material)))) {
    requireScope(context, "read");
  }
  if (!material || !(await mayRead(context, material))) {
    refuse("NOT_FOUND", "There is no such material, or it is not yours to read.");
  }
  if (material.withdrawnAt) refuse("NOT_FOUND", "This material was withdrawn.");
  return { material, bytes: readContent(context.store.query, material) };
}

export const readMaterial = useCase(
  "anyone",
  z.object({ materialId: reference }),
  async (context, { materialId: id }) =>
    open(context, await context.store.prisma.material.findUnique({ where: { id } })),
);

export const readMaterialAt = useCase(
  "anyone",
  z.object({ uri: reference }),
  async (context, { uri }) => open(context, await context.load.materialByUri(uri)),
);

export const withdrawMaterial = action(
  "withdrawMaterial",
  "operate",
  z.object({ materialId: reference }),
  async (context, { materialId: id }) => {
    const { material } = context.store.prisma;
    const { withdrawnAt } = await found(
      material.findUnique({ where: { id } }),
      "material",
      id,
      "/materialId",
    );
    return material.update({
      where: { id },
      data: { withdrawnAt: since(true, withdrawnAt, currentTime(context)) },
    });
  },
);
