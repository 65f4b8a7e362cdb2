/**
 * The browser remembers its first token. Another one signs in only the tab that it was opened in,
 * so an operator who tries a reviewer's link does not lose a token that was shown once.
 */
const KEY = "empanel.token";

export const storedToken = (): string | undefined =>
  sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined;

export const offerToken = (token: string): void => sessionStorage.setItem(KEY, token);

/** For when the server has accepted it. */
export function rememberToken(): void {
  const token = storedToken();
  if (!token) return;
  offerToken(token);
  if (!localStorage.getItem(KEY)) localStorage.setItem(KEY, token);
}

export function forgetToken(): void {
  if (localStorage.getItem(KEY) === storedToken()) localStorage.removeItem(KEY);
  sessionStorage.removeItem(KEY);
}

export function takeTokenFromAddress(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  history.replaceState(null, "", location.pathname + location.search);
  offerToken(token);
  return true;
}

export const signInLink = (token: string, path = "/"): string =>
  `${location.origin}${path}#token=${encodeURIComponent(token)}`;
