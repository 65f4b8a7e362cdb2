/** Drafts become records, reworks and revisions. */
import { randomInt } from "node:crypto";
import { z } from "zod";
import { newId } from "../../db/ids.js";
import { Refusal, refuse } from "../../engine/refusal.js";
import { mayChange, type Member, type RecordView, viewRecord } from "../../rlhf/access.js";
import { consentOf } from "../../rlhf/draft.js";
import { admit, revise, type RlhfRecord, type Submission } from "../../rlhf/record.js";
import { action } from "../action.js";
import type { SignedInContext } from "../context.js";
import { checkActive } from "../find.js";
import { reference } from "../inputs.js";
import { present } from "../loaders.js";
import { checkDrafts, type Desk } from "./drafts.js";
import { type Ledger, withLedger } from "./ledger.js";
import { enter, WRITE } from "./members.js";
import { findRecord } from "./records.js";
import { withdrawTicket } from "./withdrawal.js";

export const MAX_DRAFTS = 1000;

export type Effect = "created" | "reworked" | "unchanged" | "withdrawn";

export interface Received {
  effect?: Effect;
  record?: RecordView;
  pairProblem?: string | null;
}

/** The one refusal that changes something, and so must say that it does. */
export class ConsentTakenBack extends Refusal {
  constructor() {
    const message = "The draft takes consent back, which withdraws and erases the ticket's record.";
    super([{ code: "NO_CONSENT", message, path: "/consent" }]);
  }
}

interface Options {
  dryRun?: boolean | null;
  /** The record that this draft deliberately replaces. */
  revising?: RlhfRecord;
}

async function receive(
  context: SignedInContext,
  desk: Desk,
  drafts: unknown[],
  { dryRun, revising }: Options,
): Promise<(Received | Refusal)[]> {
  const { program, member } = desk;
  const checked = await checkDrafts(context, desk, drafts);
  const { retiredAt } = await present(context.load.campaign(program.id));
  const consents = drafts.map(consentOf).map(({ ticketId, ...consent }) => ({
    ...consent,
    tokens: ticketId === undefined ? [] : context.tokenKey.ticketTokens(program.id, ticketId),
  }));
  const tickets = consents.flatMap(({ tokens }) => tokens);
  const customers = checked.flatMap((draft) =>
    draft instanceof Refusal ? [] : (draft.submission.customerToken ?? []),
  );
  const scope = {
    programId: program.id,
    where: { ticketToken: { in: tickets } },
    tokens: [...tickets, ...customers],
    dryRun,
  };

  const { result, ledger } = await withLedger(context, scope, (ledger) =>
    checked.map((draft, index) => {
      const { takenBack, optedOut, tokens = [] } = consents[index] ?? {};
      // A record from an old export is still its ticket's, and must not come back as a new one.
      const token = tokens.find((one) => ledger.ofTicket(one) || ledger.isBarred(one)) ?? tokens[0];
      if (token && takenBack && (optedOut || ledger.ofTicket(token))) {
        if (withdrawTicket(ledger, token)) return new ConsentTakenBack();
      }
      if (draft instanceof Refusal) return draft;
      try {
        checkActive({ ...program, retiredAt }, "program", "");
        const ticketToken = token ?? draft.submission.ticketToken;
        return enterDraft(ledger, member, { ...draft.submission, ticketToken }, revising);
      } catch (error) {
        if (error instanceof Refusal) return error;
        throw error;
      }
    }),
  );
  return result.map((entered) => {
    if (entered instanceof Refusal) return entered;
    const { effect, record } = entered;
    return {
      effect,
      record: dryRun ? undefined : viewRecord(ledger.get(record.id) ?? record, member),
      pairProblem: record.rejectedBy === "pair_check" ? record.rejectionReason : null,
    };
  });
}

async function receiveOne(
  context: SignedInContext,
  desk: Desk,
  draft: unknown,
  options: Options,
): Promise<Received | undefined> {
  const [received] = await receive(context, desk, [draft], options);
  if (received instanceof Refusal) throw received;
  return received;
}

function enterDraft(
  ledger: Ledger,
  member: Member,
  submission: Submission,
  revising?: RlhfRecord,
): { record: RlhfRecord; effect: Effect } {
  const path = "/source_ticket_id";
  const { ticketToken, customerToken, draftHash } = submission;
  if (revising && revising.ticketToken !== ticketToken)
    refuse("INVALID_INPUT", "The draft is for another ticket than the record.", path);
  if (ledger.isBarred(ticketToken))
    refuse("NO_CONSENT", "Consent for this ticket was withdrawn.", path);
  if (ledger.isBarred(customerToken))
    refuse("NO_CONSENT", "This customer has opted out.", "/customer_ref");

  const earlier = ledger.ofTicket(ticketToken);
  if (!earlier) {
    const intake = { id: newId("rec"), lot: randomInt(2 ** 47) / 2 ** 47, share: ledger.share };
    return { record: ledger.put(admit(ledger, submission, intake)), effect: "created" };
  }
  if (!mayChange(earlier, member))
    refuse("DUPLICATE", "This ticket has a record by another author.", path);
  if (earlier.draftHashes.includes(draftHash)) return { record: earlier, effect: "unchanged" };
  if (!revising && earlier.status !== "rejected") {
    refuse(
      "DUPLICATE",
      `This ticket has the record ${earlier.id}. Correct it with reviseRlhfRecord.`,
      path,
    );
  }
  return { record: ledger.put(revise(ledger, earlier, submission)), effect: "reworked" };
}

export const importRlhfRecords = action(
  "importRlhfRecords",
  WRITE,
  z.object({
    program: reference,
    drafts: z.array(z.unknown()).max(MAX_DRAFTS, `send at most ${MAX_DRAFTS} at a time`),
    dryRun: z.boolean().nullish(),
  }),
  async (context, { program, drafts, dryRun }) =>
    receive(context, await enter(context, program, ["author", "manager"]), drafts, { dryRun }),
  { checkedByItself: "drafts" },
);

export const submitRlhfRecord = action(
  "submitRlhfRecord",
  WRITE,
  z.object({ program: reference, draft: z.unknown() }),
  async (context, { program, draft }) =>
    receiveOne(context, await enter(context, program, ["author", "manager"]), draft, {}),
  { checkedByItself: "draft" },
);

export const reviseRlhfRecord = action(
  "reviseRlhfRecord",
  WRITE,
  z.object({ recordId: reference, draft: z.unknown() }),
  async (context, { recordId, draft }) => {
    const { record, ...desk } = await findRecord(context, recordId, ["author", "manager"]);
    if (!mayChange(record, desk.member))
      refuse("NOT_FOUND", "There is no such record of yours.", "/recordId");
    return receiveOne(context, desk, draft, { revising: record });
  },
  { checkedByItself: "draft" },
);
