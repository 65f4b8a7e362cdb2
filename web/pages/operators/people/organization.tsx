import { useParams } from "wouter";
import { useMutation, useQuery } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Badge } from "../../../components/badge";
import { Confirm } from "../../../components/dialog";
import { Checkbox, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Loaded } from "../../../components/states";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { Missing, People } from "./frame";
import { Members } from "./members";

type Organization = api.OrganizationLineFragment;

export default function OrganizationPage() {
  const { slug } = useParams<{ slug: string }>();
  return (
    <Loaded query={useQuery(api.OrganizationListDocument, { search: slug, first: 1000 })}>
      {({ organizations }) => {
        const organization = organizations.nodes.find((match) => match.slug === slug);
        if (!organization) return <Missing what="organization" />;
        const { id, name, retired } = organization;
        return (
          <People
            title={name ?? slug}
            summary={
              <>
                {name && slug} {retired && <Badge>Retired</Badge>} <code>{id}</code>
              </>
            }
            actions={
              <Opens label="Edit">
                {(close) => <EditOrganization organization={organization} onClose={close} />}
              </Opens>
            }
          >
            <Section title="Members">
              <Members
                label="Members"
                of={{ organizationId: id }}
                add={api.JoinOrganizationDocument}
                remove={api.LeaveOrganizationDocument}
              />
            </Section>
          </People>
        );
      }}
    </Loaded>
  );
}

function EditOrganization({
  organization: { id, slug, name, retired },
  onClose,
}: {
  organization: Organization;
  onClose: () => void;
}) {
  const edit = useMutation(api.EditOrganizationDocument);
  const { values, field, except } = useFields({ name: name ?? "", retired }, edit.errors);
  const input = { ...values, organizationId: id, name: values.name || null };
  return (
    <Confirm
      title={`Edit ${slug}`}
      action="Save"
      mutation={edit}
      except={except}
      onClose={onClose}
      onConfirm={async () => (await edit.run({ input })) && onClose()}
    >
      <TextField label="Name (optional)" {...field("name")} />
      <Checkbox label="Retired" hint="It takes no new members or subjects." {...field("retired")} />
    </Confirm>
  );
}
