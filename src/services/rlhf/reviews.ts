/** A record's side of the review engine: the subject that reviewers read, and its process. */
import { writeTexts } from "../../db/content.js";
import type { RlhfProgram } from "../../db/generated/prisma/client.js";
import { newId } from "../../db/ids.js";
import { eraseSubjects, type RecordChange } from "../../db/rlhf-rows.js";
import type { Transaction } from "../../db/store.js";
import type { RlhfRecord } from "../../rlhf/record.js";
import { withoutScores } from "../../rlhf/submission.js";
import { type App, currentTime } from "../context.js";
import { artifactRow } from "../files.js";
import { start } from "../start.js";
import { withdrawSubjects } from "../subjects/change.js";

/** Only the newest revision keeps its text, and a withdrawn record none. */
export async function eraseReplaced(
  tx: Transaction,
  changes: RecordChange[],
  now: Date,
): Promise<void> {
  const subjectIds = changes.flatMap(({ before, after }) =>
    before?.subjectId && (after.status === "withdrawn" || after.subjectId !== before.subjectId)
      ? [before.subjectId]
      : [],
  );
  if (subjectIds.length === 0) return;
  await withdrawSubjects(tx, subjectIds, now);
  await eraseSubjects(tx.query, subjectIds);
}

/** Starts a process for each record that is waiting for one, and returns those records. */
export async function openReviews(
  app: App,
  tx: Transaction,
  { protocolId }: RlhfProgram,
  records: RlhfRecord[],
): Promise<RlhfRecord[]> {
  const waiting = records.filter(
    (record) => record.status === "in_review" && !record.processId && !record.stalled,
  );
  if (waiting.length === 0) return [];
  if (
    await tx.prisma.reviewProtocol.count({ where: { id: protocolId, yankedAt: { not: null } } })
  ) {
    return waiting.map((record) => ({ ...record, stalled: true }));
  }
  const protocol = (await app.store.protocols.load(tx.query, [protocolId]))(protocolId);
  const placed = waiting.map((record) => ({
    ...record,
    subjectId: record.subjectId ?? newId("sub"),
  }));
  await createSubjects(
    app,
    tx,
    placed.filter((_, index) => !waiting[index]?.subjectId),
  );

  return tx.run({
    subjectIds: placed.map(({ subjectId }) => subjectId),
    run: (workspace) =>
      placed.map((record) => {
        const { id: processId } = start(workspace, protocol, record.subjectId, {
          distinctReviewers: true,
          invokedBy: { rlhf_record_id: record.id },
          barredUserIds: record.barredUserIds,
          dueAt: record.firstDeliveredAt ? null : (record.deliveryDueAt?.getTime() ?? null),
        });
        return { ...record, processId };
      }),
  });
}

async function createSubjects(
  app: App,
  { prisma }: Transaction,
  records: (RlhfRecord & { subjectId: string })[],
): Promise<void> {
  if (records.length === 0) return;
  await prisma.subject.createMany({
    data: records.map(({ id, subjectId, authorId, programId }) => ({
      id: subjectId,
      kind: "rlhf_record",
      // A title is copied into events and outlives a withdrawal, so it takes nothing from the ticket.
      title: `Record ${id.slice(-6)}`,
      submitterId: authorId,
      campaignId: programId,
      createdAt: currentTime(app),
    })),
  });
  const files = await writeTexts(prisma, records, ({ content }) =>
    JSON.stringify(content && withoutScores(content), null, 2),
  );
  await prisma.material.createMany({
    data: files.map(([{ subjectId }, content]) =>
      artifactRow(subjectId, {
        ...content,
        filename: "record.json",
        mediaType: "application/json",
      }),
    ),
  });
}
