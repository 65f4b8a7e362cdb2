/**
 * Every change to a program's records goes through its ledger, under the program's row lock. That
 * one lock orders imports against withdrawals, holds the floor across instances, and numbers changes.
 */
import type { Prisma, RlhfProgram } from "../../db/generated/prisma/client.js";
import { fromRecordRow, type RecordChange, saveRecords } from "../../db/rlhf-rows.js";
import type { Transaction } from "../../db/store.js";
import { type Occasion, type RlhfRecord, type Share, shareOf } from "../../rlhf/record.js";
import { type App, currentTime } from "../context.js";
import { eraseReplaced, openReviews } from "./reviews.js";

export class Ledger implements Occasion {
  readonly share: Share;
  readonly newOptOuts = new Set<string>();
  private readonly stored: Map<string, RlhfRecord>;
  private readonly current: Map<string, RlhfRecord>;
  private readonly idOfTicket: Map<string, string>;

  constructor(
    readonly terms: RlhfProgram,
    readonly now: Date,
    records: RlhfRecord[],
    private readonly optOuts: Set<string>,
  ) {
    this.share = { counted: terms.counted, seconded: terms.seconded };
    this.stored = new Map(records.map((record) => [record.id, record]));
    this.current = new Map(this.stored);
    this.idOfTicket = new Map(records.map(({ ticketToken, id }) => [ticketToken, id]));
  }

  records(): RlhfRecord[] {
    return [...this.current.values()];
  }

  get(id: string): RlhfRecord | undefined {
    return this.current.get(id);
  }

  ofTicket(token: string): RlhfRecord | undefined {
    return this.get(this.idOfTicket.get(token) ?? "");
  }

  put(record: RlhfRecord): RlhfRecord {
    const [was, is] = [shareOf(this.get(record.id)), shareOf(record)];
    this.share.counted += is.counted - was.counted;
    this.share.seconded += is.seconded - was.seconded;
    this.current.set(record.id, record);
    this.idOfTicket.set(record.ticketToken, record.id);
    return record;
  }

  isBarred(token: string | null): boolean {
    return token !== null && (this.optOuts.has(token) || this.newOptOuts.has(token));
  }

  changes(): RecordChange[] {
    return this.records()
      .map((after) => ({ before: this.stored.get(after.id), after }))
      .filter(({ before, after }) => before !== after);
  }
}

export interface LedgerScope {
  programId: string;
  /** The records to load. */
  where: Prisma.RlhfRecordWhereInput;
  /** The ticket and customer tokens that `isBarred` will be asked about. */
  tokens?: string[];
  /** Does all the work, and stores none of it. */
  dryRun?: boolean | null;
}

/** The ledger that is returned holds the records as they were committed. */
export function withLedger<Result>(
  app: App,
  { programId, where, tokens = [], dryRun }: LedgerScope,
  work: (ledger: Ledger) => Result,
): Promise<{ result: Result; ledger: Ledger }> {
  return app.store.transaction(async (tx) => {
    const { prisma } = tx;
    await prisma.$queryRaw`SELECT 1 FROM "RlhfProgram" WHERE id = ${programId} FOR NO KEY UPDATE`;
    const program = await prisma.rlhfProgram.findUniqueOrThrow({ where: { id: programId } });
    const rows = await prisma.rlhfRecord.findMany({
      where: { ...where, programId },
      orderBy: { id: "asc" },
    });
    const optOuts =
      tokens.length > 0
        ? await prisma.rlhfOptOut.findMany({ where: { programId, token: { in: tokens } } })
        : [];

    const ledger = new Ledger(
      program,
      currentTime(app),
      rows.map(fromRecordRow),
      new Set(optOuts.map(({ token }) => token)),
    );
    const result = work(ledger);
    if (!dryRun) await commit(app, tx, ledger);
    return { result, ledger };
  });
}

async function commit(app: App, tx: Transaction, ledger: Ledger): Promise<void> {
  const programId = ledger.terms.id;
  const optOuts = [...ledger.newOptOuts].map((token) => ({ programId, token }));
  if (optOuts.length > 0)
    await tx.prisma.rlhfOptOut.createMany({ data: optOuts, skipDuplicates: true });
  if (ledger.changes().length === 0) return;

  await eraseReplaced(tx, ledger.changes(), ledger.now);
  const changed = ledger.changes().map(({ after }) => after);
  for (const record of await openReviews(app, tx, ledger.terms, changed)) ledger.put(record);
  await saveRecords(tx.query, ledger.changes());
  await announce(tx, ledger);
}

/** Tells subscribers of each change, and numbers the entries to and exits from the accepted set. */
async function announce({ prisma, emit }: Transaction, ledger: Ledger): Promise<void> {
  const { id: programId, changeHead } = ledger.terms;
  const data: Prisma.RlhfChangeCreateManyInput[] = [];
  for (const { before, after } of ledger.changes()) {
    const { id: recordId, authorId, status } = after;
    if (
      before?.status === status &&
      before.revision === after.revision &&
      before.stalled === after.stalled
    )
      continue;
    const change =
      status === "accepted" ? "upsert" : before?.status === "accepted" ? "remove" : null;
    if (change)
      data.push({ programId, position: changeHead + data.length + 1, kind: change, recordId });
    emit({ type: "record", programId, recordId, authorId, status, change });
  }
  if (data.length > 0) await prisma.rlhfChange.createMany({ data });
  await prisma.rlhfProgram.update({
    where: { id: programId },
    data: { ...ledger.share, changeHead: changeHead + data.length },
  });
}
