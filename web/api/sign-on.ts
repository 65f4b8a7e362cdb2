/** Single sign-on: the authorization code flow with PKCE. Its tokens stay in this tab. */
import { type User, UserManager } from "oidc-client-ts";
import type { SignInOptions } from "../generated/graphql";

export type Issuer = SignInOptions & { clientId: string };

const RENEW_WITHIN_SECONDS = 60;

// An ID token's audience is the client, so that is the one to send when the server expects it.
const sendsIdToken = ({ audience, clientId }: Issuer) => audience === clientId;

const managerOf = (issuer: Issuer) =>
  new UserManager({
    authority: issuer.issuer,
    client_id: issuer.clientId,
    redirect_uri: location.origin + "/signed-in",
    scope: "openid email",
    extraQueryParams: sendsIdToken(issuer) ? {} : { audience: issuer.audience },
    // It would fall back on a hidden frame, which the content security policy forbids.
    automaticSilentRenew: false,
  });

export const begin = (issuer: Issuer): Promise<void> =>
  managerOf(issuer).signinRedirect({ state: location.pathname + location.search });

/** Takes the code out of the address, and goes back to the page that was asked for. */
export async function finish(issuer: Issuer): Promise<void> {
  const { href } = location;
  history.replaceState(null, "", "/");
  const { state } = await managerOf(issuer).signinRedirectCallback(href);
  history.replaceState(null, "", String(state));
}

let renewing: Promise<User | null> | undefined;

export async function currentToken(issuer: Issuer): Promise<string | undefined> {
  const manager = managerOf(issuer);
  let user = await manager.getUser();
  if (user?.refresh_token && (user.expires_in ?? Infinity) < RENEW_WITHIN_SECONDS) {
    // One at a time, since a refresh token may be good only once. If it fails, the server judges the old token.
    renewing ??= manager
      .signinSilent()
      .catch(() => null)
      .finally(() => (renewing = undefined));
    user = (await renewing) ?? user;
  }
  return sendsIdToken(issuer) ? user?.id_token : user?.access_token;
}
