import { createHash, randomBytes } from "node:crypto";
import { ANONYMOUS } from "../engine/visibility.js";
import type { App, Caller, Context } from "./context.js";
import { RequestError } from "./errors.js";
import { present } from "./loaders.js";

const NO_TOKEN = "";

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
  return { ...app, caller: await callerOf(app, hashOfSecret(secret)) };
}

export async function callerOf({ load }: App, tokenHash: string): Promise<Caller> {
  const { account, position } = await present(load.signIn(tokenHash));
  if (account) {
    const manages = account.roles
      .filter(({ role }) => role === "manager")
      .map(({ programId }) => programId);
    return { ...account, operator: account.scopes.includes("operate"), manages, position };
  }
  if (tokenHash === NO_TOKEN) return { ...ANONYMOUS, scopes: [], roles: [], tokenHash, position };
  throw new RequestError(
    "UNAUTHENTICATED",
    "The token is unknown or revoked, or its user is disabled.",
  );
}
