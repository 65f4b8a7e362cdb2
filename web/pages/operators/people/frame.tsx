import type { ComponentProps } from "react";
import { Link, useLocation } from "wouter";
import { Badge } from "../../../components/badge";
import { TextField } from "../../../components/fields";
import { Page } from "../../../components/page";
import { useSettled } from "../../../components/settled";
import { Empty } from "../../../components/states";
import type { PersonFragment } from "../../../generated/graphql";
import "../operators.css";
import { useParameter } from "../state";

const TABS = {
  Users: "users",
  Campaigns: "campaigns",
  Organizations: "organizations",
  Programs: "programs",
  Tokens: "tokens",
};

/** A page under /people. */
export function People(page: ComponentProps<typeof Page>) {
  const [path] = useLocation();
  const current = path.split("/")[2] || "users";
  return (
    <div className="page">
      <nav className="tabs people" aria-label="People">
        {Object.entries(TABS).map(([name, tab]) => (
          <Link
            key={tab}
            href={tab === "users" ? "/people" : `/people/${tab}`}
            aria-current={tab === current && "page"}
          >
            {name}
          </Link>
        ))}
      </nav>
      <Page {...page} />
    </div>
  );
}

export const Missing = ({ what }: { what: string }) => (
  <People title="Not found">
    <Empty title={`There is no such ${what}`} />
  </People>
);

/** Gives what to search for, and the box that sets it. */
export function useSearchBox(label: string) {
  const [text, setText] = useParameter("search");
  const box = (
    <div className="filters">
      <TextField label={label} type="search" maxLength={100} value={text} onChange={setText} />
    </div>
  );
  return [useSettled(text.trim()), box] as const;
}

export const SLUG_HINT = "Letters, digits, dots and dashes. It cannot be changed.";

export const Standing = ({ user }: { user: PersonFragment }) =>
  user.disabled ? (
    <Badge tone="warn">Disabled</Badge>
  ) : (
    user.firstParty && <Badge>First operator</Badge>
  );

export const UserLink = ({ user }: { user: PersonFragment }) => (
  <div className="row">
    <Link href={`/people/users/${user.id}`}>{user.handle}</Link>
    <Standing user={user} />
  </div>
);
