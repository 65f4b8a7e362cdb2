import { createHash, randomBytes } from "node:crypto";
import { ANONYMOUS } from "../engine/visibility.js";
import type { App, Caller, Context, Credential } from "./context.js";
import { RequestError } from "./errors.js";
import { expiredJwt } from "./issuer.js";
import { present } from "./loaders.js";
import { countFailedSignIn } from "./quotas.js";

const NO_TOKEN: Credential = { tokenHash: "" };
const JWT = /^ey[\w-]+\.[\w-]+\.[\w-]*$/;
// A timer cannot be set for more than 24 days.
const LONGEST_TIMER_MS = 24 * 60 * 60 * 1000;

export const newSecret = (): string => `emp_${randomBytes(32).toString("base64url")}`;

// A secret is 256 random bits, so a fast hash is enough.
export const hashOfSecret = (secret: string): string =>
  createHash("sha256").update(secret).digest("hex");

/** The context of one request. With no `Authorization` it is anonymous; with a bad one, refused. */
export async function signIn(app: App, authorization: string | null | undefined): Promise<Context> {
  if (!authorization) return { ...app, caller: await callerOf(app, NO_TOKEN) };
  const secret = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
  if (!secret) {
    throw new RequestError("UNAUTHENTICATED", "Authorization must be of the form: Bearer TOKEN.");
  }
  const credential =
    app.issuer && JWT.test(secret)
      ? await app.issuer.identify(secret)
      : { tokenHash: hashOfSecret(secret) };
  return { ...app, caller: await callerOf(app, credential) };
}

/** The same, for a request from the network, whose failure counts against its address. */
export const signInFrom = (
  app: App,
  authorization: string | undefined,
  address: string | undefined,
): Promise<Context> =>
  signIn(app, authorization).catch((error: unknown) => {
    if (error instanceof RequestError && error.code === "UNAUTHENTICATED")
      countFailedSignIn(app, address ?? "");
    throw error;
  });

/** The same user with their present rights, or a refusal if they have none. */
export async function signInAgain(app: App, { id, credential }: Caller): Promise<Caller> {
  const caller = await callerOf(app, credential);
  // Their email may since have been given to someone else.
  if (caller.id !== id) throw noUser(credential);
  return caller;
}

/** Calls back when a caller's rights may have changed, or their JWT expires. Returns its undoing. */
export function watchCaller(
  { feed, clock }: App,
  caller: Caller,
  callback: () => void,
): () => void {
  let cancel: (() => void) | undefined;
  function awaitExpiry(expiresAt: number): void {
    cancel = clock.at(Math.min(expiresAt, clock.now() + LONGEST_TIMER_MS), () =>
      clock.now() < expiresAt ? awaitExpiry(expiresAt) : callback(),
    );
  }
  if ("expiresAt" in caller.credential) awaitExpiry(caller.credential.expiresAt);
  const unwatch = feed.watchUser(caller, callback);
  return () => {
    cancel?.();
    unwatch();
  };
}

/** Counts an open connection, and calls back if its caller loses access. Returns its undoing. */
export function holdConnection(
  app: App,
  caller: Caller,
  onLoss: (error: unknown) => void,
): () => void {
  const release = app.quotas.connections.take(caller);
  const unwatch = watchCaller(app, caller, () => void signInAgain(app, caller).catch(onLoss));
  return () => {
    release();
    unwatch();
  };
}

async function callerOf({ load, clock }: App, credential: Credential): Promise<Caller> {
  if ("expiresAt" in credential && credential.expiresAt <= clock.now()) throw expiredJwt();
  const { account, position } = await present(
    "email" in credential
      ? load.signInByEmail(credential.email)
      : load.signIn(credential.tokenHash),
  );
  if (account) {
    const programsAs = (held: string) =>
      account.roles.filter(({ role }) => role === held).map(({ programId }) => programId);
    const programs = { manages: programsAs("manager"), writesFor: programsAs("author") };
    const operator = account.scopes.includes("operate");
    return { ...account, ...programs, operator, credential, position };
  }
  if (credential === NO_TOKEN)
    return { ...ANONYMOUS, tokenId: null, scopes: [], roles: [], credential, position };
  throw noUser(credential);
}

const noUser = (credential: Credential) =>
  new RequestError(
    "UNAUTHENTICATED",
    "email" in credential
      ? "No enabled user has the JWT's email. Ask an operator for an account."
      : "The token is unknown or revoked, or its user is disabled.",
  );
