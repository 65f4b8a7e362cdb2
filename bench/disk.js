// The size of an embedded database under traffic that leaves nothing to keep. See docs/operations.md.
import { randomBytes, randomUUID } from "node:crypto";
import { mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { accepted } from "../dist/cli/answers.js";
import { MovableClock } from "../dist/cli/demo/clock.js";
import { createClient } from "../dist/client/client.js";
import { startServer } from "../dist/server/server.js";
import { readSettings } from "../dist/server/settings.js";

const ROUNDS = Number(process.argv[2] ?? 12);
// The database's own upkeep runs at this beat, by the real clock.
const ROUND_MS = 30_000;
const MIB = 1024 ** 2;
const UPLOAD_MIB = 8;
const REQUESTS = 100;

const dataDir = await mkdtemp(join(tmpdir(), "empanel-disk-"));
const clock = new MovableClock();
const settings = readSettings({ PORT: "0", EMPANEL_DATA_DIR: dataDir, EMPANEL_LOG_LEVEL: "warn" });
const server = await startServer(settings, { clock });
const { url, newOperatorToken: token } = server;
const operator = createClient({ url, token });

async function mebibytes(folder) {
  const path = join(dataDir, "postgres", folder);
  let bytes = 0;
  for (const name of await readdir(path, { recursive: true })) {
    bytes += (await stat(join(path, name)).catch(() => undefined))?.size ?? 0;
  }
  return Math.round(bytes / MIB);
}

try {
  const { user, token: theirs } = await accepted(
    operator.createUser({ input: { handle: "submitter" } }),
  );
  const submitter = createClient({ url, token: theirs });
  const { subject } = await accepted(submitter.createSubject({ input: { title: user.handle } }));

  console.log("Round\tUploaded MiB\tTables MiB\tWAL MiB\tFolder MiB");
  for (let round = 1; round <= ROUNDS; round++) {
    const beat = delay(ROUND_MS);
    const upload = await fetch(`${url}/api/uploads`, {
      method: "POST",
      headers: { authorization: `Bearer ${theirs}` },
      body: randomBytes(UPLOAD_MIB * MIB),
    });
    if (!upload.ok) throw new Error(await upload.text());
    for (let n = 0; n < REQUESTS; n++) {
      await submitter.claimNextSeat({ idempotencyKey: randomUUID() });
      const notes = randomBytes(4000).toString("hex");
      await accepted(submitter.updateSubject({ input: { subjectId: subject.id, notes } }));
    }
    clock.set(clock.now() + 31 * 86_400_000);
    await beat;
    const sizes = await Promise.all(["base", "pg_wal", ""].map(mebibytes));
    console.log([round, round * UPLOAD_MIB, ...sizes].join("\t"));
  }
} finally {
  await server.stop();
  await rm(dataDir, { recursive: true, force: true });
}
