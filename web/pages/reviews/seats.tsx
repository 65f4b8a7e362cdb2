/** The open seats, in the server's order. What they have in common is said once. */
import { Button } from "../../components/button";
import { type Column, Table } from "../../components/table";
import { duration, Time } from "../../components/time";
import { counted } from "../../components/words";
import type { OpenSeatFragment as Seat } from "../../generated/graphql";

interface Props {
  /** At least one. */
  seats: Seat[];
  busy: boolean;
  onClaim: (seat: Seat) => unknown;
}

const holdOf = ({ holdMinutes }: Seat) =>
  `${duration(holdMinutes * 60_000)} hold`.replaceAll(" ", "\u00A0");

const workOf = (seat: Seat) =>
  [seat.campaign, seat.problem, seat.protocolTitle, seat.nodeId, holdOf(seat)]
    .filter(Boolean)
    .join(" · ");

const WORK: Column<Seat>[] = [
  {
    name: "Campaign",
    cell: ({ campaign, problem }) => <Lines first={campaign} second={problem} />,
  },
  {
    name: "Protocol",
    cell: ({ protocolTitle, nodeId }) => <Lines first={protocolTitle} second={nodeId} />,
  },
];

export function Seats({ seats, busy, onClaim }: Props) {
  const first = seats[0]!;
  const alike = seats.every(
    (seat) => workOf(seat) === workOf(first) && seat.rubricSummary === first.rubricSummary,
  );
  const bringsRubric = (seat: Seat) =>
    !alike && seat === seats.find(({ rubricSummary }) => rubricSummary === seat.rubricSummary);
  return (
    <>
      {alike && (
        <div className="shared-work">
          <p>{workOf(first)}</p>
          <Rubric seat={first} />
        </div>
      )}
      <Table
        label="Open seats"
        rows={seats}
        keyOf={({ id }) => id}
        columns={[
          {
            name: "Subject",
            cell: (seat) => (
              <>
                <strong>{seat.subjectTitle}</strong>
                {bringsRubric(seat) && <Rubric seat={seat} />}
              </>
            ),
          },
          ...(alike ? [] : WORK),
          {
            name: "Open",
            cell: (seat) => (
              <Lines first={counted(seat.openCount, "seat")} second={alike ? null : holdOf(seat)} />
            ),
          },
          { name: "Due", cell: ({ dueAt }) => <Time at={dueAt} /> },
          {
            name: "Action",
            kind: "actions",
            cell: (seat) => (
              <Button
                busy={busy}
                aria-label={`Claim ${seat.subjectTitle}`}
                onClick={() => onClaim(seat)}
              >
                Claim
              </Button>
            ),
          },
        ]}
      />
    </>
  );
}

const Rubric = ({ seat: { rubricSummary } }: { seat: Seat }) => (
  <p className="muted small clipped" title={rubricSummary}>
    {rubricSummary}
  </p>
);

const Lines = ({ first, second }: { first?: string | null; second?: string | null }) =>
  first && (
    <div className="lines">
      {first}
      {second && <span className="muted small">{second}</span>}
    </div>
  );
