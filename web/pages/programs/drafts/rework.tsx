import { Link } from "wouter";
import { usePages } from "../../../api/hooks";
import { Page } from "../../../components/page";
import { Empty, Loaded } from "../../../components/states";
import { More, Table } from "../../../components/table";
import { counted } from "../../../components/words";
import { MyReworkDocument } from "../../../generated/graphql";
import { useViewer } from "../../../shell/viewer";
import { Frame, type Program } from "../frame";
import { Due, Reason, RecordLink, recordPath } from "../records/row";
import { REJECTED_BY } from "../wording";

export default function ReworkPage() {
  return <Frame roles={["AUTHOR"]}>{(program) => <Rework program={program} />}</Frame>;
}

function Rework({ program }: { program: Program }) {
  const mine = { program: program.slug, author: useViewer().id };
  const pages = usePages(MyReworkDocument, mine, (result) => result.rlhfRecords);
  return (
    <Page
      title="My rework"
      summary={`A rejected record is due back within ${counted(program.reworkDays, "working day")}.`}
    >
      <div className="card stack">
        <Loaded query={pages}>
          {({ nodes }) => (
            <Table
              label="My rework"
              rows={nodes.toSorted((a, b) => a.reworkDueAt!.localeCompare(b.reworkDueAt!))}
              keyOf={({ id }) => id}
              empty={
                <Empty title="Nothing to rework">
                  A record of yours shows here if it is rejected.
                </Empty>
              }
              columns={[
                {
                  name: "Record",
                  cell: (record) => (
                    <div className="stack tight">
                      <RecordLink record={record} />
                      <blockquote>
                        <strong className="small">{REJECTED_BY[record.rejectedBy!]}</strong>
                        <Reason record={record} />
                      </blockquote>
                    </div>
                  ),
                },
                { name: "Due", cell: (record) => <Due record={record} /> },
                {
                  name: "Actions",
                  kind: "actions",
                  cell: (record) => (
                    <Link className="button" href={`${recordPath(record)}/revise`}>
                      Rework <span className="visually-hidden">{record.ticketId}</span>
                    </Link>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
        <More pages={pages} />
      </div>
    </Page>
  );
}
