/** A reviewer's own claims: those that they hold, and those that are over. */
import { Link } from "wouter";
import { usePages } from "../../api/hooks";
import { Status } from "../../components/badge";
import { Section } from "../../components/page";
import { type Column, More, Table } from "../../components/table";
import { Time } from "../../components/time";
import * as api from "../../generated/graphql";
import { useFilters } from "./filters";
import { TimeLeft } from "./hold";

type Claim = api.MyClaimsQuery["myAssignments"]["nodes"][number];

const useClaims = (first: number, status?: api.AssignmentStatus) =>
  usePages(api.MyClaimsDocument, { first, status }, ({ myAssignments }) => myAssignments);

/** The verdict, if the rubric asked for one in a word. Otherwise how the claim ended. */
function resultOf({ status, judgment }: Claim): string {
  const verdict = (judgment?.response as { verdict?: unknown } | null | undefined)?.verdict;
  return typeof verdict === "string" && /^\w{1,20}$/.test(verdict) ? verdict.toUpperCase() : status;
}

const HELD: Column<Claim>[] = [
  {
    name: "Hold",
    kind: "number",
    cell: ({ holdUntil }) => holdUntil && <TimeLeft until={holdUntil} />,
  },
];

const SETTLED: Column<Claim>[] = [
  { name: "Your review", cell: (claim) => <Status value={resultOf(claim)} /> },
  { name: "When", kind: "number", cell: ({ settledAt }) => settledAt && <Time at={settledAt} /> },
];

interface Props {
  label: string;
  claims: Claim[];
  /** They follow the subject and the protocol. */
  columns: Column<Claim>[];
}

function ClaimTable({ label, claims, columns }: Props) {
  const { pathTo } = useFilters();
  return (
    <Table
      label={label}
      rows={claims}
      keyOf={({ id }) => id}
      columns={[
        {
          name: "Subject",
          cell: ({ id, subjectTitle }) => <Link href={pathTo(id)}>{subjectTitle}</Link>,
        },
        {
          name: "Protocol",
          cell: ({ protocolTitle, nodeId }) => (
            <span className="muted">
              {protocolTitle} · {nodeId}
            </span>
          ),
        },
        ...columns,
      ]}
    />
  );
}

export function Held() {
  const pages = useClaims(50, "ACCEPTED");
  const claims = pages.data?.nodes ?? [];
  return (
    claims.length > 0 && (
      <Section title="Your claims">
        <ClaimTable label="Your claims" claims={claims} columns={HELD} />
        <More pages={pages} />
      </Section>
    )
  );
}

export function Earlier() {
  const pages = useClaims(10);
  const claims = pages.data?.nodes.filter(({ settledAt }) => settledAt) ?? [];
  return (
    (claims.length > 0 || pages.hasNextPage) && (
      <Section title="Earlier">
        <ClaimTable label="Earlier claims" claims={claims} columns={SETTLED} />
        <More pages={pages} />
      </Section>
    )
  );
}
