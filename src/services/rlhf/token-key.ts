/** The key behind ticket and customer tokens. Every opt-out depends on it staying the same. */
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import type { Store } from "../../db/store.js";
import { canonicalJson } from "../../engine/hash.js";

export class TokenKey {
  private readonly hashing: Buffer;
  private readonly sealing: Buffer;

  constructor(secret: string) {
    const derive = (purpose: string) => Buffer.from(hkdfSync("sha256", secret, "", purpose, 32));
    this.hashing = derive("hashing");
    this.sealing = derive("sealing");
  }

  get fingerprint(): string {
    return this.hash("fingerprint");
  }

  /** The program is part of it, so that two clients' records cannot be matched up. */
  token(kind: "ticket" | "customer", programId: string, id: string | number): string {
    return `${kind}_tok_${this.hash(kind, programId, normalized(id))}`;
  }

  /** A client knows a ticket only by the token in their copy, so an id may be one already. */
  ticketTokens(programId: string, id: string | number): string[] {
    const token = this.token("ticket", programId, id);
    return /^ticket_tok_[\da-f]{32}$/.test(normalized(id)) ? [token, normalized(id)] : [token];
  }

  /** Keyed, since a plain hash would let anyone with the database confirm a guess at the raw text. */
  hashOfDraft(draft: object): string {
    return this.hash("draft", canonicalJson(draft));
  }

  seal(text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv("aes-256-gcm", this.sealing, nonce);
    const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), sealed]).toString("base64");
  }

  unseal(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv("aes-256-gcm", this.sealing, bytes.subarray(0, 12));
    decipher.setAuthTag(bytes.subarray(12, 28));
    return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
  }

  private hash(...parts: string[]): string {
    return createHmac("sha256", this.hashing).update(parts.join("\n")).digest("hex").slice(0, 32);
  }
}

/** Helpdesks show an id as #48211, and export it as 48211. */
export const normalized = (id: string | number): string =>
  String(id)
    .trim()
    .toLowerCase()
    .replace(/^# ?(?=\w)/, "");

/** The first start fixes the key. Returns null if the setting now gives another, or is gone. */
export async function openTokenKey(
  { prisma }: Store,
  configured: string | undefined,
): Promise<TokenKey | null> {
  const fresh = configured ?? randomBytes(32).toString("base64url");
  const data = {
    id: 1,
    fingerprint: new TokenKey(fresh).fingerprint,
    secret: configured ? null : fresh,
  };
  await prisma.tokenKey.createMany({ data, skipDuplicates: true });

  const stored = await prisma.tokenKey.findFirstOrThrow();
  const key = new TokenKey(configured ?? stored.secret ?? "");
  return key.fingerprint === stored.fingerprint ? key : null;
}
