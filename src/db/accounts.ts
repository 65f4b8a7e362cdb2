/** Who a token or an email belongs to. */
import { EVERYONE } from "../engine/eligibility.js";
import type { MemberRole, Scope } from "./generated/prisma/client.js";
import { one, type Query, statement } from "./sql.js";

/** The pools of the user row `u`. */
export const POOLS_OF_USER = `
  CASE WHEN u."firstParty" OR u."disabledAt" IS NOT NULL THEN '{}'::text[] ELSE
    ARRAY['${EVERYONE}', u.id]
    || ARRAY(SELECT "organizationId" FROM "Membership" WHERE "userId" = u.id)
    || ARRAY(SELECT "campaignId" FROM "CampaignReviewer" WHERE "userId" = u.id)
  END`;

export interface Account {
  id: string;
  /** Null with single sign-on. */
  tokenId: string | null;
  scopes: Scope[];
  pools: string[];
  roles: { programId: string; role: MemberRole }[];
}

/** `source` gives each `key` its `userId`, `tokenId` and `scopes`. */
const accountsOf = (name: string, source: string) =>
  statement<{ head: string; accounts: (Account & { key: string })[] }>(
    name,
    `SELECT head::text, (
       SELECT coalesce(json_agg(account), '[]') FROM (
         SELECT u.id, s.key, s."tokenId", s.scopes, ${POOLS_OF_USER} AS pools, ARRAY(
           SELECT json_build_object('programId', "programId", 'role', role)
           FROM "ProgramMember" WHERE "userId" = u.id
         ) AS roles
         FROM (${source}) s JOIN "User" u ON u.id = s."userId"
         WHERE s.key = ANY($1::text[]) AND u."disabledAt" IS NULL
       ) AS account
     ) AS accounts
     FROM "EventCounter"`,
  );

export const BY_TOKEN_HASH = accountsOf(
  "find_accounts",
  `SELECT hash AS key, "userId", id AS "tokenId", scopes FROM "Token" WHERE "revokedAt" IS NULL`,
);

/** For single sign-on, which never grants `operate`. */
export const BY_EMAIL = accountsOf(
  "find_accounts_by_email",
  `SELECT email AS key, id AS "userId", NULL AS "tokenId", ARRAY['read', 'contribute'] AS scopes FROM "User"`,
);

export interface SignIn {
  account: Account | undefined;
  /** The event log's position when the account was read. */
  position: number;
}

export async function findAccounts(
  query: Query,
  by: ReturnType<typeof accountsOf>,
  keys: string[],
): Promise<Map<string, SignIn>> {
  const { head, accounts } = await one(query(by, keys));
  const found = new Map(accounts.map(({ key, ...account }) => [key, account]));
  return new Map(keys.map((key) => [key, { account: found.get(key), position: Number(head) }]));
}
