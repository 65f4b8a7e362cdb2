/**
 * The browser remembers its first token. Another one signs in only the tab that it was opened in,
 * so an operator who tries a reviewer's link does not lose a token that was shown once.
 */
import type { Issuer } from "./sign-on";

const TOKEN = "empanel.token";
const ISSUER = "empanel.issuer";

const signOn = () => import("./sign-on");
const storedIssuer = (): Issuer | null => JSON.parse(sessionStorage.getItem(ISSUER) ?? "null");
const storedToken = () => sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);

export async function currentToken(): Promise<string | undefined> {
  const issuer = storedIssuer();
  return issuer ? (await signOn()).currentToken(issuer) : (storedToken() ?? undefined);
}

export function offerToken(token: string): void {
  sessionStorage.clear();
  sessionStorage.setItem(TOKEN, token);
}

/** For when the server has accepted it. */
export function rememberToken(): void {
  const token = storedToken();
  if (!token || storedIssuer()) return;
  sessionStorage.setItem(TOKEN, token);
  if (!localStorage.getItem(TOKEN)) localStorage.setItem(TOKEN, token);
}

export function forgetToken(): void {
  if (!storedIssuer() && localStorage.getItem(TOKEN) === storedToken())
    localStorage.removeItem(TOKEN);
  sessionStorage.clear();
}

/** Signing out in one tab signs out every tab that has the same token. */
export function followSignOut({ key, oldValue, newValue }: StorageEvent): void {
  if (key !== TOKEN || newValue !== null || oldValue !== sessionStorage.getItem(TOKEN)) return;
  sessionStorage.clear();
  location.reload();
}

export function takeTokenFromAddress(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  history.replaceState(null, "", location.pathname + location.search);
  offerToken(token);
  return true;
}

export async function beginSignOn(issuer: Issuer): Promise<void> {
  sessionStorage.setItem(ISSUER, JSON.stringify(issuer));
  await (await signOn()).begin(issuer);
}

/** Does nothing unless the issuer has just sent the browser back. */
export async function finishSignOn(): Promise<void> {
  if (location.pathname !== "/signed-in") return;
  const issuer = storedIssuer();
  if (issuer) await (await signOn()).finish(issuer);
  else history.replaceState(null, "", "/");
}

export const signInLink = (token: string, path = "/"): string =>
  `${location.origin}${path}#token=${encodeURIComponent(token)}`;
