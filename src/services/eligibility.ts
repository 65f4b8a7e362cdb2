import type { Transaction } from "../db/store.js";
import type { App } from "./context.js";

/**
 * Changes the pools that a user is in. If `change` says that it did, their holds on nodes that no
 * longer admit them are released, and their subscriptions are told to read the seat list again.
 */
export async function changePools(
  tx: Transaction,
  userId: string,
  change: () => Promise<boolean>,
): Promise<void> {
  // Claims take this lock too, so none can slip between the change and the release.
  await tx.prisma.$queryRaw`SELECT 1 FROM "User" WHERE id = ${userId} FOR NO KEY UPDATE`;
  if (!(await change())) return;
  const held = await tx.prisma.reviewAssignment.findMany({
    where: { reviewerId: userId, status: "accepted" },
    select: { processId: true },
  });
  const processIds = held.map(({ processId }) => processId);
  await tx.run({
    reviewerIds: [userId],
    processIds,
    run(workspace) {
      const reviewer = workspace.reviewer(userId);
      for (const id of processIds) workspace.step(id, { type: "recheck", reviewer });
    },
  });
  tx.emit({ type: "eligibility", userId });
}

/** The same, for one row that is added or removed. */
export const changeMembership = (
  { store }: App,
  userId: string,
  write: (prisma: Transaction["prisma"]) => Promise<{ count: number }>,
): Promise<void> =>
  store.transaction((tx) =>
    changePools(tx, userId, async () => (await write(tx.prisma)).count > 0),
  );
