/** These open the database itself, with the server's settings. */
import { BackupError, encode } from "../db/backup/file.js";
import { checkBackup, restore as load } from "../db/backup/restore.js";
import { snapshot } from "../db/backup/snapshot.js";
import { openHome } from "../db/home.js";
import { requireTables } from "../db/migrate.js";
import type { DatabaseHome } from "../db/pool.js";
import { DatabaseStartError, reasonOf } from "../db/start-error.js";
import { readSettings, StartError } from "../server/settings.js";
import { Failure } from "./errors.js";
import { count, note, type OutputOptions, printResult } from "./output.js";
import { placeFor, writeWhole } from "./write-whole.js";

const OWNER_ONLY = 0o600;

export async function backup(file: string, options: OutputOptions): Promise<void> {
  const { path } = await placeFor(file);
  const bytes = await onDatabase(true, async ({ pool }) => {
    await requireTables(pool);
    return writeWhole(path, encode(snapshot(pool, new Date())), OWNER_ONLY);
  }).catch(explain(`Cannot back up to ${file}`));
  printResult(options, { file, bytes }, `Wrote ${count(bytes, "byte")} to ${file}.`);
}

export async function restore(file: string, options: OutputOptions): Promise<void> {
  const fail = explain(`Cannot restore ${file}`);
  const header = await checkBackup(file).catch(fail);
  const { rows, passedOver } = await onDatabase(false, ({ pool }) => load(pool, file, header)).catch(fail);
  const { createdAt } = header;
  if (passedOver.length > 0) note(`Not Empanel's tables, so left out: ${passedOver.join(", ")}.`);
  note("Repeat any withdrawal of consent, and any revocation, that came after this backup.");
  const text = `Restored ${count(rows, "row")}, as they were at ${createdAt}.`;
  printResult(options, { file, createdAt, rows, passedOver }, text);
}

async function onDatabase<Result>(
  mustExist: boolean,
  work: (home: DatabaseHome) => Promise<Result>,
): Promise<Result> {
  const { databaseUrl: url, dataDir } = readSettings(process.env);
  // A lost connection also fails the work, which reports it.
  const home = await openHome({ url, dataDir, onError: () => {} }, mustExist);
  return work(home).finally(home.close);
}

const explain =
  (attempt: string) =>
  (error: unknown): never => {
    if (error instanceof StartError || error instanceof DatabaseStartError) {
      throw new Failure(error.message);
    }
    const code = error instanceof BackupError ? "INVALID_INPUT" : undefined;
    throw new Failure(`${attempt}: ${reasonOf(error)}.`, code);
  };
