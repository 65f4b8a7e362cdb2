import { Link, useLocation } from "wouter";
import { useMutation, usePages } from "../../../api/hooks";
import { Confirm } from "../../../components/dialog";
import { Select, TextField } from "../../../components/fields";
import { Empty, Loaded } from "../../../components/states";
import { More, Table } from "../../../components/table";
import { Time } from "../../../components/time";
import * as api from "../../../generated/graphql";
import { Opens } from "../ask";
import { People, SLUG_HINT, useFields } from "./frame";

export default function Programs() {
  const pages = usePages(api.StaffedProgramsDocument, {}, ({ rlhfPrograms }) => rlhfPrograms);
  return (
    <People
      title="Programs"
      actions={
        <Opens label="New program" variant="primary">
          {(close) => <NewProgram onClose={close} />}
        </Opens>
      }
    >
      <div className="card stack">
        <Loaded query={pages}>
          {({ nodes }) => (
            <Table
              label="Programs"
              rows={nodes}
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
          )}
        </Loaded>
        <More pages={pages} />
      </div>
    </People>
  );
}

function NewProgram({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const add = useMutation(api.AddProgramDocument);
  const { values, field, except } = useFields(
    { slug: "", timeZone: "UTC", secondAnnotatorRate: "20" },
    add.errors,
  );
  const input = { ...values, secondAnnotatorRate: Number(values.secondAnnotatorRate) / 100 };
  const zones = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];
  return (
    <Confirm
      title="New program"
      action="Create"
      mutation={add}
      except={except}
      onClose={onClose}
      onConfirm={async () =>
        (await add.run({ input })) && navigate(`/people/programs/${input.slug}`)
      }
    >
      <TextField label="Slug" hint={SLUG_HINT} required {...field("slug")} />
      <Select
        label="Time zone"
        hint="Working days are counted in it."
        options={zones.map((zone) => ({ value: zone, label: zone }))}
        {...field("timeZone")}
      />
      <TextField
        label="Second annotator, in percent"
        hint="The least share of records that get one."
        type="number"
        min={20}
        max={100}
        required
        {...field("secondAnnotatorRate")}
      />
    </Confirm>
  );
}
