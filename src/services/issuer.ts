/** The OpenID Connect issuer whose JWTs sign users in. Nothing is fetched until one arrives. */
import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyGetKey } from "jose";
import type { Logger } from "pino";
import { z } from "zod";
import type { Clock } from "../db/clock.js";
import { RequestError } from "./errors.js";

export interface SignInOptions {
  issuer: string;
  audience: string;
  clientId: string | undefined;
}

/** What a JWT proves, and until when. */
export interface Identity {
  email: string;
  expiresAt: number;
}

// With a shared secret or `none`, whoever can check a token can also make one.
const ALGORITHMS = ["RS", "PS", "ES"]
  .flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`))
  .concat("EdDSA", "Ed25519");
const TIMEOUT_MS = 5000;
const SKEW_SECONDS = 60;

/** Keys that came over plain HTTP could be anyone's. */
export const issuerUrl = z.string().refine((text) => {
  const url = URL.parse(text);
  const loopback = ["localhost", "127.0.0.1", "[::1]"].includes(url?.hostname ?? "");
  return url?.protocol === "https:" || (url?.protocol === "http:" && loopback);
}, "must be an HTTPS URL, or HTTP on this machine");

const discovery = z.object({ issuer: z.string(), jwks_uri: issuerUrl });

const verifiedEmail = z.object({
  email: z.string().regex(/^\P{C}{3,320}$/u),
  email_verified: z.literal(true),
  exp: z.number(),
});

const refused = (reason: string) => new RequestError("UNAUTHENTICATED", `The JWT ${reason}.`);

export const expiredJwt = (): RequestError => refused("has expired. Sign in again");

export class Issuer {
  private keys?: Promise<JWTVerifyGetKey>;

  constructor(
    readonly options: SignInOptions,
    private readonly clock: Clock,
    private readonly log: Logger,
  ) {}

  async identify(jwt: string): Promise<Identity> {
    const { payload } = await jwtVerify(jwt, this.findKey, {
      issuer: this.options.issuer,
      audience: this.options.audience,
      algorithms: ALGORITHMS,
      requiredClaims: ["exp"],
      currentDate: new Date(this.clock.now()),
      // For `nbf`, if the issuer's clock is ahead. Signing in holds `exp` to the millisecond.
      clockTolerance: SKEW_SECONDS,
    }).catch((error: unknown) => {
      throw error instanceof errors.JOSEError ? refusalOf(error) : error;
    });
    const claims = verifiedEmail.safeParse(payload).data;
    if (!claims) throw refused("needs the claims email, and email_verified: true");
    return {
      // Only ASCII is folded: `toLowerCase` would also turn the Kelvin sign into another user's k.
      email: claims.email.replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase()),
      expiresAt: claims.exp * 1000,
    };
  }

  private readonly findKey: JWTVerifyGetKey = async (header, token) => {
    try {
      // Keys that are cached outlast an outage. A discovery that failed is tried again.
      this.keys ??= this.discover().catch((error: unknown) => {
        this.keys = undefined;
        throw error;
      });
      return await (
        await this.keys
      )(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey) throw error;
      if (error instanceof errors.JWKSMultipleMatchingKeys) throw error;
      const reason = error instanceof Error ? error.message : undefined;
      this.log.error({ err: error, reason }, "issuer unavailable");
      throw new RequestError("UNAVAILABLE", "The sign-on issuer is unavailable. Retry shortly.");
    }
  };

  private async discover(): Promise<JWTVerifyGetKey> {
    const { issuer } = this.options;
    const response = await fetch(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`, {
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(`Discovery answered HTTP ${response.status}.`);
    const found = discovery.parse(await response.json());
    if (found.issuer !== issuer) throw new Error(`Discovery names the issuer ${found.issuer}.`);
    return createRemoteJWKSet(new URL(found.jwks_uri), { timeoutDuration: TIMEOUT_MS });
  }
}

function refusalOf(error: errors.JOSEError): RequestError {
  if (error instanceof errors.JWTExpired) return expiredJwt();
  if (error instanceof errors.JWTClaimValidationFailed)
    return refused(`has a missing or wrong ${error.claim} claim`);
  return refused("is not signed with one of the issuer's keys");
}
