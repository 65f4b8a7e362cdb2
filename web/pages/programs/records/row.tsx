import { Link } from "wouter";
import { useNow } from "../../../api/clock";
import { Badge, Status } from "../../../components/badge";
import { Markdown } from "../../../components/markdown";
import { Time } from "../../../components/time";
import type { RecordRejectionFragment, RecordRowFragment } from "../../../generated/graphql";
import { pairProblemInWords } from "../pair-problem";
import { REJECTED_BY } from "../wording";

interface Props {
  record: RecordRowFragment;
}

export const recordPath = ({ program, id }: { program: string; id: string }): string =>
  `/programs/${program}/records/${id}`;

export const RecordLink = ({ record }: Props) => (
  <div className="record-link">
    <Link href={recordPath(record)}>{record.prompt?.trim().slice(0, 200) ?? record.id}</Link>
    {record.ticketId && <span className="small muted">{record.ticketId}</span>}
  </div>
);

export const RecordStatus = ({ record }: Props) =>
  record.stalled ? <Badge tone="warn">Stalled</Badge> : <Status value={record.status} />;

function Deadline({ of, at }: { of: string; at: string }) {
  const overdue = Date.parse(at) < useNow();
  return (
    <span className={overdue ? "overdue" : undefined}>
      {of} {overdue ? "was due" : "is due"} <Time at={at} />
    </span>
  );
}

/** The clocks that are still running. */
export function Due({ record: { status, firstDeliveredAt, deliveryDueAt, reworkDueAt } }: Props) {
  const undelivered = status !== "WITHDRAWN" && !firstDeliveredAt;
  return [
    ["Delivery", undelivered && deliveryDueAt] as const,
    ["Rework", reworkDueAt] as const,
  ].map(
    ([of, at]) =>
      at && (
        <p key={of} className="small">
          <Deadline of={of} at={at} />
        </p>
      ),
  );
}

export function Reason({ record }: { record: RecordRejectionFragment }) {
  const reason = record.rejectionReason ?? "";
  return (
    <Markdown>{record.rejectedBy === "PAIR_CHECK" ? pairProblemInWords(reason) : reason}</Markdown>
  );
}

export const Rejection = ({ record }: { record: RecordRejectionFragment }) =>
  record.rejectedBy &&
  record.rejectionReason && (
    <div className="card stack tight rejection">
      <div className="heading">
        <h2>{REJECTED_BY[record.rejectedBy]}</h2>
        {record.reworkDueAt && <Deadline of="Rework" at={record.reworkDueAt} />}
      </div>
      <Reason record={record} />
    </div>
  );
