import type { IncomingMessage, ServerResponse } from "node:http";
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";
import type { Clock } from "../../src/db/clock.js";
import { serveOnLoopback } from "./loopback.js";

export const AUDIENCE = "https://empanel.example";

/** An OpenID Connect issuer on loopback, with discovery and one key. */
export async function startIssuer(clock: Clock) {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = [{ ...(await exportJWK(publicKey)), kid: "first" }];
  const server = await serveOnLoopback((request, response) => {
    const { url } = request;
    issuer.requests.push(url!);
    if (issuer.failing.includes(url!)) return void response.writeHead(503).end();
    response
      .setHeader("content-type", "application/json")
      .setHeader("access-control-allow-origin", "*");
    const route = issuer.routes[url!.split("?")[0]!];
    if (route) return void route(request, response);
    response.end(JSON.stringify(url === "/keys" ? { keys } : issuer.discovery));
  });
  const { url, close } = server;

  const issuer = {
    url,
    env: { EMPANEL_OIDC_ISSUER: url, EMPANEL_OIDC_AUDIENCE: AUDIENCE },
    discovery: { issuer: url, jwks_uri: `${url}/keys` },
    /** The paths that were asked for, and those that answer 503. */
    requests: [] as string[],
    failing: [] as string[],
    /** More endpoints, by path. */
    routes: {} as Record<
      string,
      (request: IncomingMessage, response: ServerResponse) => Promise<void>
    >,
    /** A JWT that is good for an hour, unless the claims say otherwise. */
    sign: (claims: JWTPayload, key: CryptoKey | Uint8Array = privateKey, header = {}) =>
      new SignJWT({
        iss: url,
        aud: AUDIENCE,
        exp: clock.now() / 1000 + 3600,
        email_verified: true,
        ...claims,
      })
        .setProtectedHeader({ alg: "ES256", kid: "first", ...header })
        .sign(key),
    close,
  };
  return issuer;
}
