/** Backing up and restoring open the database itself, with the server's settings. */
import { encode } from "../db/backup/file.js";
import { checkBackup, restore } from "../db/backup/restore.js";
import { snapshot } from "../db/backup/snapshot.js";
import { openHome } from "../db/home.js";
import { requireTables } from "../db/migrate.js";
import type { DatabaseHome } from "../db/pool.js";
import { DatabaseStartError } from "../db/start-error.js";
import { type Settings, StartError } from "./settings.js";

export { BackupError } from "../db/backup/file.js";
export { reasonOf } from "../db/start-error.js";

export function backUp<Result>(
  settings: Settings,
  write: (bytes: ReturnType<typeof encode>) => Promise<Result>,
): Promise<Result> {
  return onDatabase(settings, true, async ({ pool }) => {
    await requireTables(pool);
    return write(encode(snapshot(pool, new Date())));
  });
}

export async function restoreFrom(settings: Settings, file: string) {
  const header = await checkBackup(file);
  const restored = await onDatabase(settings, false, ({ pool }) => restore(pool, file, header));
  return { ...restored, createdAt: header.createdAt };
}

async function onDatabase<Result>(
  { databaseUrl: url, dataDir }: Settings,
  mustExist: boolean,
  work: (home: DatabaseHome) => Promise<Result>,
): Promise<Result> {
  try {
    // A lost connection also fails the work, which reports it.
    const home = await openHome({ url, dataDir, onError: () => {} }, mustExist);
    return await work(home).finally(home.close);
  } catch (error) {
    throw error instanceof DatabaseStartError ? new StartError(error.message) : error;
  }
}
