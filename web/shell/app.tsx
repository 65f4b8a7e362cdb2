import { useQuery as useCached } from "@tanstack/react-query";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { SESSION } from "../api/cache";
import { useLive, useQuery } from "../api/hooks";
import { connected } from "../api/transport";
import { Boundary } from "../components/boundary";
import { Page } from "../components/page";
import { Empty, ErrorState, Loaded } from "../components/states";
import { Toasts } from "../components/toast";
import { AnyProcessDocument, HoldLapsedDocument } from "../generated/graphql";
import { ROUTES } from "../routes";
import { Header } from "./header";
import { readSession } from "./read-session";
import { SignIn } from "./sign-in";
import { useViewer, ViewerContext } from "./viewer";

export function App() {
  const [path] = useLocation();
  const session = useCached({ queryKey: [SESSION], queryFn: readSession });
  // Also keeps a socket open on every page, which is how a lost connection is noticed.
  useLive(HoldLapsedDocument, { after: session.data?.cursor });
  return (
    <Loaded query={session}>
      {({ viewer, guestAt = path, refusal }) =>
        viewer && guestAt === path ? (
          <ViewerContext value={viewer}>
            <Shell />
          </ViewerContext>
        ) : (
          <SignIn refusal={refusal} />
        )
      }
    </Loaded>
  );
}

function Shell() {
  const [path] = useLocation();
  const online = connected.useValue();
  return (
    <>
      <a className="skip" href="#main">
        Skip to content
      </a>
      <Header />
      <div className="banner" aria-live="assertive">
        {!online && <p>The connection is lost. This page will catch up when it is back.</p>}
      </div>
      <main id="main">
        <Boundary
          key={path}
          fallback={(error) => <ErrorState error={error} retry={() => location.reload()} />}
        >
          <Switch>
            <Route path="/" component={Home} />
            {Object.entries(ROUTES).map(([pattern, Component]) => (
              <Route key={pattern} path={pattern}>
                <Component />
              </Route>
            ))}
            <Route component={NotFound} />
          </Switch>
        </Boundary>
      </main>
      <Toasts />
    </>
  );
}

function Home() {
  const { operator, programs } = useViewer();
  const processes = useQuery(AnyProcessDocument, {}, { enabled: operator });
  if (operator) {
    return (
      <Loaded query={processes}>
        {({ reviewProcesses }) => (
          <Redirect replace to={reviewProcesses.nodes.length > 0 ? "/processes" : "/start"} />
        )}
      </Loaded>
    );
  }
  const annotates = programs.some(({ myRoles }) => myRoles.includes("ANNOTATOR"));
  return <Redirect replace to={programs.length > 0 && !annotates ? "/programs" : "/reviews"} />;
}

const NotFound = () => (
  <Page title="Not found">
    <Empty title="There is no page at this address">
      <Link href="/">Go to the console's first page</Link>
    </Empty>
  </Page>
);
