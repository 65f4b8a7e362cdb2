/** What happens to a record after intake: its review ends, a client rejects it, a manager restarts it. */
import { z } from "zod";
import type { Process } from "../../engine/process.js";
import { refuse } from "../../engine/refusal.js";
import { type ProgramRole, type RecordView, viewRecord } from "../../rlhf/access.js";
import { reject, type RlhfRecord } from "../../rlhf/record.js";
import { conclude, restart } from "../../rlhf/review.js";
import { action } from "../action.js";
import type { App, SignedInContext } from "../context.js";
import { line, reference } from "../inputs.js";
import type { Desk } from "./drafts.js";
import { type Ledger, withLedger } from "./ledger.js";
import { WRITE } from "./members.js";
import { findRecord } from "./records.js";
import { optionsOf } from "./redactor.js";

export async function concludeReview(app: App, recordId: string, process: Process): Promise<void> {
  const where = {
    id: recordId,
    processId: process.id,
    status: "in_review" as const,
    stalled: false,
  };
  await withLedger(app, { programId: process.subject.campaignId ?? "", where }, (ledger) => {
    for (const record of ledger.records()) ledger.put(conclude(ledger, record, process));
  });
}

async function change(
  context: SignedInContext,
  { program, member }: Desk,
  id: string,
  next: (record: RlhfRecord, ledger: Ledger) => RlhfRecord,
): Promise<{ record?: RecordView }> {
  const { ledger } = await withLedger(
    context,
    { programId: program.id, where: { id } },
    (ledger) => {
      for (const record of ledger.records()) ledger.put(next(record, ledger));
    },
  );
  const record = ledger.get(id);
  return { record: record && viewRecord(record, member) };
}

const CLIENT: ProgramRole[] = ["reader", "manager"];

export const rejectRlhfRecord = action(
  "rejectRlhfRecord",
  WRITE,
  z.object({ recordId: reference, reason: line(10_000) }),
  async (context, input) => {
    const { record: found, ...desk } = await findRecord(
      context,
      input.recordId,
      CLIENT,
      (record) => record.rejectedBy === "client",
    );
    const ticketId = found.sealedTicketId && context.tokenKey.unseal(found.sealedTicketId);
    const { reason } = await context.redactor.redactValue(
      { reason: input.reason },
      { ...optionsOf(desk.program), ticketId: ticketId ?? undefined },
    );
    return change(context, desk, found.id, (record, ledger) => {
      if (record.status === "accepted") return reject(ledger, record, "client", reason);
      if (record.rejectedBy === "client" && record.rejectionReason === reason) return record;
      return refuse(
        "ALREADY_SETTLED",
        `Only an accepted record can be rejected, and this one is ${record.status}.`,
        "/recordId",
      );
    });
  },
);

export const restartRlhfReview = action(
  "restartRlhfReview",
  WRITE,
  z.object({ recordId: reference }),
  async (context, { recordId }) => {
    const { record: found, ...desk } = await findRecord(context, recordId, ["manager"]);
    if ((await context.load.protocol(desk.program.protocolId))?.yankedAt) {
      refuse("PROTOCOL_YANKED", "The program's protocol was yanked. Restore it, or pin another.");
    }
    return change(context, desk, found.id, (record) =>
      record.stalled
        ? restart(record)
        : refuse("INVALID_INPUT", "This record is not stalled.", "/recordId"),
    );
  },
);
