// Keeps a folder equal to a program's accepted records, one file each. The first run exports them
// all, and later runs read only the changes, withdrawals included:
//
//   EMPANEL_TOKEN=<a reader's token> node examples/nightly-sync.js PROGRAM FOLDER
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient, pages } from "empanel/client";

const [program, folder] = process.argv.slice(2);
const client = createClient({
  url: process.env.EMPANEL_URL ?? "http://127.0.0.1:4000",
  token: process.env.EMPANEL_TOKEN,
});
const records = join(folder, `${program}.records`);
const cursorFile = join(folder, `${program}.cursor`);
const fileOf = (recordId) => join(records, `${encodeURIComponent(recordId)}.json`);

/** Saved after the work that it stands for. Applying a change twice is harmless. */
async function saveCursor(cursor) {
  await writeFile(`${cursorFile}.new`, cursor);
  await rename(`${cursorFile}.new`, cursorFile);
}

if (!existsSync(cursorFile)) {
  // What an interrupted export left may since have been withdrawn.
  await rm(records, { recursive: true, force: true });
  await mkdir(records, { recursive: true });
  const response = await client.download(`/api/programs/${program}/export`);
  // Not `readline`, which on Node 24 also ends a line at a U+2028 inside a record's text.
  let unfinished = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop();
    for (const line of lines) await writeFile(fileOf(JSON.parse(line).record_id), line);
  }
  await saveCursor(response.headers.get("Empanel-Cursor"));
}

const changes = pages(
  (after) => client.rlhfChanges({ program, after }),
  await readFile(cursorFile, "utf8"),
);
for await (const { nodes, pageInfo } of changes) {
  for (const { kind, recordId, document } of nodes) {
    if (kind === "UPSERT") await writeFile(fileOf(recordId), JSON.stringify(document));
    else await rm(fileOf(recordId), { force: true });
  }
  await saveCursor(pageInfo.endCursor);
}
