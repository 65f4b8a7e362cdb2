import { Link } from "wouter";
import { usePages } from "../../../api/hooks";
import { Badge } from "../../../components/badge";
import { Page, Section } from "../../../components/page";
import { type Column, PagedTable, Table } from "../../../components/table";
import { Time } from "../../../components/time";
import { inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { useDrafts } from "./drafts";

const COLUMNS: Column<api.ProtocolLineFragment>[] = [
  {
    name: "Protocol",
    cell: ({ id, title, yanked }) => (
      <div className="row">
        <Link href={`/protocols/${id}`}>{title}</Link>
        {yanked && <Badge tone="warn">Yanked</Badge>}
      </div>
    ),
  },
  { name: "Slug", cell: ({ slug }) => <code className="text">{slug}</code> },
  { name: "Subject kind", cell: ({ subjectKind }) => inWords(subjectKind) },
  { name: "Published", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export default function Protocols() {
  const drafts = useDrafts();
  const pages = usePages(
    api.ProtocolListDocument,
    { current: true },
    ({ reviewProtocols }) => reviewProtocols,
  );
  return (
    <Page
      title="Protocols"
      summary="Who reviews, on what rubric, and how their judgments become an outcome."
      actions={
        <Link className="button primary" href="/protocols/new">
          New protocol
        </Link>
      }
    >
      {drafts.length > 0 && (
        <Section
          title="Drafts"
          summary="They are kept in this browser until you publish or discard them."
        >
          <Table
            label="Drafts"
            rows={drafts}
            keyOf={({ id }) => id}
            columns={[
              {
                name: "Draft",
                cell: ({ id, title, slug }) => (
                  <Link href={`/protocols/drafts/${id}`}>{title || slug || "Untitled"}</Link>
                ),
              },
              { name: "From", cell: ({ origin }) => origin },
            ]}
          />
        </Section>
      )}
      <Section title="Published">
        <PagedTable label="Protocols" pages={pages} keyOf={({ id }) => id} columns={COLUMNS} />
      </Section>
    </Page>
  );
}
