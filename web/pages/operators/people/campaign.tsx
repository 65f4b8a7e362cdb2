import { Link, useParams } from "wouter";
import { useMutation, useQuery } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Confirm } from "../../../components/dialog";
import { Checkbox, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Loaded } from "../../../components/states";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { Missing, People } from "./frame";
import { Members } from "./members";
import { NewUser } from "./new-user";
import { Marks, PUBLIC_HINT } from "./campaigns";

type Campaign = api.CampaignLineFragment;

export default function CampaignPage() {
  const { slug } = useParams<{ slug: string }>();
  return (
    <Loaded query={useQuery(api.CampaignPageDocument, { slug })}>
      {({ campaign }) =>
        campaign ? (
          <People
            title={campaign.title ?? slug}
            summary={
              <>
                {campaign.title && slug} <Marks campaign={campaign} />
              </>
            }
            actions={
              <>
                <Link className="button" href={`/processes?campaign=${slug}`}>
                  Its processes
                </Link>
                <Opens label="Edit">
                  {(close) => <EditCampaign campaign={campaign} onClose={close} />}
                </Opens>
              </>
            }
          >
            <Section
              title="Reviewers"
              actions={
                <Opens label="New reviewer" variant="primary">
                  {(close) => <NewUser campaign={slug} onClose={close} />}
                </Opens>
              }
            >
              <Members
                label="Reviewers"
                of={{ campaign: slug }}
                add={api.NameReviewerDocument}
                remove={api.RemoveReviewerDocument}
              />
            </Section>
          </People>
        ) : (
          <Missing what="campaign" />
        )
      }
    </Loaded>
  );
}

function EditCampaign({ campaign, onClose }: { campaign: Campaign; onClose: () => void }) {
  const edit = useMutation(api.EditCampaignDocument);
  const { slug, title, retired } = campaign;
  const { values, field, except } = useFields(
    { title: title ?? "", public: campaign.public, retired },
    edit.errors,
  );
  const input = { ...values, campaign: slug, title: values.title || null };
  return (
    <Confirm
      title={`Edit ${slug}`}
      action="Save"
      mutation={edit}
      except={except}
      onClose={onClose}
      onConfirm={async () => (await edit.run({ input })) && onClose()}
    >
      <TextField label="Title (optional)" {...field("title")} />
      <Checkbox label="Public" hint={PUBLIC_HINT} {...field("public")} />
      <Checkbox
        label="Retired"
        hint="It takes no new subjects, problems or reviewers."
        {...field("retired")}
      />
    </Confirm>
  );
}
