import { Link } from "wouter";
import { useQuery } from "../../../api/hooks";
import { Section } from "../../../components/page";
import { Loaded } from "../../../components/states";
import { Table } from "../../../components/table";
import * as api from "../../../generated/graphql";
import { pathOf, type Program } from "../frame";
import { Restart } from "../records/actions";
import { Due, RecordLink, RecordStatus } from "../records/row";

/** What is stalled or overdue now, whatever the period. */
export function Attention({ program }: { program: Program }) {
  const query = useQuery(api.ProgramAttentionDocument, { program: program.slug });
  return (
    <Loaded query={query}>
      {(lists) => {
        const both = [...lists.stalled.nodes, ...lists.overdue.nodes];
        const rows = [...new Map(both.map((record) => [record.id, record])).values()];
        const links = (["stalled", "overdue"] as const)
          .filter((name) => lists[name].totalCount > 0)
          .map((name) => (
            <Link key={name} className="button" href={pathOf(program, `/records?only=${name}`)}>
              {lists[name].totalCount} {name}
            </Link>
          ));
        return (
          rows.length > 0 && (
            <Section title="Needs attention" actions={links}>
              <Table
                label="Needs attention"
                rows={rows}
                keyOf={({ id }) => id}
                columns={[
                  { name: "Record", cell: (record) => <RecordLink record={record} /> },
                  { name: "Author", cell: ({ author }) => author?.handle },
                  { name: "Status", cell: (record) => <RecordStatus record={record} /> },
                  { name: "Due", cell: (record) => <Due record={record} /> },
                  {
                    name: "Actions",
                    kind: "actions",
                    cell: ({ id, stalled }) => stalled && <Restart id={id} />,
                  },
                ]}
              />
            </Section>
          )
        );
      }}
    </Loaded>
  );
}
