import { z } from "zod";
import { withdraw } from "../../rlhf/record.js";
import { action } from "../action.js";
import { line, reference } from "../inputs.js";
import { type Ledger, withLedger } from "./ledger.js";
import { enter, WRITE } from "./members.js";

/** Bars the ticket for good, and says whether it had a record to erase. */
export function withdrawTicket(ledger: Ledger, token: string): boolean {
  ledger.newOptOuts.add(token);
  const record = ledger.ofTicket(token);
  if (!record || record.status === "withdrawn") return false;
  ledger.put(withdraw(record));
  return true;
}

export interface Withdrawal {
  recordIds: string[];
  recordsWithoutCustomer: number | null;
}

export const withdrawConsent = action(
  "withdrawConsent",
  WRITE,
  z
    .object({
      program: reference,
      sourceTicketId: line(500).nullish(),
      customerRef: line(500).nullish(),
      dryRun: z.boolean().nullish(),
    })
    .refine(
      (input) => input.sourceTicketId != null || input.customerRef != null,
      "Give a sourceTicketId, a customerRef or both.",
    ),
  async (
    context,
    { sourceTicketId, customerRef, dryRun, ...input },
    touch,
  ): Promise<Withdrawal> => {
    const programId = (await enter(context, input.program, ["manager"])).program.id;
    touch(programId);
    const { tokenKey, store } = context;
    const tickets = sourceTicketId ? tokenKey.ticketTokens(programId, sourceTicketId) : [];
    const customers = customerRef ? [tokenKey.token("customer", programId, customerRef)] : [];
    const where = {
      OR: [{ ticketToken: { in: tickets } }, { customerTokens: { hasSome: customers } }],
    };

    const { ledger } = await withLedger(context, { programId, where, dryRun }, (ledger) => {
      for (const token of [...tickets, ...customers]) ledger.newOptOuts.add(token);
      for (const { ticketToken } of ledger.records()) withdrawTicket(ledger, ticketToken);
    });
    const unlinked = {
      programId,
      status: { not: "withdrawn" as const },
      customerTokens: { isEmpty: true },
    };
    return {
      recordIds: ledger.records().map(({ id }) => id),
      recordsWithoutCustomer: customerRef
        ? await store.prisma.rlhfRecord.count({ where: unlinked })
        : null,
    };
  },
);
