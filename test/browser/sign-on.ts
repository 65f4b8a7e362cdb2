import { createHash, randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import type { Clock } from "../../src/db/clock.js";
import { AUDIENCE, startIssuer } from "../support/issuer.js";

const CLIENT = "console";

/** An issuer at which one person is already signed in. Its first token is about to expire. */
export async function startSignOn(clock: Clock) {
  const issuer = await startIssuer(clock);
  const signedIn = { email: "" };
  const grants: string[] = [];
  /** Codes with their PKCE challenges, and refresh tokens with none. Each is good once. */
  const issued = new Map<string, string | null>();

  function issue(challenge: string | null) {
    const secret = randomUUID();
    issued.set(secret, challenge);
    return secret;
  }

  Object.assign(issuer.discovery, {
    authorization_endpoint: `${issuer.url}/authorize`,
    token_endpoint: `${issuer.url}/token`,
  });

  issuer.routes["/authorize"] = async (request, response) => {
    const asked = new URL(request.url!, issuer.url).searchParams;
    const valid =
      asked.get("client_id") === CLIENT &&
      asked.get("audience") === AUDIENCE &&
      asked.get("code_challenge_method") === "S256";
    const answer = new URLSearchParams(
      valid ? { code: issue(asked.get("code_challenge")) } : { error: "invalid_request" },
    );
    answer.set("state", asked.get("state")!);
    response.writeHead(302, { location: `${asked.get("redirect_uri")}?${answer}` }).end();
  };

  issuer.routes["/token"] = async (request, response) => {
    const sent = new URLSearchParams(await text(request));
    const secret = sent.get("code") ?? sent.get("refresh_token")!;
    const verifier = sent.get("code_verifier");
    const proof = verifier && createHash("sha256").update(verifier).digest("base64url");
    if (issued.get(secret) !== proof)
      return void response.writeHead(400).end('{"error":"invalid_grant"}');
    issued.delete(secret);
    grants.push(sent.get("grant_type")!);
    response.end(
      JSON.stringify({
        token_type: "Bearer",
        access_token: await issuer.sign(signedIn),
        id_token: await issuer.sign({ sub: signedIn.email, aud: CLIENT }),
        refresh_token: issue(null),
        expires_in: verifier ? 30 : 3600,
      }),
    );
  };

  return { ...issuer, env: { ...issuer.env, EMPANEL_OIDC_CLIENT_ID: CLIENT }, signedIn, grants };
}
