import { open } from "node:fs/promises";
import { SingleBar } from "cli-progress";
import type { Client } from "../client/client.js";
import { connect } from "./connection.js";
import { EXIT, Failure } from "./errors.js";
import { type ReadOptions, rowReader } from "./import/read.js";
import { badFile, type Row } from "./import/source.js";
import { readMapping } from "./mapping-file.js";
import { count, note, type OutputOptions, printResult, say } from "./output.js";

/** Well inside the server's limits, and small enough for the bar to move. */
const BATCH_ROWS = 200;
const BATCH_BYTES = 2 * 1024 * 1024;

interface Options extends ReadOptions, OutputOptions {
  program: string;
  mapping?: string;
  dryRun?: boolean;
}

interface Outcome {
  line: number;
  effect: "created" | "reworked" | "unchanged" | "refused";
  errors: { code: string; message: string; path?: string | null }[];
}

export async function importFile(file: string, options: Options): Promise<void> {
  const { program, dryRun = false } = options;
  const { client } = connect();
  const readRows = rowReader(file, options, await readMapping(options.mapping));
  const handle = await open(file);
  const { size } = await handle.stat();
  const stream = handle.createReadStream();

  const counts = { rows: 0, created: 0, reworked: 0, unchanged: 0, refused: 0 };
  const refusals: Omit<Outcome, "effect">[] = [];
  const bar = progressBar(size);
  try {
    const found = await client.rlhfProgram({ program });
    if (!found) throw new Failure(`There is no program "${program}" for you.`, "NOT_FOUND");
    const rows = readRows(stream, found.timeZone, (text) => bar.around(() => note(text)));
    for await (const batch of batchesOf(rows)) {
      for (const { line, effect, errors } of await send(client, { program, dryRun }, batch)) {
        counts.rows++;
        counts[effect]++;
        if (effect === "refused" && options.json) refusals.push({ line, errors });
        for (const { code, message } of options.json ? [] : errors) {
          bar.around(() => say(`${file}:${line}: ${code}: ${message}`));
        }
      }
      bar.update(stream.bytesRead, counts.rows);
    }
  } catch (error) {
    if (!(error instanceof Failure) || counts.rows === 0) throw error;
    const advice = "Running the import again adds nothing twice.";
    throw new Failure(`${error.message}\nBefore that: ${summary(counts)} ${advice}`, error.code);
  } finally {
    bar.stop();
    stream.destroy();
  }
  if (counts.rows === 0) throw badFile("The file has no rows.");
  const text = `${dryRun ? "Dry run, nothing stored. " : ""}${summary(counts)}`;
  printResult(options, { dryRun, ...counts, refusals }, text);
  if (counts.refused > 0) process.exitCode = EXIT.failed;
}

function summary({ rows, ...effects }: Record<"rows" | Outcome["effect"], number>): string {
  const parts = Object.entries(effects).map(([effect, n]) => `${n} ${effect}`);
  return `${count(rows, "row")}: ${parts.join(", ")}.`;
}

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
    const { effect, userErrors } = results[next++]!;
    const errors = [...row.errors, ...userErrors].map(({ code, message, path }) => ({
      code,
      message,
      path,
    }));
    return { line: row.line, effect: effect ? EFFECTS[effect] : "refused", errors };
  });
}

const EFFECTS = { CREATED: "created", REWORKED: "reworked", UNCHANGED: "unchanged" } as const;

/** On standard error, and only if that is a terminal. */
function progressBar(bytes: number) {
  const bar = new SingleBar({
    format: "{bar} {percentage}% | {rows} rows",
    clearOnComplete: true,
    linewrap: true,
  });
  let shown = false;
  const stop = () => {
    if (shown) bar.stop();
    shown = false;
  };
  return {
    stop,
    update(read: number, rows: number) {
      if (shown) bar.update(read, { rows });
      else bar.start(bytes, read, { rows });
      shown = true;
    },
    /** Takes the bar off the line until its next update, so that a message can be printed. */
    around(print: () => void) {
      stop();
      print();
    },
  };
}
