import type { SeatFragment } from "../../client/generated/graphql.js";
import { connect } from "../connection.js";
import { type Columns, type ListOptions, printList } from "../lists.js";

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
  await printList(
    options,
    "seats",
    (page) => client.openSeats({ campaign, problem, ...page }),
    COLUMNS,
  );
}
