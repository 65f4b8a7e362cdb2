import { hash, randomBytes } from "node:crypto";
import type { Account } from "../db/accounts.js";
import type { Clock } from "../db/clock.js";
import { ANONYMOUS } from "../engine/visibility.js";
import type { App, Caller, Context, Credential } from "./context.js";
import { isSignInFailure, RequestError } from "./errors.js";
import { expiredJwt } from "./issuer.js";
import { present } from "./loaders.js";
import { countFailedSignIn } from "./quotas.js";

const NO_TOKEN: Credential = { tokenHash: "" };
// Shared, since every open subscription keeps its caller.
const NONE: string[] = [];
const JWT = /^ey[\w-]+\.[\w-]+\.[\w-]*$/;
// A timer cannot be set for more than 24 days.
const LONGEST_TIMER_MS = 24 * 60 * 60 * 1000;

export const newSecret = (): string => `emp_${randomBytes(32).toString("base64url")}`;

// A secret is 256 random bits, so a fast hash is enough.
export const hashOfSecret = (secret: string): string => hash("sha256", secret);

/** All that a connection must keep of its caller. */
type Signed = Pick<Caller, "id" | "credential" | "position">;

export interface SignInOptions {
  /** Of a request from the network, whose failure counts against its address. */
  from?: { remoteAddress?: string };
  /** Tries memory first. Only for a request that does nothing before it calls a use case. */
  recall?: boolean;
}

/** The context of one request. With no `Authorization` it is anonymous; with a bad one, refused. */
export async function signIn(
  app: App,
  authorization: string | null | undefined,
  { from, recall }: SignInOptions = {},
): Promise<Context> {
  try {
    const credential = authorization ? await credentialOf(app, authorization) : NO_TOKEN;
    return await signInWith(app, credential, recall);
  } catch (error) {
    if (from && isSignInFailure(error)) countFailedSignIn(app, from.remoteAddress ?? "");
    throw error;
  }
}

/** The context of one of many requests on a connection, which has shown its credential. */
export async function signInWith(
  app: App,
  credential: Credential,
  recall = false,
): Promise<Context> {
  const recalled = recall ? recallCaller(app, credential) : undefined;
  return { ...app, caller: recalled ?? (await readCaller(app, credential)) };
}

function credentialOf({ issuer }: App, authorization: string): Credential | Promise<Credential> {
  const secret = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
  if (!secret) {
    throw new RequestError("UNAUTHENTICATED", "Authorization must be of the form: Bearer TOKEN.");
  }
  return issuer && JWT.test(secret) ? issuer.identify(secret) : { tokenHash: hashOfSecret(secret) };
}

/** The same user with their present rights, or a refusal if they have none. */
export async function signInAgain(app: App, { id, credential }: Signed): Promise<Caller> {
  const caller = await readCaller(app, credential);
  // Their email may since have been given to someone else.
  if (caller.id !== id) throw noUser(credential);
  return caller;
}

/** Calls back when a caller's rights may have changed, or their JWT expires. Returns its undoing. */
export function watchCaller(
  { feed, clock }: App,
  caller: Signed,
  callback: () => void,
): () => void {
  const { credential } = caller;
  const unwatch = feed.watchUser(caller, callback);
  if (!("expiresAt" in credential)) return unwatch;
  const cancel = atExpiry(clock, credential.expiresAt, callback);
  return () => {
    cancel();
    unwatch();
  };
}

function atExpiry(clock: Clock, expiresAt: number, callback: () => void): () => void {
  let cancel: () => void;
  function wait(): void {
    cancel = clock.at(Math.min(expiresAt, clock.now() + LONGEST_TIMER_MS), () =>
      clock.now() < expiresAt ? wait() : callback(),
    );
  }
  wait();
  return () => cancel();
}

/** Counts an open connection, and calls back if its caller loses access. Returns its undoing. */
export function holdConnection(
  app: App,
  { id, credential, position }: Signed,
  onLoss: (error: unknown) => void,
): () => void {
  const caller = { id, credential, position };
  const release = app.quotas.connections.take(caller);
  const unwatch = watchCaller(app, caller, () => void signInAgain(app, caller).catch(onLoss));
  return () => {
    release();
    unwatch();
  };
}

// An email has an "@", and a hash has none.
const keyOf = (credential: Credential): string =>
  "email" in credential ? credential.email : credential.tokenHash;

function checkExpiry({ clock }: App, credential: Credential): void {
  if ("expiresAt" in credential && credential.expiresAt <= clock.now()) throw expiredJwt();
}

function recallCaller(app: App, credential: Credential): Caller | undefined {
  checkExpiry(app, credential);
  const { memory } = app.store;
  const account = memory.account(keyOf(credential));
  const { position, rightsVersion } = memory;
  return account && { ...callerOf(account, credential, position), recalled: rightsVersion };
}

async function readCaller(app: App, credential: Credential): Promise<Caller> {
  checkExpiry(app, credential);
  const { load, store } = app;
  const key = keyOf(credential);
  const { account, position } = await present(
    "email" in credential ? load.signInByEmail(key) : load.signIn(key),
  );
  if (account) {
    store.memory.learnAccount(key, account, position);
    return callerOf(account, credential, position);
  }
  if (credential === NO_TOKEN)
    return { ...ANONYMOUS, tokenId: null, scopes: [], roles: [], credential, position };
  throw noUser(credential);
}

function callerOf(account: Account, credential: Credential, position: number): Caller {
  const { id, tokenId, scopes, pools, roles } = account;
  const programsAs = (held: string) =>
    roles.length === 0
      ? NONE
      : roles.filter(({ role }) => role === held).map(({ programId }) => programId);
  return {
    id,
    tokenId,
    scopes,
    pools,
    roles,
    manages: programsAs("manager"),
    writesFor: programsAs("author"),
    operator: scopes.includes("operate"),
    credential,
    position,
  };
}

const noUser = (credential: Credential) =>
  new RequestError(
    "UNAUTHENTICATED",
    "email" in credential
      ? "No enabled user has the JWT's email. Ask an operator for an account."
      : "The token is unknown or revoked, or its user is disabled.",
  );
