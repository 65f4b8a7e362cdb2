/** A campaign's reviewers, or an organization's members. */
import { type Refusal, useMutation, usePages } from "../../../api/hooks";
import type { Document } from "../../../api/transport";
import { Ask } from "../../../components/ask";
import { Empty, Loaded, Refusals } from "../../../components/states";
import { More, Table } from "../../../components/table";
import { toast } from "../../../components/toast";
import * as api from "../../../generated/graphql";
import { UserFinder } from "../choices";
import { UserLink } from "./frame";

type Change = Document<
  Record<string, { userErrors: Refusal[] }>,
  { group: string; userId: string }
>;

interface Props {
  label: string;
  of: { campaign: string; organizationId?: never } | { organizationId: string; campaign?: never };
  add: Change;
  remove: Change;
}

export function Members({ label, of, add, remove }: Props) {
  const group = of.campaign ?? of.organizationId;
  const pages = usePages(api.UserListDocument, of, ({ users }) => users);
  const adding = useMutation(add);
  const removal = (user: api.PersonFragment) => (
    <Ask
      label="Remove"
      about={user.handle}
      variant="quiet"
      title={`Remove ${user.handle}?`}
      danger
      send={remove}
      variables={{ group, userId: user.id }}
      done={`Removed ${user.handle}.`}
    >
      They lose the holds and the materials that rested on this. Their judgments stay.
    </Ask>
  );
  return (
    <Loaded query={pages}>
      {({ nodes }) => (
        <>
          <UserFinder
            label="Add a user"
            except={nodes.map(({ id }) => id)}
            onPick={async ({ id, handle }) =>
              (await adding.run({ group, userId: id })) && toast(`Added ${handle}.`)
            }
          />
          <Refusals errors={adding.errors} />
          <Table
            label={label}
            rows={nodes}
            keyOf={({ id }) => id}
            columns={[
              { name: "User", cell: (user) => <UserLink user={user} /> },
              {
                name: "Email",
                cell: ({ email }) => email && <span className="text">{email}</span>,
              },
              { name: "Actions", kind: "actions", cell: removal },
            ]}
            empty={<Empty title={`No ${label.toLowerCase()} yet`} />}
          />
          <More pages={pages} />
        </>
      )}
    </Loaded>
  );
}
