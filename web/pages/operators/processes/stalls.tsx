import { useEffect } from "react";
import { Link } from "wouter";
import { refreshSoon } from "../../../api/cache";
import { usePages } from "../../../api/hooks";
import { Badge, type Tone } from "../../../components/badge";
import { Section } from "../../../components/page";
import { Loaded } from "../../../components/states";
import { type Column, More, Table } from "../../../components/table";
import { Time } from "../../../components/time";
import * as api from "../../../generated/graphql";
import { End } from "./end";

type Stall = api.StallLineFragment;

const RECHECK_MS = 30_000;

const REASONS: Record<Stall["reason"], { tone: Tone; name: string }> = {
  TOO_FEW_REVIEWERS: { tone: "bad", name: "Too few reviewers" },
  HOSTED_WAITING: { tone: "warn", name: "Hosted reviewer waiting" },
  DUE_SOON: { tone: "warn", name: "Due soon" },
};

function Remedy({ stall: { eligibility, process } }: { stall: Stall }) {
  const campaign = process.subject.campaign?.slug;
  switch ((eligibility as { rule: string } | null)?.rule) {
    case "campaign_reviewers":
      return <Link href={`/people/campaigns/${campaign}`}>Add reviewers to {campaign}</Link>;
    case "organization_members":
      return <Link href="/people/organizations">Add members to its organization</Link>;
    case "any_participant":
      return <Link href="/people">Add users</Link>;
    case "named_users":
      return "Its protocol names the users, so nobody can be added.";
    default:
      return null;
  }
}

const COLUMNS: Column<Stall>[] = [
  {
    name: "Subject",
    cell: ({ process, nodeId }) => (
      <>
        <Link href={`/review-processes/${process.id}`}>{process.subject.title}</Link>
        <p className="hint">Node: {nodeId}</p>
      </>
    ),
  },
  {
    name: "Why",
    cell: ({ reason }) => <Badge tone={REASONS[reason].tone}>{REASONS[reason].name}</Badge>,
  },
  {
    name: "Detail",
    cell: (stall) => (
      <>
        <p className="text">{stall.detail}</p>
        <p className="hint">
          <Remedy stall={stall} />
        </p>
      </>
    ),
  },
  { name: "Due", cell: ({ dueAt }) => <Time at={dueAt} /> },
  {
    name: "Actions",
    kind: "actions",
    cell: ({ process }) => <End variant="quiet" process={process} />,
  },
];

export function Stalls({ campaign }: { campaign: string | null }) {
  const pages = usePages(api.StallListDocument, { campaign }, ({ stalls }) => stalls, {
    keepPrevious: true,
  });
  // No event says that a deadline has drawn near, or that a pool has changed.
  useEffect(() => {
    const timer = setInterval(() => void refreshSoon(), RECHECK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <Section title="Stalled">
      <Loaded query={pages}>
        {({ nodes, stalls }) => (
          <>
            <Table
              label="Stalled"
              rows={nodes}
              keyOf={({ id }) => id}
              columns={COLUMNS}
              empty={
                <p className="muted">
                  None found. A review shows here when too few people may take its seats, when its
                  hosted reviewer cannot be called, or when it is due within a day with seats
                  unclaimed.
                </p>
              }
            />
            <More pages={pages} />
            {stalls.partial && (
              <p className="hint">
                The backlog is long, so only the front of each queue was examined.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
