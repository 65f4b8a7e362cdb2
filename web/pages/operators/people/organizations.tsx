import { Link, useLocation } from "wouter";
import { useMutation, usePages } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Badge } from "../../../components/badge";
import { Confirm } from "../../../components/dialog";
import { TextField } from "../../../components/fields";
import { Empty } from "../../../components/states";
import { type Column, PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { People, SLUG_HINT, useSearchBox } from "./frame";

type Organization = api.OrganizationLineFragment;

const COLUMNS: Column<Organization>[] = [
  {
    name: "Organization",
    cell: ({ slug, retired }) => (
      <div className="row">
        <Link href={`/people/organizations/${slug}`}>{slug}</Link>
        {retired && <Badge>Retired</Badge>}
      </div>
    ),
  },
  { name: "Name", cell: ({ name }) => name && <span className="text">{name}</span> },
  { name: "Created", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export default function Organizations() {
  const [search, box] = useSearchBox("Find by slug");
  const pages = usePages(
    api.OrganizationListDocument,
    { search },
    ({ organizations }) => organizations,
    { keepPrevious: true },
  );
  return (
    <People
      title="Organizations"
      actions={
        <Opens label="New organization" variant="primary">
          {(close) => <NewOrganization onClose={close} />}
        </Opens>
      }
    >
      <div className="card stack">
        {box}
        <PagedTable
          label="Organizations"
          pages={pages}
          keyOf={({ id }) => id}
          columns={COLUMNS}
          empty={
            <Empty title={search ? "No organization matches" : "No organizations yet"}>
              A protocol can give its seats to an organization's members, or keep them off their
              colleagues' work.
            </Empty>
          }
        />
      </div>
    </People>
  );
}

function NewOrganization({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const add = useMutation(api.AddOrganizationDocument);
  const { values, field, except } = useFields({ slug: "", name: "" }, add.errors);
  const input = { ...values, name: values.name || null };
  return (
    <Confirm
      title="New organization"
      action="Create"
      mutation={add}
      except={except}
      onClose={onClose}
      onConfirm={async () =>
        (await add.run({ input })) && navigate(`/people/organizations/${input.slug}`)
      }
    >
      <TextField label="Slug" hint={SLUG_HINT} required {...field("slug")} />
      <TextField label="Name (optional)" {...field("name")} />
    </Confirm>
  );
}
