import { Link, useLocation } from "wouter";
import { useMutation, usePages } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Badge } from "../../../components/badge";
import { Confirm } from "../../../components/dialog";
import { Checkbox, TextField } from "../../../components/fields";
import { Empty } from "../../../components/states";
import { type Column, PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { People, SLUG_HINT, useSearchBox } from "./frame";

type Campaign = api.CampaignLineFragment;

export const PUBLIC_HINT = "Anyone can read its process records, signed in or not.";

export const Marks = ({ campaign }: { campaign: Campaign }) => (
  <>
    {campaign.public && <Badge tone="info">Public</Badge>}
    {campaign.retired && <Badge>Retired</Badge>}
  </>
);

const COLUMNS: Column<Campaign>[] = [
  {
    name: "Campaign",
    cell: (campaign) => (
      <div className="row">
        <Link href={`/people/campaigns/${campaign.slug}`}>{campaign.slug}</Link>
        <Marks campaign={campaign} />
      </div>
    ),
  },
  { name: "Title", cell: ({ title }) => title && <span className="text">{title}</span> },
  { name: "Created", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export default function Campaigns() {
  const [, navigate] = useLocation();
  const [search, box] = useSearchBox("Find by slug");
  const pages = usePages(api.CampaignListDocument, { search }, ({ campaigns }) => campaigns, {
    keepPrevious: true,
  });
  return (
    <People
      title="Campaigns"
      actions={
        <Opens label="New campaign" variant="primary">
          {(close) => (
            <NewCampaign
              onClose={close}
              onCreated={(slug) => navigate(`/people/campaigns/${slug}`)}
            />
          )}
        </Opens>
      }
    >
      <div className="card stack">
        {box}
        <PagedTable
          label="Campaigns"
          pages={pages}
          keyOf={({ slug }) => slug}
          columns={COLUMNS}
          empty={
            <Empty title={search ? "No campaign matches" : "No campaigns yet"}>
              A campaign is a body of work with its own reviewers.
            </Empty>
          }
        />
      </div>
    </People>
  );
}

export function NewCampaign({
  onClose,
  onCreated,
}: {
  onClose: () => void;
  onCreated: (slug: string) => void;
}) {
  const add = useMutation(api.AddCampaignDocument);
  const { values, field, except } = useFields({ slug: "", title: "", public: false }, add.errors);
  const input = { ...values, title: values.title || null };
  return (
    <Confirm
      title="New campaign"
      action="Create"
      mutation={add}
      except={except}
      onClose={onClose}
      onConfirm={async () => (await add.run({ input })) && onCreated(input.slug)}
    >
      <TextField label="Slug" hint={SLUG_HINT} required {...field("slug")} />
      <TextField label="Title (optional)" {...field("title")} />
      <Checkbox label="Public" hint={PUBLIC_HINT} {...field("public")} />
    </Confirm>
  );
}
