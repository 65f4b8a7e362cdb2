import { useState } from "react";
import { usePages } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Page } from "../../../components/page";
import { Empty, Loaded } from "../../../components/states";
import { type Column, More, Table } from "../../../components/table";
import { Time } from "../../../components/time";
import { counted, inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { useAddress } from "../address";
import { Export } from "../export";
import { Frame, holds, LEADS, type Program, RECORD_READERS } from "../frame";
import { Filters, useFilters } from "./filters";
import { Due, RecordLink, RecordStatus } from "./row";
import { Withdraw } from "./withdraw";

const COLUMNS: Column<api.RecordRowFragment>[] = [
  { name: "Record", cell: (record) => <RecordLink record={record} /> },
  {
    name: "Status",
    cell: (record) => (
      <>
        <RecordStatus record={record} />
        <Due record={record} />
      </>
    ),
  },
  { name: "Author", cell: ({ author }) => author?.handle },
  {
    name: "Scores",
    cell: ({ rubricScoreRejected: rejected, rubricScorePreferred: preferred }) =>
      rejected && (
        <span className="score-pair" title={`${rejected} rejected, ${preferred} preferred`}>
          {rejected} → {preferred}
        </span>
      ),
  },
  {
    name: "Agreement",
    cell: ({ agreement }) => agreement !== "NOT_REVIEWED" && inWords(agreement),
  },
  { name: "Submitted", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export default function RecordsPage() {
  return <Frame roles={RECORD_READERS}>{(program) => <Records program={program} />}</Frame>;
}

function scopeOf(program: Program): string | undefined {
  if (holds(program, "MANAGER")) return undefined;
  if (!holds(program, "READER")) return "You see your own records.";
  return holds(program, "AUTHOR")
    ? "You see accepted records and your own."
    : "You see accepted records.";
}

function Records({ program }: { program: Program }) {
  const address = useAddress();
  const [ticket, setTicket] = useState("");
  const pages = usePages(
    api.RecordListDocument,
    { program: program.slug, ...useFilters(ticket) },
    (result) => result.rlhfRecords,
    { keepPrevious: true },
  );
  const filtered = !address.isBlank || ticket !== "";
  function clear() {
    address.clear();
    setTicket("");
  }
  return (
    <Page
      title="Records"
      summary={scopeOf(program)}
      actions={
        <>
          {holds(program, "MANAGER") && <Withdraw program={program} />}
          {holds(program, ...LEADS) && <Export program={program} />}
        </>
      }
    >
      <Filters program={program} ticket={ticket} onTicket={setTicket} />
      <div className="card stack">
        <Loaded query={pages}>
          {({ nodes, rlhfRecords: { totalCount } }) => (
            <>
              <div className="heading">
                <h2 aria-live="polite">{counted(totalCount, "record")}</h2>
                {filtered && <Button onClick={clear}>Clear filters</Button>}
              </div>
              <Table
                label="Records"
                rows={nodes}
                keyOf={({ id }) => id}
                columns={COLUMNS}
                empty={
                  <Empty
                    title={
                      filtered
                        ? "No record matches these filters"
                        : "There are none for you to see yet"
                    }
                  />
                }
              />
            </>
          )}
        </Loaded>
        <More pages={pages} />
      </div>
    </Page>
  );
}
