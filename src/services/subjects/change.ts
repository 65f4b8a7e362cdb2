/** A subject can be edited until its first review, and withdrawn at any time. */
import { z } from "zod";
import type { Subject } from "../../db/generated/prisma/client.js";
import type { Transaction } from "../../db/store.js";
import { refuse } from "../../engine/refusal.js";
import { action } from "../action.js";
import { currentTime, type SignedInContext } from "../context.js";
import { prose, reference, title, unchangedIfNull } from "../inputs.js";
import { endRunsOf } from "../run-steps.js";
import { showSubject } from "../views.js";
import { ownedBy } from "./read.js";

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
