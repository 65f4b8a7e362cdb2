/** Makes a request safe to send twice. */
import { isUniqueViolation } from "../db/errors.js";
import type { IdempotencyKey } from "../db/generated/prisma/client.js";
import { contentHash } from "../engine/hash.js";
import { refuse } from "../engine/refusal.js";
import type { SignedInContext } from "./context.js";

interface Once<Result> {
  /** Must store the rows that `keyFor` returns in the transaction that makes the result. */
  create: (keyFor: (resultId: string) => IdempotencyKey[]) => Promise<Result>;
  find: (resultId: string) => Promise<Result>;
}

/** With the same key and input, returns the first result. */
export async function idempotently<Result>(
  { caller, store }: SignedInContext,
  operation: string,
  input: { idempotencyKey?: string | null },
  { create, find }: Once<Result>,
): Promise<Result> {
  const key = input.idempotencyKey;
  if (!key) return create(() => []);
  const userId = caller.id;
  const given = Object.entries(input).filter(([, value]) => value != null);
  const inputHash = contentHash([operation, Object.fromEntries(given)]);

  async function earlier(): Promise<string | undefined> {
    const used = await store.prisma.idempotencyKey.findFirst({ where: { userId, key: key ?? "" } });
    if (!used || used.inputHash === inputHash) return used?.resultId;
    refuse(
      "DUPLICATE",
      "You have used this idempotency key with another input.",
      "/idempotencyKey",
    );
  }

  const first = await earlier();
  if (first) return find(first);
  try {
    return await create((resultId) => [{ userId, key, inputHash, resultId }]);
  } catch (error) {
    // A twin of this request may have got there in the meantime.
    const twin = await earlier();
    if (twin) return find(twin);
    throw error;
  }
}

/** Turns a broken unique constraint into a refusal. */
export async function refusingDuplicate<Result>(
  write: Promise<Result>,
  message: string,
): Promise<Result> {
  try {
    return await write;
  } catch (error) {
    if (isUniqueViolation(error)) refuse("DUPLICATE", message);
    throw error;
  }
}

/** Creates a row. If its name is taken by one that `findSame` finds, that one is the answer. */
export async function createOrFind<Row>(
  create: Promise<Row>,
  findSame: () => Promise<Row | null>,
  taken: string,
): Promise<Row> {
  try {
    return await create;
  } catch (error) {
    if (!isUniqueViolation(error)) throw error;
    return (await findSame()) ?? refuse("DUPLICATE", taken);
  }
}
