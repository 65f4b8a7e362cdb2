import { stat } from "node:fs/promises";
import type { Client } from "../client/client.js";
import { valueAt } from "../rlhf/files/fields.js";
import { connect } from "./connection.js";
import { EXIT, Failure } from "./errors.js";
import { progressBar } from "./import/progress.js";
import { type ReadOptions, rowReader } from "./import/read.js";
import { badFile, type Row } from "./import/source.js";
import { type Outcome, Tally } from "./import/tally.js";
import { readMapping } from "./mapping-file.js";
import { nameOf, streamOf, unreadable, UnreadableFile } from "./offline/input.js";
import { note, type OutputOptions, printResult, say } from "./output.js";

/** Well inside the server's limits, and small enough for the bar to move. */
const BATCH_ROWS = 200;
const BATCH_BYTES = 2 * 1024 * 1024;

const BY_CUSTOMER =
  "An opt-out in a file covers only its own ticket. For all of a customer's records, run `empanel consent withdraw --customer`.";

interface Options extends ReadOptions, OutputOptions {
  program: string;
  mapping?: string;
  dryRun?: boolean;
}

export async function importFile(file: string, options: Options): Promise<void> {
  const { program, dryRun = false } = options;
  const { client } = connect();
  const readRows = rowReader(file, options, await readMapping(options.mapping));
  const bar = progressBar(await sizeOf(file));
  const found = await client.rlhfProgram({ program });
  if (!found) throw new Failure(`There is no program "${program}" for you.`, "NOT_FOUND");

  const stream = streamOf(file);
  const tally = new Tally();
  const troubled: Outcome[] = [];
  let hasOptOut = false;
  try {
    const rows = readRows(stream, found.timeZone, (text) => bar.around(() => note(text)));
    for await (const batch of batchesOf(rows)) {
      hasOptOut ||= batch.some(isCustomersOptOut);
      for (const outcome of await send(client, { program, dryRun }, batch)) {
        tally.add(outcome);
        if (outcome.errors.length === 0 && !outcome.pairProblem) continue;
        if (options.json) troubled.push(outcome);
        else bar.around(() => sayTrouble(nameOf(file), outcome));
      }
      bar.update(stream.bytesRead, tally.counts.rows);
    }
  } catch (error) {
    if (!(error instanceof Failure) || tally.counts.rows === 0) throw error;
    const advice = "Running the import again adds nothing twice.";
    throw new Failure(
      `${error.message}\nBefore that: ${tally.summary(dryRun)} ${advice}`,
      error.code,
    );
  } finally {
    bar.stop();
    stream.destroy();
  }
  if (tally.counts.rows === 0) throw badFile("The file has no rows.");
  const text = `${dryRun ? "Dry run, nothing stored. " : ""}${tally.summary(dryRun)}`;
  printResult(options, { dryRun, ...tally.counts, ...listsOf(troubled) }, text);
  if (hasOptOut) note(BY_CUSTOMER);
  if (tally.counts.refused > 0) process.exitCode = EXIT.failed;
}

async function sizeOf(file: string): Promise<number> {
  if (file === "-") return 0;
  const stats = await stat(file).catch((error: unknown) => Promise.reject(unreadable(file, error)));
  if (stats.isDirectory()) throw new UnreadableFile(file, "This is a folder.");
  return stats.size;
}

const isCustomersOptOut = ({ draft }: Row): boolean =>
  draft?.customer_ref !== undefined && valueAt(draft, "consent.opt_out") === true;

function sayTrouble(file: string, { line, errors, pairProblem }: Outcome): void {
  for (const { code, message } of errors) say(`${file}:${line}: ${code}: ${message}`);
  if (pairProblem) say(`${file}:${line}: REJECTED: ${pairProblem}`);
}

const listsOf = (outcomes: Outcome[]) => ({
  refusals: outcomes
    .filter(({ effect }) => effect === "refused")
    .map(({ line, errors, withdrew = false }) => ({ line, errors, withdrew })),
  rejections: outcomes.flatMap(({ line, pairProblem: reason }) => (reason ? { line, reason } : [])),
});

/** If the file turns out to be broken, the rows before the break are still given. */
async function* batchesOf(rows: AsyncIterable<Row>): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  try {
    for await (const row of rows) {
      batch.push(row);
      bytes += Buffer.byteLength(JSON.stringify(row));
      if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
      yield batch;
      batch = [];
      bytes = 0;
    }
  } catch (error) {
    yield batch;
    throw error;
  }
  yield batch;
}

async function send(
  client: Client,
  target: { program: string; dryRun: boolean },
  batch: Row[],
): Promise<Outcome[]> {
  const drafts = batch.flatMap((row) => (row.draft ? [row.draft] : []));
  const results = drafts.length > 0 ? await client.importRlhfRecords({ ...target, drafts }) : [];
  let next = 0;
  return batch.map((row) => {
    if (!row.draft) return { ...row, effect: "refused" };
    const { effect, pairProblem, userErrors } = results[next++]!;
    const errors = [...row.errors, ...userErrors].map(({ code, message, path }) => ({
      code,
      message,
      path,
    }));
    const withdrew = effect === "WITHDRAWN";
    return {
      line: row.line,
      effect: effect ? EFFECTS[effect] : "refused",
      errors,
      withdrew,
      pairProblem,
    };
  });
}

const EFFECTS = {
  CREATED: "created",
  REWORKED: "reworked",
  UNCHANGED: "unchanged",
  WITHDRAWN: "refused",
} as const;
