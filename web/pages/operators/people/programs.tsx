import { Link } from "wouter";
import { usePages } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Empty } from "../../../components/states";
import { PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import * as api from "../../../generated/graphql";
import { NewProgram } from "../../programs/list";
import { People } from "./frame";

export default function Programs() {
  const pages = usePages(api.StaffedProgramsDocument, {}, ({ rlhfPrograms }) => rlhfPrograms);
  return (
    <People
      title="Programs"
      actions={
        <Opens label="New program" variant="primary">
          {(close) => <NewProgram under="/people/programs" onClose={close} />}
        </Opens>
      }
    >
      <div className="card stack">
        <PagedTable
          label="Programs"
          pages={pages}
          keyOf={({ slug }) => slug}
          columns={[
            {
              name: "Program",
              cell: ({ slug }) => <Link href={`/people/programs/${slug}`}>{slug}</Link>,
            },
            {
              name: "Second annotator",
              cell: ({ secondAnnotatorRate: rate }) => `At least ${Math.round(rate * 100)}%`,
            },
            { name: "Time zone", cell: ({ timeZone }) => timeZone },
            { name: "Created", cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
          empty={
            <Empty title="No programs yet">
              A program turns one client's support tickets into RLHF records.
            </Empty>
          }
        />
      </div>
    </People>
  );
}
