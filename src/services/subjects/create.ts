/** A new subject: whose it is, where it belongs, and its files. */
import { z } from "zod";
import { SubjectKind } from "../../db/generated/prisma/client.js";
import { newId } from "../../db/ids.js";
import type { Transaction } from "../../db/store.js";
import { refuse } from "../../engine/refusal.js";
import { action } from "../action.js";
import { type App, currentTime, type SignedInContext } from "../context.js";
import { RequestError } from "../errors.js";
import { artifactRow, fileFields, type FileInput, MAX_FILES, storeFile } from "../files.js";
import { checkActive, findCampaign, findOrganization, findProblem, findUser } from "../find.js";
import { idempotencyKey, prose, reference, title } from "../inputs.js";
import { present } from "../loaders.js";
import { idempotently } from "../repeats.js";
import { showSubject } from "../views.js";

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
