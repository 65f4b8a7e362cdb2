import { z } from "zod";
import { type Subject, SubjectKind } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import type { Transaction } from "../db/store.js";
import { artifactUri } from "../engine/materials.js";
import { refuse } from "../engine/refusal.js";
import { action } from "./action.js";
import { type App, currentTime, type SignedInContext } from "./context.js";
import { RequestError } from "./errors.js";
import { fileFields, type FileInput, MAX_FILES, storeFile } from "./files.js";
import {
  checkActive,
  findCampaign,
  findOrganization,
  findProblem,
  findScope,
  findUser,
} from "./find.js";
import {
  containing,
  idempotencyKey,
  prose,
  reference,
  text,
  title,
  unchangedIfNull,
  whenSet,
} from "./inputs.js";
import { present } from "./loaders.js";
import { pageInput, pageOfViews } from "./pages.js";
import { idempotently } from "./repeats.js";
import { endRunsOf } from "./run-steps.js";
import { useCase } from "./use-case.js";
import { showSubject } from "./views.js";

const subjectInput = z.object({
  kind: z
    .enum(SubjectKind)
    .refine((kind) => kind !== "rlhf_record", "only a program makes an RLHF record")
    .nullish(),
  title,
  summary: prose.nullish(),
  notes: prose.nullish(),
  campaign: reference.nullish(),
  problem: reference.nullish(),
  organizationId: reference.nullish(),
  submitterId: reference.nullish(),
  artifacts: z.array(z.object(fileFields)).max(MAX_FILES).nullish(),
  idempotencyKey,
});

type SubjectInput = z.output<typeof subjectInput>;

export const createSubject = action(
  "createSubject",
  ["contribute", "operate"],
  subjectInput,
  async (context, input) => {
    const subject = await idempotently(context, "createSubject", input, {
      find: (id) => present(context.load.subject(id)),
      async create(keyFor) {
        const { title, summary, notes } = input;
        const data = {
          id: newId("sub"),
          kind: input.kind ?? "submission",
          title,
          summary,
          notes,
          ...(await attributionOf(context, input)),
          ...(await placementOf(context, input)),
          createdAt: currentTime(context),
        };
        return context.store.transaction(async (tx) => {
          const keys = keyFor(data.id);
          if (keys.length > 0) await tx.prisma.idempotencyKey.createMany({ data: keys });
          const created = await tx.prisma.subject.create({ data });
          await attachArtifacts(context, tx, data.id, input.artifacts ?? []);
          return created;
        });
      },
    });
    return showSubject(context, subject);
  },
);

/** Conflicts rest on these two, so only an operator may vouch for someone else's. */
async function attributionOf(
  context: SignedInContext,
  { submitterId, organizationId }: SubjectInput,
) {
  const { caller } = context;
  if (submitterId != null && submitterId !== caller.id) {
    if (!caller.operator)
      throw new RequestError("FORBIDDEN", "Only operators can name another submitter.");
    await findUser(context, submitterId, "/submitterId");
  }
  if (organizationId != null) {
    checkActive(await findOrganization(context, organizationId), "organization", "/organizationId");
    if (!caller.operator && !caller.pools.includes(organizationId)) {
      refuse("INVALID_INPUT", "You are not a member of this organization.", "/organizationId");
    }
  }
  return { submitterId: submitterId ?? caller.id, organizationId };
}

/** A problem implies its campaign, and binds the subject to its latest revision. */
async function placementOf(app: App, input: SubjectInput) {
  const problem = input.problem == null ? undefined : await findProblem(app, input.problem);
  const named = input.campaign == null ? undefined : await findCampaign(app, input.campaign);
  const campaign = named ?? (problem && (await app.load.campaign(problem.campaignId)));
  if (campaign) checkActive(campaign, "campaign", "/campaign");
  if (campaign && (await app.load.rlhfProgram(campaign.id))) {
    refuse(
      "INVALID_INPUT",
      `"${campaign.slug}" is an RLHF program, which takes only records.`,
      "/campaign",
    );
  }
  if (!problem) return { campaignId: campaign?.id };

  checkActive(problem, "problem", "/problem");
  if (problem.campaignId !== campaign?.id) {
    refuse(
      "INVALID_INPUT",
      `The problem "${problem.slug}" belongs to another campaign.`,
      "/problem",
    );
  }
  const revision = await app.store.prisma.problemRevision.findFirst({
    where: { problemId: problem.id },
    orderBy: { number: "desc" },
  });
  return { campaignId: problem.campaignId, problemId: problem.id, problemRevisionId: revision?.id };
}

export function artifactRow(subjectId: string, file: Awaited<ReturnType<typeof storeFile>>) {
  const id = newId("art");
  return {
    ...file,
    id,
    subjectId,
    kind: "artifact" as const,
    key: id,
    resourceUri: artifactUri(id),
  };
}

async function attachArtifacts(
  context: SignedInContext,
  tx: Transaction,
  subjectId: string,
  files: FileInput[],
): Promise<void> {
  const data = [];
  for (const [index, file] of files.entries()) {
    data.push(artifactRow(subjectId, await storeFile(context, tx, file, `/artifacts/${index}`)));
  }
  if (data.length > 0) await tx.prisma.material.createMany({ data });
}

const ownedBy = ({ caller }: SignedInContext) =>
  caller.operator ? {} : { submitterId: caller.id };

/** Waits for any review or run that is starting on the subject. */
async function lockSubject(
  context: SignedInContext,
  { prisma }: Transaction,
  id: string,
): Promise<Subject> {
  await prisma.$queryRaw`SELECT 1 FROM "Subject" WHERE id = ${id} FOR NO KEY UPDATE`;
  const subject = await prisma.subject.findFirst({ where: { id, ...ownedBy(context) } });
  if (subject?.kind === "rlhf_record") {
    refuse(
      "INVALID_INPUT",
      "This subject belongs to an RLHF record. Use reviseRlhfRecord or withdrawConsent.",
      "/subjectId",
    );
  }
  return subject ?? refuse("NOT_FOUND", "There is no such subject.", "/subjectId");
}

export const updateSubject = action(
  "updateSubject",
  ["contribute", "operate"],
  z.object({
    subjectId: reference,
    title: unchangedIfNull(title),
    summary: prose.nullish(),
    notes: prose.nullish(),
  }),
  async (context, { subjectId: id, ...data }) => {
    const subject = await context.store.transaction(async (tx) => {
      await lockSubject(context, tx, id);
      const started = [{ processes: { some: {} } }, { runs: { some: {} } }];
      if (await tx.prisma.subject.count({ where: { id, OR: started } })) {
        refuse(
          "ALREADY_SETTLED",
          "A review or a verification run has started, so the subject is frozen. Withdraw it and submit another.",
        );
      }
      return tx.prisma.subject.update({ where: { id }, data });
    });
    return showSubject(context, subject);
  },
);

export const withdrawSubject = action(
  "withdrawSubject",
  ["contribute", "operate"],
  z.object({ subjectId: reference }),
  async (context, { subjectId }) => {
    const subject = await context.store.transaction(async (tx) => {
      const locked = await lockSubject(context, tx, subjectId);
      if (locked.withdrawnAt) return locked;
      const withdrawnAt = currentTime(context);
      await endRunsOf(context, tx, subjectId);
      await withdrawSubjects(tx, [subjectId], withdrawnAt);
      return { ...locked, withdrawnAt };
    });
    return showSubject(context, subject);
  },
);

/** Withdraws subjects with their artifacts, and ends their reviews. */
export async function withdrawSubjects(
  { prisma, run }: Transaction,
  ids: string[],
  withdrawnAt: Date,
): Promise<void> {
  const subjectId = { in: ids };
  await prisma.subject.updateMany({
    where: { id: subjectId, withdrawnAt: null },
    data: { withdrawnAt },
  });
  await prisma.material.updateMany({
    where: { subjectId, withdrawnAt: null },
    data: { withdrawnAt },
  });
  const running = await prisma.reviewProcess.findMany({
    where: { subjectId, status: { not: "finished" } },
    select: { id: true },
  });
  const processIds = running.map(({ id }) => id);
  await run({
    processIds,
    run(workspace) {
      for (const id of processIds)
        workspace.step(id, { type: "cancel", reason: "subject_withdrawn" });
    },
  });
}

export const getSubject = useCase("read", z.object({ id: reference }), async (context, { id }) => {
  const subject = await context.store.prisma.subject.findFirst({
    where: { id, ...ownedBy(context) },
  });
  return subject && showSubject(context, subject);
});

// No filter on submitter, organization or notes: it would see through blinding.
export const listSubjects = useCase(
  "read",
  pageInput.extend({
    campaign: reference.nullish(),
    problem: reference.nullish(),
    kind: z.enum(SubjectKind).nullish(),
    search: text(500).nullish(),
    withdrawn: z.boolean().nullish(),
  }),
  async (context, input) => {
    const filter = {
      ...ownedBy(context),
      ...(await findScope(context, input)),
      kind: input.kind ?? undefined,
      title: containing(input.search),
      withdrawnAt: whenSet(input.withdrawn),
    };
    return pageOfViews(
      input,
      (slice) =>
        context.store.prisma.subject.findMany({ ...slice, where: { ...slice.where, ...filter } }),
      (subject) => showSubject(context, subject),
    );
  },
);
