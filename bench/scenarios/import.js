/** An import with redaction, beside redaction alone. */
import { redactAll } from "../../dist/redaction/redact.js";
import { stringsOf } from "../../dist/rlhf/strings.js";
import { storedPartOf } from "../../dist/rlhf/submission.js";
import { ok, startEmpanel } from "../support/empanel.js";
import { inRounds, median, pairedRatio, printTable, show, timed } from "../support/figures.js";
import { ticket } from "../support/tickets.js";

const TICKETS = 1000;
const ROUNDS = 5;

export async function run() {
  const { operator } = await startEmpanel();
  await ok(operator.createRlhfProgram({ input: { slug: "tickets" } }));
  let made = 0;
  const rate = async (work) => {
    const drafts = Array.from({ length: TICKETS }, () => ticket(made++));
    return (1000 * TICKETS) / (await timed(() => work(drafts)));
  };
  const contenders = {
    imported: () =>
      rate(async (drafts) =>
        Promise.all((await operator.importRlhfRecords({ program: "tickets", drafts })).map(ok)),
      ),
    redacted: () =>
      rate((drafts) => {
        for (const draft of drafts)
          redactAll(stringsOf(storedPartOf(draft)), { ticketId: draft.source_ticket_id });
      }),
  };

  await inRounds(1, contenders);
  const { imported, redacted } = await inRounds(ROUNDS, contenders);
  printTable(
    `Tickets of ${show(JSON.stringify(ticket(1)).length / 1000)} KB a second: median of ${ROUNDS} rounds of ${show(TICKETS)}`,
    ["Imported through GraphQL", "Redacted alone, on one thread", "Ratio"],
    [[median(imported), median(redacted), pairedRatio(imported, redacted)]],
  );
}
