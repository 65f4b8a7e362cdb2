/** What a new database needs before anyone can use it. Safe to run from several instances at once. */
import { readFile } from "node:fs/promises";
import type { Clock } from "../db/clock.js";
import { type PrismaClient, Scope } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import type { Transaction } from "../db/store.js";
import type { Json } from "../engine/json.js";
import { type App, currentTime } from "./context.js";
import { storeProtocol } from "./protocols.js";
import { hashOfSecret, newSecret } from "./sign-in.js";
import { tokenRow } from "./tokens.js";

const DEFAULT_PROTOCOL = new URL(
  "../../schemas/examples/review-protocol.campaign-reviewer.json",
  import.meta.url,
);
const FROM_SETTING = "EMPANEL_OPERATOR_TOKEN";
const ALL_SCOPES = Object.values(Scope);

/** Returns the operator token if one had to be made. It cannot be read again. */
export function prepareDatabase(app: App, configuredToken?: string): Promise<string | undefined> {
  return app.store.transaction(async (tx) => {
    await tx.prisma.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('empanel first start'))`;
    const existing = await tx.prisma.user.findFirst({ where: { firstParty: true } });
    const userId = existing?.id ?? (await createFirstParty(app, tx));
    if (configuredToken) await adoptToken(app, tx, userId, configuredToken);
    if (existing || configuredToken) return undefined;

    const secret = newSecret();
    await tx.prisma.token.create({
      data: { ...tokenRow(app, secret, ALL_SCOPES, "first start"), userId },
    });
    return secret;
  });
}

/** Another token for the first-party account, if there is one. No request can reach this. */
export async function addRecoveryToken(
  prisma: PrismaClient,
  clock: Clock,
): Promise<string | undefined> {
  const user = await prisma.user.findFirst({ where: { firstParty: true }, select: { id: true } });
  if (!user) return undefined;
  const secret = newSecret();
  const token = { ...tokenRow({ clock }, secret, ALL_SCOPES, "recovered"), userId: user.id };
  await prisma.$transaction([
    prisma.token.create({ data: token }),
    prisma.operatorAction.create({
      data: {
        id: newId("act"),
        userId: user.id,
        action: "recoverOperatorToken",
        ids: [],
        createdAt: token.createdAt,
        ending: { create: { result: "done", ids: [token.id] } },
      },
    }),
  ]);
  return secret;
}

async function createFirstParty(app: App, tx: Transaction): Promise<string> {
  const id = newId("usr");
  await tx.prisma.user.create({
    data: { id, handle: "operator", firstParty: true, createdAt: currentTime(app) },
  });
  const document: Json = JSON.parse(await readFile(DEFAULT_PROTOCOL, "utf8"));
  await storeProtocol(app, tx, {
    slug: "campaign-reviewer",
    title: "One campaign reviewer",
    document,
  });
  return id;
}

/** A new value of the setting ends the old one, so that changing it rotates the token. */
async function adoptToken(
  app: App,
  { prisma, emit }: Transaction,
  userId: string,
  secret: string,
): Promise<void> {
  const hash = hashOfSecret(secret);
  const known = await prisma.token.findUnique({ where: { hash } });
  if (known?.revokedAt) app.log.warn(`${FROM_SETTING} names a revoked token. Give it a new value.`);
  if (known) return;
  const { count } = await prisma.token.deleteMany({
    where: { userId, label: FROM_SETTING, revokedAt: null },
  });
  if (count > 0) emit({ type: "access", userId });
  await prisma.token.create({
    data: { ...tokenRow(app, secret, ALL_SCOPES, FROM_SETTING), userId },
  });
}
