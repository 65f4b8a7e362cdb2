import { useState } from "react";
import { Link, useLocation } from "wouter";
import { errorsAt, useMutation, usePages } from "../../api/hooks";
import { Button } from "../../components/button";
import { Confirm } from "../../components/dialog";
import { TextField } from "../../components/fields";
import { Page } from "../../components/page";
import { Empty } from "../../components/states";
import { type Column, PagedTable } from "../../components/table";
import { counted, inWords } from "../../components/words";
import * as api from "../../generated/graphql";
import { useViewer } from "../../shell/viewer";
import { pathOf, type Program } from "./frame";
import { SecondAnnotatorRate, TimeZone } from "./settings/fields";
import { percent } from "./wording";

const COLUMNS: Column<Program>[] = [
  { name: "Program", cell: (program) => <Link href={pathOf(program)}>{program.slug}</Link> },
  { name: "Your roles", cell: ({ myRoles }) => inWords(myRoles.join(", ")) },
  { name: "Second annotator", cell: (terms) => `${percent(terms.secondAnnotatorRate)} or more` },
  { name: "Delivery", cell: ({ deliveryDays }) => counted(deliveryDays, "working day") },
  { name: "Rework", cell: ({ reworkDays }) => counted(reworkDays, "working day") },
  { name: "Time zone", cell: ({ timeZone }) => timeZone },
];

export default function ProgramsPage() {
  const { operator } = useViewer();
  const [creating, setCreating] = useState(false);
  const pages = usePages(api.ProgramListDocument, {}, (result) => result.rlhfPrograms);
  return (
    <Page
      title="Programs"
      summary="Each one turns a client's support tickets into RLHF records."
      actions={
        operator && (
          <Button variant="primary" onClick={() => setCreating(true)}>
            New program
          </Button>
        )
      }
    >
      <div className="card stack">
        <PagedTable
          label="Programs"
          pages={pages}
          keyOf={({ slug }) => slug}
          columns={COLUMNS}
          empty={
            operator ? (
              <Empty title="There is no program yet">Make one, then name its members.</Empty>
            ) : (
              <Empty title="You are in no program">A program's manager can add you.</Empty>
            )
          }
        />
      </div>
      {creating && <NewProgram onClose={() => setCreating(false)} />}
    </Page>
  );
}

/** It goes on to the new program's page `under` a path. */
export function NewProgram({
  under = "/programs",
  onClose,
}: {
  under?: string;
  onClose: () => void;
}) {
  const [, navigate] = useLocation();
  const [slug, setSlug] = useState("");
  const [rate, setRate] = useState("20");
  const [timeZone, setTimeZone] = useState("UTC");
  const create = useMutation(api.NewProgramDocument);
  const input = { slug, timeZone, secondAnnotatorRate: Number(rate) / 100 };
  return (
    <Confirm
      title="New program"
      action="Create"
      mutation={create}
      except={["/slug"]}
      onClose={onClose}
      onConfirm={async () => (await create.run({ input })) && navigate(`${under}/${slug}`)}
    >
      <TextField
        label="Slug"
        hint="Lower-case letters, digits and hyphens. It cannot be changed."
        required
        value={slug}
        onChange={setSlug}
        errors={errorsAt(create.errors, "/slug")}
      />
      <SecondAnnotatorRate value={rate} onChange={setRate} />
      <TimeZone value={timeZone} onChange={setTimeZone} />
    </Confirm>
  );
}
