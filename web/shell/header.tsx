import { Link, useLocation } from "wouter";
import { forgetToken } from "../api/session";
import { Button } from "../components/button";
import { Choice } from "../components/fields";
import icon from "./icon.svg";
import { applyTheme, theme } from "./theme";
import { useViewer } from "./viewer";

export function Header() {
  const { handle, operator, firstParty, programs } = useViewer();
  const [path] = useLocation();
  const sections = [
    { href: "/reviews", name: "Reviews", shown: handle !== "" && !firstParty },
    { href: "/processes", name: "Processes", shown: operator },
    { href: "/programs", name: "Programs", shown: operator || programs.length > 0 },
    { href: "/protocols", name: "Protocols", shown: operator },
    { href: "/people", name: "People", shown: operator },
    { href: "/start", name: "Start a review", shown: operator },
  ];
  return (
    <header className="top">
      <Link href="/" className="brand">
        <img src={icon} alt="" width={24} height={24} /> Empanel
      </Link>
      <nav aria-label="Main">
        {sections
          .filter(({ shown }) => shown)
          .map(({ href, name }) => (
            <Link key={href} href={href} aria-current={`${path}/`.startsWith(`${href}/`) && "page"}>
              {name}
            </Link>
          ))}
      </nav>
      {handle ? (
        <Account />
      ) : (
        <Link href="/" className="account">
          Sign in
        </Link>
      )}
    </header>
  );
}

function Account() {
  const { handle, operator } = useViewer();
  return (
    <>
      <button type="button" className="account" popoverTarget="account">
        <span className="visually-hidden">Signed in as </span>
        {handle}
      </button>
      <div id="account" popover="auto">
        <div className="stack">
          <p>
            Signed in as <strong>{handle}</strong>
            {operator && ", an operator"}
          </p>
          <Choice
            label="Theme"
            options={["system", "light", "dark"]}
            value={theme.useValue()}
            onChange={applyTheme}
          />
          <Button onClick={signOut}>Sign out</Button>
        </div>
      </div>
    </>
  );
}

function signOut() {
  forgetToken();
  location.assign("/");
}
