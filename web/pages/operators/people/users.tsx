import { usePages } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Empty } from "../../../components/states";
import { type Column, PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import * as api from "../../../generated/graphql";
import { People, UserLink, useSearchBox } from "./frame";
import { NewUser } from "./new-user";

const COLUMNS: Column<api.PersonFragment>[] = [
  { name: "User", cell: (user) => <UserLink user={user} /> },
  { name: "Email", cell: ({ email }) => email && <span className="text">{email}</span> },
  { name: "Added", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export default function Users() {
  const [search, box] = useSearchBox("Find a user");
  const pages = usePages(api.UserListDocument, { search }, ({ users }) => users, {
    keepPrevious: true,
  });
  return (
    <People
      title="Users"
      actions={
        <Opens label="New user" variant="primary">
          {(close) => <NewUser onClose={close} />}
        </Opens>
      }
    >
      <div className="card stack">
        {box}
        <PagedTable
          label="Users"
          pages={pages}
          keyOf={({ id }) => id}
          columns={COLUMNS}
          empty={<Empty title="Nobody matches" />}
        />
      </div>
    </People>
  );
}
