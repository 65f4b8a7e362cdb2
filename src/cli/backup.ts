import { BackupError, backUp, reasonOf, restoreFrom } from "../server/backup.js";
import { readSettings, type Settings, StartError } from "../server/settings.js";
import { Failure } from "./errors.js";
import { count, note, type OutputOptions, printResult } from "./output.js";
import { placeFor, writeWhole } from "./write-whole.js";

const OWNER_ONLY = 0o600;

export async function backup(file: string, options: OutputOptions): Promise<void> {
  const { path } = await placeFor(file);
  const bytes = await attempt(`Cannot back up to ${file}`, (settings) =>
    backUp(settings, (content) => writeWhole(path, content, OWNER_ONLY)),
  );
  printResult(options, { file, bytes }, `Wrote ${count(bytes, "byte")} to ${file}.`);
}

export async function restore(file: string, options: OutputOptions): Promise<void> {
  // It is read twice, so a pipe will not do.
  const { path } = await placeFor(file);
  const { createdAt, rows, passedOver } = await attempt(`Cannot restore ${file}`, (settings) =>
    restoreFrom(settings, path),
  );
  if (passedOver.length > 0) note(`Not Empanel's tables, so left out: ${passedOver.join(", ")}.`);
  note("Repeat any withdrawal of consent, and any revocation, that came after this backup.");
  const text = `Restored ${count(rows, "row")}, as they were at ${createdAt}.`;
  printResult(options, { file, createdAt, rows, passedOver }, text);
}

async function attempt<Result>(
  failure: string,
  work: (settings: Settings) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(readSettings(process.env));
  } catch (error) {
    if (error instanceof StartError) throw new Failure(error.message);
    const code = error instanceof BackupError ? "INVALID_INPUT" : undefined;
    throw new Failure(`${failure}: ${reasonOf(error)}.`, code);
  }
}
