import type { ReactNode } from "react";
import { Link, useLocation, useParams } from "wouter";
import { useLive, useQuery } from "../../api/hooks";
import { Badge } from "../../components/badge";
import { Page } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import * as api from "../../generated/graphql";
import { useViewer } from "../../shell/viewer";
import "./programs.css";

export type Program = api.ProgramTermsFragment;

export const LEADS: api.ProgramRole[] = ["READER", "MANAGER"];
export const WRITERS: api.ProgramRole[] = ["AUTHOR", "MANAGER"];
export const RECORD_READERS: api.ProgramRole[] = ["AUTHOR", "READER", "MANAGER"];

export const holds = ({ myRoles }: Program, ...roles: api.ProgramRole[]): boolean =>
  roles.some((role) => myRoles.includes(role));

export const pathOf = ({ slug }: Program, rest = ""): string => `/programs/${slug}${rest}`;

interface Props {
  /** Any one of them opens the page. */
  roles: api.ProgramRole[];
  children: (program: Program) => ReactNode;
}

/** Around each page of a program: its tabs, and the subscription that keeps the page current. */
export function Frame({ roles, children }: Props) {
  const { slug } = useParams<{ slug: string }>();
  const query = useQuery(api.ProgramFrameDocument, { program: slug });
  const program = query.data?.rlhfProgram;
  const after = program && holds(program, ...RECORD_READERS) ? query.data?.eventCursor : null;
  useLive(api.RecordChangedDocument, { program: slug, after });
  return (
    <Loaded query={query}>
      {() =>
        program ? (
          <div className="page">
            <Tabs program={program} />
            {holds(program, ...roles) ? (
              children(program)
            ) : (
              <Page title="Not for your role">
                <Empty title={`This page needs the ${roles.join(" or ").toLowerCase()} role`}>
                  A manager of the program can give you one.
                </Empty>
              </Page>
            )}
          </div>
        ) : (
          <Page title="Not found">
            <Empty title="There is no such program, or you are not a member of it" />
          </Page>
        )
      }
    </Loaded>
  );
}

function Tabs({ program }: { program: Program }) {
  const [path] = useLocation();
  const isAuthor = holds(program, "AUTHOR");
  const mine = { program: program.slug, author: useViewer().id };
  const due = useQuery(api.ReworkCountDocument, mine, { enabled: isAuthor }).data?.rlhfRecords;
  const tabs = [
    { to: "", name: "Overview", shown: holds(program, ...LEADS) },
    { to: "/records", name: "Records", shown: holds(program, ...RECORD_READERS) },
    { to: "/submit", name: "Submit", shown: holds(program, ...WRITERS) },
    { to: "/rework", name: "My rework", shown: isAuthor, count: due?.totalCount },
    { to: "/gold", name: "Gold labels", shown: holds(program, ...LEADS) },
    { to: "/settings", name: "Settings", shown: holds(program, "MANAGER") },
  ];
  const current = tabs.findLast(({ to }) => path.startsWith(pathOf(program, to)));
  return (
    <div className="program-bar">
      <strong>{program.slug}</strong>
      <nav className="tabs" aria-label="Program">
        {tabs
          .filter(({ shown }) => shown)
          .map((tab) => (
            <Link
              key={tab.to}
              href={pathOf(program, tab.to)}
              aria-current={tab === current && "page"}
            >
              {tab.name} {tab.count ? <Badge tone="warn">{tab.count}</Badge> : null}
            </Link>
          ))}
      </nav>
    </div>
  );
}
