import { usePages } from "../../../api/hooks";
import { Ask } from "../../../components/ask";
import { Badge } from "../../../components/badge";
import { Empty } from "../../../components/states";
import { type Column, PagedTable } from "../../../components/table";
import { Time } from "../../../components/time";
import { inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { useViewer } from "../../../shell/viewer";
import { People, UserLink } from "./frame";

type Token = api.TokenLineFragment;

const COLUMNS: Column<Token>[] = [
  { name: "User", cell: ({ user }) => <UserLink user={user} /> },
  {
    name: "Label",
    cell: ({ label }) => <span className={label ? "text" : "muted"}>{label ?? "No label"}</span>,
  },
  {
    name: "Scopes",
    cell: ({ scopes }) => (
      <div className="row">
        {scopes.map((scope) => (
          <Badge key={scope} tone={scope === "OPERATE" ? "info" : "neutral"}>
            {inWords(scope)}
          </Badge>
        ))}
      </div>
    ),
  },
  { name: "Created", cell: ({ createdAt }) => <Time at={createdAt} /> },
  { name: "Actions", kind: "actions", cell: (token) => <Revoke token={token} /> },
];

function Revoke({ token: { id, label, user } }: { token: Token }) {
  const mine = user.id === useViewer().id;
  return (
    <Ask
      label="Revoke"
      about={label ?? user.handle}
      variant="quiet"
      title="Revoke this token?"
      danger
      send={api.RevokeTokenDocument}
      variables={{ id }}
      done="The token was revoked."
    >
      Whatever uses it to act as {user.handle} is signed out at once
      {mine && ", which may include this page"}. This cannot be undone.
    </Ask>
  );
}

/** Those that are not revoked: one user's, or everyone's. */
export function TokenTable({ userId }: { userId?: string }) {
  const pages = usePages(api.TokenListDocument, { userId }, ({ tokens }) => tokens);
  return (
    <PagedTable
      label="Tokens"
      pages={pages}
      keyOf={({ id }) => id}
      columns={userId ? COLUMNS.slice(1) : COLUMNS}
      empty={<Empty title="No token is in use" />}
    />
  );
}

export default function Tokens() {
  return (
    <People title="Tokens">
      <div className="card stack">
        <p className="muted">
          Every token that has not been revoked. A user's page makes a new one.
        </p>
        <TokenTable />
      </div>
    </People>
  );
}
