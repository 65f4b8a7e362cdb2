import type { SeatFragment } from "../../client/generated/graphql.js";
import { connect, noteOutages } from "../connection.js";
import { type Columns, type ListOptions, oneLine, printList, words } from "../lists.js";
import { printResult } from "../output.js";

interface Options extends ListOptions {
  campaign?: string;
  problem?: string;
  watch?: boolean;
}

const COLUMNS: Columns<SeatFragment> = {
  process: (seat) => seat.processId,
  node: (seat) => seat.nodeId,
  open: (seat) => seat.openCount,
  due: (seat) => seat.dueAt,
  campaign: (seat) => seat.campaign,
  subject: (seat) => seat.subjectTitle,
};

export async function seats(options: Options): Promise<void> {
  const { client } = connect();
  const { campaign, problem } = options;
  const list = () =>
    printList(
      options,
      "seats",
      (page) => client.openSeats({ campaign, problem, ...page }),
      COLUMNS,
    );
  if (!options.watch) return list();

  // Read before the list, so that no change falls between the two.
  const after = await client.eventCursor();
  await list();
  for await (const event of client.seatEvents({ campaign, after }, { onState: noteOutages() })) {
    const { kind, seat } = event;
    if (kind === "RESYNC") await list();
    else if (seat && (!problem || seat.problem === problem)) {
      const cells = Object.values(COLUMNS).map((cell) => oneLine(cell(seat)));
      printResult(options, event, [words(kind).padEnd(8), ...cells].join("  "));
    }
  }
}
