/** Who a token belongs to. It is read afresh for each request, so a change counts at once. */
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
  tokenHash: string;
  scopes: Scope[];
  pools: string[];
  roles: { programId: string; role: MemberRole }[];
}

const FIND = statement<{ head: string; accounts: Account[] }>(
  "find_accounts",
  `SELECT head::text, (
     SELECT coalesce(json_agg(account), '[]') FROM (
       SELECT u.id, t.hash AS "tokenHash", t.scopes, ${POOLS_OF_USER} AS pools, ARRAY(
         SELECT json_build_object('programId', "programId", 'role', role)
         FROM "ProgramMember" WHERE "userId" = u.id
       ) AS roles
       FROM "Token" t JOIN "User" u ON u.id = t."userId"
       WHERE t.hash = ANY($1::text[]) AND t."revokedAt" IS NULL AND u."disabledAt" IS NULL
     ) AS account
   ) AS accounts
   FROM "EventCounter"`,
);

export interface SignIn {
  account: Account | undefined;
  /** The event log's position when the account was read. */
  position: number;
}

export async function findAccounts(
  query: Query,
  tokenHashes: string[],
): Promise<Map<string, SignIn>> {
  const { head, accounts } = await one(query(FIND, tokenHashes));
  const found = new Map(accounts.map((account) => [account.tokenHash, account]));
  return new Map(
    tokenHashes.map((hash) => [hash, { account: found.get(hash), position: Number(head) }]),
  );
}
